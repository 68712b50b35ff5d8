package dev.tidewater.spark.internal.run;

import dev.tidewater.PipelineException;
import dev.tidewater.spark.internal.Packed;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.TaskResult;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of a {@link Share}. A fault travels as a value, because Spark would retry a task that throws: in vain for a
 * bad record, and without back-off for an outage.
 *
 * @param results in the order in which they were flushed
 * @param reading the time from the first record to the last
 * @param done whether the share was read to its end
 */
record Outcome(
        List<TaskResult> results,
        Duration reading,
        boolean done,
        @Nullable RuntimeException fault) implements Serializable {
    static Outcome failed(List<TaskResult> results, RuntimeException fault) {
        return new Outcome(results, Duration.ZERO, false, serializable(fault));
    }

    long offsets() {
        return results.stream()
                .flatMap(result -> result.ranges().stream())
                .mapToLong(SplitRange::length)
                .sum();
    }

    /** The fault itself, or else one that is worded and treated the same. */
    private static RuntimeException serializable(RuntimeException fault) {
        try {
            Packed.pack(fault);
            return fault;
        } catch (UncheckedIOException e) {
            String words = fault instanceof PipelineException ? String.valueOf(fault.getMessage()) : fault.toString();
            RuntimeException copy = fault instanceof TransientException
                    ? new TransientException(words, null)
                    : new PipelineException(words);
            copy.setStackTrace(fault.getStackTrace());
            return copy;
        }
    }
}
