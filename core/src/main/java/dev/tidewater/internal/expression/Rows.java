package dev.tidewater.internal.expression;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Batch;

/**
 * The rows that an expression is asked about.
 *
 * @param needed for each row, whether SQL would evaluate it here; the others may get any value, and never fail
 * @param text the whole expression, for errors
 */
record Rows(Batch batch, boolean[] needed, String text) {
    int size() {
        return batch.size();
    }

    Rows only(boolean[] fewer) {
        return new Rows(batch, fewer, text);
    }

    /** Copies the flags, into this array if it is long enough. */
    boolean[] copyNeeded(boolean[] reusable) {
        boolean[] copy = reusable.length < size() ? new boolean[size()] : reusable;
        System.arraycopy(needed, 0, copy, 0, size());
        return copy;
    }

    BadRecordException badRecord(int row, String reason) {
        return batch.badRecord(row, "in " + Formula.quote(text) + ", " + reason);
    }
}
