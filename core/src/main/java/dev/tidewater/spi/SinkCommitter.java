package dev.tidewater.spi;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The coordinator's connection to a sink whose tasks stage their output, and which makes all of it visible in one
 * commit. One thread at a time uses it. Any method may throw {@link TransientException}, and is then called again.
 */
public interface SinkCommitter extends AutoCloseable {
    /** Reads the pipeline's position afresh; empty if it has none, or the destination does not exist. */
    Optional<Position> position();

    /** Creates the destination if it is missing, and returns its identity, which is the same for as long as it lives. */
    String ensureDestination();

    /** What tasks need in order to write to the destination as it is now. Called after {@link #ensureDestination()}. */
    SinkWriter.Factory writerFactory();

    /**
     * Stores the output and the next position together, if and only if the stored position is still the expected one.
     * The comparison, by commit id, is atomic with the write and is made in every attempt.
     *
     * <p>If the next position is already stored, this succeeds and adds nothing. After a {@link TransientException} the
     * outcome is unknown, and the same call is made again to settle it; so no failure here may delete anything that the
     * destination could come to name.
     *
     * @param staged what writers returned from {@link SinkWriter#flush()}; may be empty
     * @return the id of the snapshot that holds the commit, if the sink has snapshots
     * @throws PositionConflictException if another position is stored
     */
    OptionalLong commit(Optional<Position> expected, Position next, List<Staged> staged);

    /**
     * Whether the last commit found that someone has altered the destination, so that new writers would suit it better.
     * A stream then claims again. It makes no call.
     */
    default boolean areWritersOutdated() {
        return false;
    }

    /** Gives it the place for work beside the run, such as compaction. It comes before the first commit, if at all. */
    default void useBackground(Background background) {}

    /** Names the source's splits before each commit to a route, whose own position has no offsets. */
    default void noteSourceSplits(Set<String> splits) {}

    /**
     * Takes over whatever the destination keeps under the pipeline's former name, apart from the position. It comes when
     * that name can commit no more, and may come again.
     */
    default void inheritFrom(String formerName) {}

    /** Deletes, as far as it can, output that was never passed to {@link #commit} and never will be. */
    void discard(List<Staged> staged);

    @Override
    void close();
}
