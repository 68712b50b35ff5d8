package dev.tidewater.spi;

import java.io.Serializable;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Where a connector has heavy work done that is not a pipeline's own, such as the rewriting of a table's files. On a
 * cluster that is an executor or a TaskManager, so that the coordinator's process only plans and commits.
 */
public interface Workers {
    /** The calling thread. */
    Workers HERE = new Workers() {
        @Override
        public <T extends Serializable> List<T> run(List<? extends Work<T>> works, BooleanSupplier cancelled) {
            return works.stream().map(work -> work.run(cancelled)).toList();
        }
    };

    /** A piece of work. An engine may run it more than once, and keeps one of the results. */
    interface Work<T extends Serializable> extends Serializable {
        /** Does the work, and gives up soon once it is cancelled. */
        T run(BooleanSupplier cancelled);
    }

    /** Into how many pieces work should be cut. */
    default int parallelism() {
        return 1;
    }

    /**
     * Runs the pieces, at least one, and returns their results, in any order. Several threads may call this at once.
     *
     * @param cancelled lets it give up early, by throwing
     */
    <T extends Serializable> List<T> run(List<? extends Work<T>> works, BooleanSupplier cancelled);
}
