package dev.tidewater.internal.engine;

import dev.tidewater.DeadLetters;
import dev.tidewater.internal.reject.Rejections;
import dev.tidewater.internal.route.Routing;
import dev.tidewater.internal.route.RoutingWriter;
import dev.tidewater.internal.side.Anchor;
import dev.tidewater.spi.SinkWriter;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a task's rows and bad records go. It travels as the writers' factory, so engines need know nothing of it.
 *
 * @param anchor the claim, if there are side tables
 * @param skips by split, the offsets to pass over
 */
public record TaskOutputs(
        SinkWriter.Factory rows,
        @Nullable Anchor anchor,
        @Nullable DeadLetters deadLetters,
        Map<String, Set<Long>> skips)
        implements SinkWriter.Factory {
    /** The factory itself if it is one of these, and else one that has nothing but it. */
    public static TaskOutputs of(SinkWriter.Factory writers) {
        return writers instanceof TaskOutputs outputs ? outputs : new TaskOutputs(writers, null, null, Map.of());
    }

    @Override
    public SinkWriter open(LongSupplier memoryLimit) {
        return rows.open(memoryLimit);
    }

    /** Opens the writer of the rows, routed or not. */
    public SinkWriter open(LongSupplier memoryLimit, Rejections rejections) {
        return rows instanceof Routing routing
                ? new RoutingWriter(routing, Objects.requireNonNull(anchor), rejections, memoryLimit)
                : open(memoryLimit);
    }
}
