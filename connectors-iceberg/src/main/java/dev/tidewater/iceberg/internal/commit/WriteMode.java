package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.spi.Upsert;
import java.io.Serializable;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/**
 * Where in a table a run's rows go, and which rows they replace.
 *
 * @param filter the SQL condition of {@link Replaces#MATCHING_ROWS}
 * @param evolves whether the table gains and widens columns to fit the input
 * @param upsert how one row is kept for each key, if it is
 */
public record WriteMode(
        String branch,
        Replaces replaces,
        @Nullable String filter,
        boolean allowsEmpty,
        boolean evolves,
        @Nullable Upsert upsert)
        implements Serializable {
    static final WriteMode APPEND = new WriteMode(SnapshotRef.MAIN_BRANCH, Replaces.NOTHING, null, false, false, null);

    /** The rows that make way. */
    public enum Replaces {
        NOTHING,
        ALL_ROWS,
        MATCHING_ROWS,
        PARTITIONS
    }

    public WriteMode toBranch(String name) {
        return new WriteMode(name, replaces, filter, allowsEmpty, evolves, upsert);
    }

    public WriteMode replacing(Replaces rows, @Nullable String condition) {
        return new WriteMode(branch, rows, condition, allowsEmpty, evolves, upsert);
    }

    public WriteMode allowingEmpty() {
        return new WriteMode(branch, replaces, filter, true, evolves, upsert);
    }

    public WriteMode evolving() {
        return new WriteMode(branch, replaces, filter, allowsEmpty, true, upsert);
    }

    public WriteMode upserting(Upsert how) {
        return new WriteMode(branch, replaces, filter, allowsEmpty, evolves, how);
    }

    public boolean isOverwrite() {
        return replaces != Replaces.NOTHING;
    }

    public boolean isMain() {
        return branch.equals(SnapshotRef.MAIN_BRANCH);
    }

    /** What follows the table's name in a plan. */
    @Override
    public String toString() {
        String replaced = switch (replaces) {
            case NOTHING -> "";
            case ALL_ROWS -> " (replacing all rows)";
            case MATCHING_ROWS -> " (replacing rows where " + filter + ")";
            case PARTITIONS -> " (replacing partitions)";
        };
        return (isMain() ? "" : " on branch " + branch) + replaced + (upsert == null ? "" : " (" + upsert + ")");
    }
}
