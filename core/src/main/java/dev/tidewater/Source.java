package dev.tidewater;

import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitReader;
import java.io.PrintStream;
import java.io.Serializable;
import org.apache.iceberg.Schema;

/**
 * Where rows come from: a set of splits, each of which can be read again from any offset that it has reported.
 *
 * <p>A source is an immutable description that holds no connection. Its {@code toString()} is its line in the printed
 * plan, and shows no secret.
 */
public interface Source extends Serializable {
    /**
     * The names and types of the rows.
     *
     * @throws PipelineException if the description is incomplete or contradicts itself
     */
    Schema schema();

    /** Connects on the coordinator, to find the splits. */
    SplitEnumerator openEnumerator();

    /** Connects in a task, to read the splits that it is given. */
    SplitReader openReader();

    /**
     * Keeps the position small, for a source whose splits end: folds finished splits into the identity and drops their
     * offsets. It is a pure function, applied at every claim and commit. It sees only the splits that were claimed or
     * have progress, so their ids must say where they end and which others belong with them.
     */
    default SourcePosition compact(SourcePosition position) {
        return position;
    }

    /** Whether a range may hold fewer records when it is read again, as in a topic that is compacted. */
    default boolean mayLoseRecords() {
        return false;
    }

    /** Prints the first rows as a table, as {@link Flow#show(int)} does. */
    default void show(int rows) {
        Pipeline.named("show").read(this).show(rows);
    }

    /** As {@link #show(int)}, on this stream. */
    default void show(int rows, PrintStream out) {
        Pipeline.named("show").read(this).show(rows, out);
    }
}
