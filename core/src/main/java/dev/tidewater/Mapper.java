package dev.tidewater;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A function that travels with a pipeline to its tasks, so all that it captures must be serializable. It may be called
 * from several threads at once, and again for the same record after a recovery.
 *
 * @param <I> what it takes
 * @param <O> what it returns
 */
@FunctionalInterface
public interface Mapper<I, O> extends Serializable {
    /**
     * Returns the result, or null to drop the record.
     *
     * @throws Exception which makes the record a {@link BadRecordException}, unless it is a fault in I/O
     */
    @Nullable
    O apply(I input) throws Exception;
}
