package dev.tidewater.internal.engine;

import dev.tidewater.Counter;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.engine.TaskResult;
import java.util.ArrayList;
import java.util.List;

/** Holds an overwrite's results back, so that they go into one commit. */
public final class Overwrite {
    private final Pipeline pipeline;
    private final List<TaskResult> held = new ArrayList<>();

    public Overwrite(Pipeline pipeline) {
        this.pipeline = pipeline;
    }

    public void hold(List<TaskResult> results) {
        held.addAll(results);
    }

    /** How far the held results reach, in all splits together. */
    public long offsetsHeld() {
        return held.stream()
                .flatMap(result -> result.ranges().stream())
                .mapToLong(SplitRange::length)
                .sum();
    }

    /** Hands over the whole of the run's results, unless they would empty the destination without the user's leave. */
    public List<TaskResult> complete() {
        requireRows();
        return release();
    }

    /** Refuses to go on if no rows are held, unless the user has allowed that. */
    public void requireRows() {
        // An engine that counts for itself hands over output without counts.
        boolean empty = held.stream()
                .allMatch(result -> result.staged().stream().allMatch(SideOutputs::isOurs)
                        && result.counts().getOrDefault(Counter.ROWS_WRITTEN, 0L) == 0);
        if (empty && !pipeline.sink().allowsEmptyOverwrite()) {
            throw new PipelineException("there are no rows to write, so the overwrite of " + pipeline.sink()
                    + " was refused and no row has changed. If that is intended, add .allowEmpty() to the sink.");
        }
    }

    /** Hands over whatever is held. */
    public List<TaskResult> release() {
        List<TaskResult> results = List.copyOf(held);
        held.clear();
        return results;
    }
}
