package dev.tidewater;

import dev.tidewater.value.Schemas;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;

/**
 * A table, as {@link Catalog#describeTable} found it.
 *
 * @param partitioning as {@link TableRef#partitionedBy} takes it
 * @param branches the id of each branch's latest snapshot; empty until the first commit
 */
public record TableInfo(
        String name,
        String location,
        Schema schema,
        List<String> partitioning,
        Map<String, String> properties,
        int formatVersion,
        Map<String, Long> branches) {
    /** Copies the collections. */
    public TableInfo {
        partitioning = List.copyOf(partitioning);
        properties = Map.copyOf(properties);
        branches = Map.copyOf(branches);
    }

    /** One line: the name, the columns, the partitioning and the location. */
    @Override
    public String toString() {
        String partitions = partitioning.isEmpty() ? "" : " partitioned by " + String.join(", ", partitioning);
        return name + " (" + Schemas.describe(schema) + ")" + partitions + " at " + location;
    }
}
