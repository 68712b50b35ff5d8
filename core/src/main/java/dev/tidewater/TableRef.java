package dev.tidewater;

/**
 * A table of a {@link Catalog}. As a sink it appends, matching columns by name, and creates the namespace and the table
 * where they are missing. As a source it is a {@link TableSource}. Each method returns a changed copy.
 */
public interface TableRef extends Sink, TableSource {
    /**
     * Sets how a new table is partitioned: {@code "region"}, {@code "day(ts)"}, {@code "bucket(16, id)"}. A table that
     * exists must already be partitioned so.
     */
    TableRef partitionedBy(String... fields);

    /** Sets a property on a new table, such as {@code write.target-file-size-bytes}. A table that exists keeps its own. */
    TableRef property(String key, String value);
}
