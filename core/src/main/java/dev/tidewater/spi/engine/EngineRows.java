package dev.tidewater.spi.engine;

import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Split;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Rows that an engine computes and {@linkplain Task#push pushes} into tasks, such as a Spark {@code Dataset}. They have
 * no offsets, so the position counts deliveries instead: the engine {@linkplain #deliver delivers} the tasks' results
 * in one commit, and so once or not at all.
 */
public abstract class EngineRows implements Source {
    private static final long serialVersionUID = 1L;
    /** The one split, whose offset counts deliveries. By it a sink knows that staged output may outlive a claim. */
    public static final String DELIVERIES = "deliveries";

    private static final Map<String, String> IDENTITY = Map.of("kind", "engine rows");

    /** For an engine's own source. */
    protected EngineRows() {}

    /**
     * Commits the tasks' results as the next delivery. They may be of an earlier claim, since no range ties
     * them to a position.
     *
     * @param identity stored with it, to tell later which delivery this was
     */
    public static void deliver(Coordinator coordinator, List<TaskResult> results, Map<String, String> identity) {
        Position stored = coordinator.position();
        long number = Objects.requireNonNull(stored.source().offsets().get(DELIVERIES));
        List<SplitRange> next = List.of(new SplitRange(new Deliveries(), number, number + 1));
        List<TaskResult> all = new ArrayList<>();
        all.add(new TaskResult(stored.generation(), next, identity, List.of(), Map.of(), Map.of()));
        for (TaskResult result : results) {
            all.add(new TaskResult(
                    stored.generation(), List.of(), Map.of(), result.staged(), result.counts(), Map.of()));
        }
        coordinator.commit(all);
    }

    /** Refuses a source of another engine's rows, before anything is claimed. */
    public static void refuseUnless(Source source, Predicate<EngineRows> isOurs) {
        if (source instanceof EngineRows rows && !isOurs.test(rows)) {
            throw rows.wrongEngine();
        }
    }

    /** Finds one range: the next delivery. */
    @Override
    public final SplitEnumerator openEnumerator() {
        return new SplitEnumerator() {
            @Override
            public Discovery discover(Optional<SourcePosition> stored) {
                if (stored.isPresent() && !stored.get().offsets().containsKey(DELIVERIES)) {
                    throw new PipelineException("its name was last used for another source. To write " + EngineRows.this
                            + " to this destination, run the pipeline under a new name.");
                }
                long next = stored.map(position -> position.offsets().get(DELIVERIES))
                        .orElse(0L);
                SplitRange range = new SplitRange(new Deliveries(), next, next + 1);
                return new Discovery(IDENTITY, List.of(range), Map.of(DELIVERIES, range.to()), true);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public final SplitReader openReader() {
        throw wrongEngine();
    }

    private PipelineException wrongEngine() {
        return new PipelineException(this + " can be read only by the engine that it belongs to");
    }

    private record Deliveries() implements Split {
        @Override
        public String id() {
            return DELIVERIES;
        }
    }
}
