package dev.tidewater;

/**
 * A table of a {@link Catalog}. As a sink it appends unless told to replace, matching columns by name, and creates
 * the namespace and the table where they are missing. As a source it is a {@link TableSource}. Each method returns a
 * changed copy.
 */
public interface TableRef extends Sink, TableSource {
    /**
     * Sets how a new table is partitioned: {@code "region"}, {@code "day(ts)"}, {@code "bucket(16, id)"}. A table that
     * exists must already be partitioned so.
     */
    TableRef partitionedBy(String... fields);

    /** Sets a property on a new table, such as {@code write.target-file-size-bytes}. A table that exists keeps its own. */
    TableRef property(String key, String value);

    /**
     * Makes each run replace all rows, in one commit. The run reads its whole source, which must have an end. It is
     * refused if it has no rows, or if another writer changes the rows to be replaced while it runs. Of this,
     * {@link #overwriteWhere} and {@link #replacePartitions}, the last call counts.
     */
    TableRef overwrite();

    /**
     * The same for the rows that match a SQL condition, which compares the table's columns with constants:
     * {@code "region = 'eu' AND ts >= '2026-01-01'"}. A new row that does not match is a bad record. The run is refused
     * if one of the table's files may hold both rows that match and rows that do not.
     */
    TableRef overwriteWhere(String condition);

    /** The same for the partitions in which the run has a row. The table must be partitioned. */
    TableRef replacePartitions();

    /**
     * Keeps one row for each value of these top-level columns: the last in source order. A tombstone or a delete removes
     * the key's row. With no columns given, the key is the source's own, such as Debezium's.
     */
    TableRef upsert(String... keys);

    /** Lets the row with the highest value of this column win an {@link #upsert}, whenever it arrives. */
    TableRef orderedBy(String column);

    /** Makes an {@link #upsert} keep a deleted row, and set this boolean column, which it adds. */
    TableRef softDeletes(String column);

    /**
     * Lets an {@link #upsert} store a row without the values that a change keeps, if its key has no row to take them from.
     * Otherwise that fails the commit.
     */
    TableRef allowIncompleteRows();

    /**
     * Adds the columns that the table lacks, and widens those that are too narrow, when a run starts. This is always done
     * for columns that are inferred or come from a registry.
     */
    @Override
    TableRef evolving();

    /** Lets a run that has no rows replace the old ones with nothing. */
    TableRef allowEmpty();

    /**
     * Writes to a branch, and reads from it. A missing one is begun at the main branch's latest snapshot, with its rows
     * and the positions that go with them.
     */
    TableRef branch(String name);

    /**
     * Creates the table now, with its partitioning and properties, and its namespaces where they are missing.
     *
     * @param columns such as {@code "id long not null, name string"}
     * @throws PipelineException if it exists
     */
    void create(String columns);

    /** Creates the table unless it exists, whatever its columns, and returns whether it did. */
    boolean createIfMissing(String columns);
}
