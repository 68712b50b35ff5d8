package dev.tidewater;

import java.time.Instant;

/**
 * A table as a source. By default it is bounded, and reads the main branch as it is when the run is submitted. A later
 * run of a pipeline that appends reads only what has been appended to the table since. Each method returns a changed
 * copy.
 *
 * <p>The schema is looked up when it is first needed, and this object then keeps it.
 */
public interface TableSource extends Source {
    /** Reads this snapshot, with the schema that it had. */
    TableSource atSnapshot(long snapshotId);

    /** Reads the snapshot that was current at this time, with the schema that it had. */
    TableSource asOf(Instant time);

    /** Reads the snapshot that a tag names, with the schema that it had. */
    TableSource atTag(String tag);

    /** Reads or streams a branch, with the table's present schema. */
    TableSource atBranch(String branch);

    /** Reads the present contents, and then every append, until the run is stopped. */
    TableSource stream();

    /** Reads every append after the pipeline's very first start. */
    TableSource streamFromNow();

    /** Reads every append after this snapshot. It applies only to the pipeline's very first start. */
    TableSource streamAfter(long snapshotId);

    /**
     * Passes over snapshots that delete or overwrite rows, where a stream or a later run would otherwise fail. The rows
     * that such a snapshot adds are passed over too.
     */
    TableSource skipDeletesAndOverwrites();

    /**
     * Reads inserts and deletes: first the present contents as inserts, then what each later snapshot deletes and adds,
     * in that order. Rows have the table's key, and a last column {@code _change} that is {@code insert} or {@code
     * delete}; a delete has the old values. A sink that upserts thus stays equal to the table.
     *
     * <p>It is bounded, and a later run goes on where the last ended, unless one of the {@code stream} methods is called
     * too.
     */
    default TableSource changes() {
        throw new PipelineException(this + " keeps no history, so it has no changes() to read");
    }

    /** One of Iceberg's metadata tables, by name: {@code history}, {@code partitions}, {@code refs} and so on. */
    Source metadata(String name);

    /** A row for each data file and delete file. */
    default Source files() {
        return metadata("files");
    }

    /** A row for each snapshot that has not expired. */
    default Source snapshots() {
        return metadata("snapshots");
    }
}
