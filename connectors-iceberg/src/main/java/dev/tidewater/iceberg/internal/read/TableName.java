package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.catalog.CatalogSettings;
import java.io.Serializable;
import java.util.List;

/**
 * A table's place in a catalog.
 *
 * @param parts the namespaces, and then the table
 */
record TableName(CatalogSettings catalog, List<String> parts) implements Serializable {
    /** The error to throw for a failure while reading the table. */
    PipelineException cannotRead(RuntimeException failure) {
        return catalog.faults().translate("Cannot read table " + this, failure);
    }

    @Override
    public String toString() {
        return catalog.name() + "." + String.join(".", parts);
    }
}
