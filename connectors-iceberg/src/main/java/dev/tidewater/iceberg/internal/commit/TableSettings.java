package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.iceberg.LostPosition;
import dev.tidewater.iceberg.internal.catalog.CatalogSettings;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the user said about a table.
 *
 * @param name the namespaces, and then the table
 * @param partitioning as written; empty if the user said nothing
 * @param properties for a table that we create
 */
public record TableSettings(
        CatalogSettings catalog,
        List<String> name,
        List<String> partitioning,
        Map<String, String> properties,
        LostPosition lostPosition,
        WriteMode mode)
        implements Serializable {
    public static TableSettings of(CatalogSettings catalog, List<String> name) {
        return new TableSettings(catalog, name, List.of(), Map.of(), LostPosition.FAIL, WriteMode.APPEND);
    }

    public TableSettings partitionedBy(List<String> fields) {
        return new TableSettings(catalog, name, fields, properties, lostPosition, mode);
    }

    public TableSettings property(String key, String value) {
        Map<String, String> more = new HashMap<>(properties);
        more.put(key, value);
        return new TableSettings(catalog, name, partitioning, Map.copyOf(more), lostPosition, mode);
    }

    public TableSettings onLostPosition(LostPosition choice) {
        return new TableSettings(catalog, name, partitioning, properties, choice, mode);
    }

    public TableSettings in(WriteMode newMode) {
        return new TableSettings(catalog, name, partitioning, properties, lostPosition, newMode);
    }

    /** The full name. */
    @Override
    public String toString() {
        return catalog.name() + "." + String.join(".", name);
    }
}
