package dev.tidewater.spi;

import java.util.List;
import java.util.Map;

/** The writer of a {@link TransactionalSink}. Closing it abandons the rows since its last commit. */
public interface TransactionalWriter extends SinkWriter {
    /**
     * Takes charge of splits, before any of their rows. An earlier try of the same task can then no longer commit.
     *
     * @return the offsets that are stored for those splits, from which a retried task goes on
     * @throws PositionConflictException if the generation is no longer the stored one
     */
    Map<String, Long> take(long generation, List<SplitRange> ranges);

    /**
     * Stores the rows since the last commit and the ends of their ranges, in one transaction. It is not tried again:
     * after any fault, a new claim learns the outcome.
     *
     * @param ranges at least one, each from its split's stored offset
     * @param sourceIdentity entries to add to the stored identity
     * @return the bytes written
     * @throws PositionConflictException if this writer has been fenced
     */
    long commit(List<SplitRange> ranges, Map<String, String> sourceIdentity);

    /** Nothing is staged. */
    @Override
    default List<Staged> flush() {
        return List.of();
    }
}
