package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.iceberg.LostPosition;
import dev.tidewater.iceberg.internal.catalog.CatalogSettings;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What the user said of a table.
 *
 * @param name the namespaces, and then the table
 */
public record TableSettings(
        CatalogSettings catalog,
        List<String> name,
        List<String> partitioning,
        Map<String, String> properties,
        LostPosition lostPosition)
        implements Serializable {
    /** The full name. */
    @Override
    public String toString() {
        return catalog.name() + "." + String.join(".", name);
    }
}
