package dev.tidewater.parquet;

import dev.tidewater.PipelineException;
import dev.tidewater.parquet.internal.Settings;
import java.io.Serializable;
import java.util.Map;

/**
 * How files are encoded, as an Iceberg table's properties ask.
 *
 * <p>These properties are honoured. Each name follows {@code write.parquet.}, and has Iceberg's default unless one is
 * given here.
 *
 * <ul>
 *   <li>{@code compression-codec}: {@code zstd} (the default), {@code snappy}, {@code gzip}, {@code lz4_raw} or
 *       {@code uncompressed}
 *   <li>{@code compression-level}, for zstd and gzip; the other codecs have no levels. By default zstd runs at level 1,
 *       and at level 3 on as many pages as it takes to keep the output as small as level 3 alone would make it.
 *   <li>{@code row-group-size-bytes}, {@code row-group-size-track-uncompressed},
 *       {@code row-group-check-min-record-count} and {@code row-group-check-max-record-count}
 *   <li>{@code page-size-bytes}, {@code page-row-limit} and {@code dict-size-bytes}
 *   <li>{@code dict-encoding-enabled.column.NAME}, which overrides the unprefixed {@code parquet.enable.dictionary}
 *   <li>{@code stats-enabled.column.NAME}
 *   <li>{@code bloom-filter-enabled.column.NAME}, {@code bloom-filter-fpp.column.NAME},
 *       {@code bloom-filter-ndv.column.NAME}, {@code bloom-filter-max-bytes} and {@code bloom-filter-adaptive-enabled}.
 *       A column chunk whose dictionary lists all its values needs no filter and gets none.
 * </ul>
 *
 * <p>These are refused: the codecs {@code brotli}, {@code lzo} and {@code lz4}; a {@code page-version} other than
 * {@code v1}; a value that does not parse or is out of range; and the unprefixed {@code encryption.key-id}.
 *
 * <p>{@code shred-variants} and {@code variant-inference-buffer-size} have no effect, since variant columns are not
 * written. As in Iceberg, a property that it does not define, or that names no column, is ignored.
 */
public final class ParquetOptions implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Settings settings;

    private ParquetOptions(Settings settings) {
        this.settings = settings;
    }

    /**
     * Reads the options from a table's properties.
     *
     * @throws PipelineException naming the property, if one cannot be honoured
     */
    public static ParquetOptions fromTableProperties(Map<String, String> properties) {
        return new ParquetOptions(new Settings(properties));
    }

    Settings settings() {
        return settings;
    }
}
