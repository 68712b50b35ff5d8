package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import java.io.Serializable;
import java.time.Instant;
import java.util.TreeSet;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Which of a table's snapshots the user wants to read up to. */
sealed interface Version extends Serializable {
    /** Returns null for a main branch that has had no commit yet. */
    @Nullable
    Snapshot in(Table table, TableName name);

    default Schema schemaIn(Table table, TableName name) {
        Snapshot snapshot = in(table, name);
        return snapshot == null ? table.schema() : SnapshotUtil.schemaFor(table, snapshot.snapshotId());
    }

    private static Snapshot ofRef(Table table, TableName name, String kind, String ref) {
        Snapshot snapshot = table.snapshot(ref);
        if (snapshot == null) {
            throw new PipelineException(
                    "Table " + name + " has no " + kind + " '" + ref + "'. Its branches and tags are "
                            + new TreeSet<>(table.refs().keySet()));
        }
        return snapshot;
    }

    record Branch(String branch) implements Version {
        static final Branch MAIN = new Branch(SnapshotRef.MAIN_BRANCH);

        @Override
        public @Nullable Snapshot in(Table table, TableName name) {
            return branch.equals(SnapshotRef.MAIN_BRANCH)
                    ? table.currentSnapshot()
                    : ofRef(table, name, "branch", branch);
        }

        @Override
        public Schema schemaIn(Table table, TableName name) {
            return table.schema();
        }

        @Override
        public String toString() {
            return "at branch " + branch;
        }
    }

    record Tag(String tag) implements Version {
        @Override
        public Snapshot in(Table table, TableName name) {
            return ofRef(table, name, "tag", tag);
        }

        @Override
        public String toString() {
            return "at tag " + tag;
        }
    }

    record Id(long snapshotId) implements Version {
        @Override
        public Snapshot in(Table table, TableName name) {
            Snapshot snapshot = table.snapshot(snapshotId);
            if (snapshot == null) {
                throw new PipelineException(
                        "Table " + name + " has no snapshot " + snapshotId + ": it has expired, or never existed");
            }
            return snapshot;
        }

        @Override
        public String toString() {
            return "at snapshot " + snapshotId;
        }
    }

    record Time(Instant time) implements Version {
        @Override
        public Snapshot in(Table table, TableName name) {
            Long snapshotId = SnapshotUtil.nullableSnapshotIdAsOfTime(table, time.toEpochMilli());
            if (snapshotId == null) {
                throw new PipelineException("Table " + name + " has no snapshot as old as " + time
                        + (table.history().isEmpty()
                                ? ""
                                : ". Its history begins at "
                                        + Instant.ofEpochMilli(
                                                table.history().get(0).timestampMillis())));
            }
            return new Id(snapshotId).in(table, name);
        }

        @Override
        public String toString() {
            return "as of " + time;
        }
    }
}
