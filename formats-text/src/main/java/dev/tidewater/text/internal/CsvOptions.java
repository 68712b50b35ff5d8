package dev.tidewater.text.internal;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a user has said about CSV files.
 *
 * @param declared the columns whose types are known, which may be none, and their spellings
 * @param separator null to detect it
 * @param skipLines the lines above the header, or null to detect them
 */
public record CsvOptions(
        Columns columns,
        Declaration declared,
        @Nullable Character separator,
        @Nullable Integer skipLines,
        boolean decimalComma)
        implements Serializable {
    /** Which columns are read. */
    public enum Columns {
        /** The declared ones, in their order, from files without a header. */
        BY_POSITION,
        /** The declared ones, wherever the header has them. */
        BY_NAME,
        /** All that the header has. */
        INFERRED
    }
}
