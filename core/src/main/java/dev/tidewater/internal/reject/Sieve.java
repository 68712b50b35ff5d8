package dev.tidewater.internal.reject;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Batch;
import dev.tidewater.internal.transform.Picker;

/**
 * Passes batches of one schema through a step that refuses a whole batch for a bad record: it sets the record aside, and
 * tries again without any row of it.
 *
 * <p>A step that names all its bad records at once is run twice. One that names them singly gets ever smaller parts until
 * they pass, and larger ones after that, so the work stays linear in the rows.
 */
public final class Sieve {
    private final Rejections rejections;
    private final String step;
    private final Picker picker = new Picker();

    /** Work that has no effect if it throws a {@link BadRecordException}. */
    @FunctionalInterface
    public interface Attempt {
        /**
         * @param part whole records, in order; it may be empty
         * @param last whether it ends the batch
         */
        void run(Batch part, boolean last);
    }

    public Sieve(Rejections rejections, String step) {
        this.rejections = rejections;
        this.step = step;
    }

    public void pass(Batch batch, Attempt attempt) {
        if (!rejections.areTaken()) {
            attempt.run(batch, true);
            return;
        }
        int size = batch.size();
        int window = size;
        int failures = 0;
        int from = 0;
        while (true) {
            int to = endOfRecord(batch, (int) Math.min(size, (long) from + window));
            Batch part = picker.without(batch, from, to, rejections::isRejected);
            try {
                attempt.run(part, to == size);
                if (to == size) {
                    return;
                }
                from = to;
                window = Math.min(size, window + window / 2 + 1);
            } catch (BadRecordException e) {
                rejections.rejectAll(e, part, step);
                if (++failures > 1) {
                    window = Math.max(1, window / 2);
                }
            }
        }
    }

    /** Sets aside a record that the step has left out by itself. */
    public void reject(BadRecordException error, Batch part) {
        rejections.rejectAll(error, part, step);
    }

    private static int endOfRecord(Batch batch, int least) {
        int end = least;
        while (end < batch.size() && batch.offsets().get(end) == batch.offsets().get(end - 1)) {
            end++;
        }
        return end;
    }
}
