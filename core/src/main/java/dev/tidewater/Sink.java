package dev.tidewater;

import dev.tidewater.internal.replica.PositionLease;
import dev.tidewater.spi.Lanes;
import dev.tidewater.spi.LeaseStore;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.Upsert;
import java.io.Serializable;
import java.util.Optional;
import org.apache.iceberg.Schema;

/**
 * Where rows go, and the only authority on where a pipeline stands: it stores the position in the same commit as the
 * rows.
 *
 * <p>A sink is an immutable description that holds no connection. Its {@code toString()} is its line in the printed
 * plan, and shows no secret.
 */
public interface Sink extends Serializable {
    /**
     * Connects on the coordinator and checks that rows of this schema can be written. It changes nothing in the
     * destination.
     *
     * @param pipeline the name under which the position is stored
     * @throws PipelineException naming the column or option that does not fit
     */
    SinkCommitter openCommitter(String pipeline, Schema input);

    /**
     * Whether a run replaces what the destination holds. Such a run is bounded, ignores stored offsets, and after its
     * claim makes exactly one commit, of the same generation, with all its output.
     */
    default boolean isOverwrite() {
        return false;
    }

    /** Whether an overwrite may go through with no rows. By default it is refused, since a typo could cause it. */
    default boolean allowsEmptyOverwrite() {
        return false;
    }

    /**
     * Connects without knowing the rows, to read and store positions alone. The committer is never asked for writers or to
     * commit output. Asked to ensure a destination that is missing, it makes one that gets its columns later, or throws.
     */
    default SinkCommitter openPositions(String pipeline) {
        return openCommitter(pipeline, new Schema());
    }

    /**
     * The same sink, whose {@link SinkCommitter#ensureDestination()} adds the columns that the destination lacks and
     * widens those that are too narrow. A run uses it when its source's columns come from the records.
     */
    default Sink evolving() {
        return this;
    }

    /** How it keeps one row for each key, if it does. */
    default Optional<Upsert> upserting() {
        return Optional.empty();
    }

    /** How it would like records grouped, if it routes them. Its writers then take batches of several schemas. */
    default Optional<Lanes> lanes() {
        return Optional.empty();
    }

    /** Connects to where replicas keep their lease. By default it is stored like a position, under a longer name. */
    default LeaseStore openLease(String pipeline) {
        return new PositionLease(this, pipeline);
    }
}
