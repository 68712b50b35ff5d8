package dev.tidewater.iceberg.internal.commit;

import java.io.Serializable;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/**
 * Where in a table a run's rows go, and which rows they replace.
 *
 * @param filter the SQL condition of {@link Replaces#MATCHING_ROWS}
 */
public record WriteMode(
        String branch, Replaces replaces, @Nullable String filter, boolean allowsEmpty) implements Serializable {
    public static final WriteMode APPEND = new WriteMode(SnapshotRef.MAIN_BRANCH, Replaces.NOTHING, null, false);

    /** The rows that make way. */
    public enum Replaces {
        NOTHING,
        ALL_ROWS,
        MATCHING_ROWS,
        PARTITIONS
    }

    public WriteMode toBranch(String name) {
        return new WriteMode(name, replaces, filter, allowsEmpty);
    }

    public WriteMode replacing(Replaces rows, @Nullable String condition) {
        return new WriteMode(branch, rows, condition, allowsEmpty);
    }

    public WriteMode allowingEmpty() {
        return new WriteMode(branch, replaces, filter, true);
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
        return (isMain() ? "" : " on branch " + branch) + replaced;
    }
}
