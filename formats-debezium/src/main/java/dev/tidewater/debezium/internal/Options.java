package dev.tidewater.debezium.internal;

import dev.tidewater.debezium.DecimalHandling;
import dev.tidewater.text.Json;
import dev.tidewater.value.Schemas;
import java.io.Serializable;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What the user and the sink have asked for.
 *
 * @param epochs by the path of a declared field
 * @param tombstones whether a tombstone deletes
 */
public record Options(
        @Nullable Schema declared,
        Map<String, ChronoUnit> epochs,
        @Nullable DecimalHandling decimals,
        Schema source,
        String placeholder,
        boolean upserts,
        boolean tombstones)
        implements Serializable {
    private static final String PLACEHOLDER = "__debezium_unavailable_value";

    public static final Options DEFAULTS = new Options(null, Map.of(), null, new Schema(), PLACEHOLDER, false, false);

    public Options withColumns(Schema columns) {
        epochs.forEach(Json.of(columns)::epoch);
        return new Options(columns, epochs, decimals, source, placeholder, upserts, tombstones);
    }

    public Options withEpoch(String field, ChronoUnit unit) {
        if (declared == null) {
            throw new IllegalArgumentException(
                    "epoch(\"" + field + "\", ...) is for a field that columns(...) has declared");
        }
        Json.of(declared).epoch(field, unit);
        int id = Objects.requireNonNullElse(declared.findField(field), declared.caseInsensitiveFindField(field))
                .fieldId();
        Map<String, ChronoUnit> more = new TreeMap<>(epochs);
        more.put(declared.findColumnName(id), unit);
        return new Options(declared, more, decimals, source, placeholder, upserts, tombstones);
    }

    public Options withDecimals(DecimalHandling handling) {
        return new Options(declared, epochs, handling, source, placeholder, upserts, tombstones);
    }

    public Options withSource(Schema fields) {
        fields.columns().forEach(SourceFields::check);
        return new Options(declared, epochs, decimals, fields, placeholder, upserts, tombstones);
    }

    public Options withPlaceholder(String text) {
        return new Options(declared, epochs, decimals, source, text, upserts, tombstones);
    }

    public Options forUpserts(boolean tombstonesDelete) {
        return new Options(declared, epochs, decimals, source, placeholder, true, tombstonesDelete);
    }

    /** The calls that set what is not at its default. */
    @Override
    public String toString() {
        StringBuilder calls = new StringBuilder(declared == null ? "" : ".columns(" + Schemas.describe(declared) + ")");
        epochs.forEach((field, unit) -> calls.append(".epoch(\"" + field + "\", " + unit.name() + ")"));
        return calls
                + (decimals == null ? "" : ".decimals(" + decimals + ")")
                + (source.columns().isEmpty() ? "" : ".withSource(" + Schemas.describe(source) + ")")
                + (placeholder.equals(PLACEHOLDER) ? "" : ".unavailableValue(\"" + placeholder + "\")");
    }
}
