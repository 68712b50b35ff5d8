package dev.tidewater;

import dev.tidewater.spi.SinkCommitter;
import java.io.Serializable;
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
}
