package dev.tidewater.internal.engine;

import dev.tidewater.Counter;
import dev.tidewater.DeadLetters;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Routes;
import dev.tidewater.internal.reject.Flood;
import dev.tidewater.internal.reject.Rejections;
import dev.tidewater.internal.route.RouteNames;
import dev.tidewater.internal.route.Routing;
import dev.tidewater.internal.side.Anchor;
import dev.tidewater.internal.side.Destinations.Sums;
import dev.tidewater.internal.side.OpenCommit;
import dev.tidewater.internal.side.Side;
import dev.tidewater.internal.side.SideCommits;
import dev.tidewater.internal.side.SideStaged;
import dev.tidewater.internal.side.Tally.Records;
import dev.tidewater.spi.Background;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.engine.TaskResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@link Ledger}'s part for a pipeline with routes or dead letters, whose tables are committed before its own. */
final class SideOutputs implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SideOutputs.class);

    private final Pipeline pipeline;
    private final Retries retries;
    private final SideCommits tables;
    private final @Nullable DeadLetters letters;
    private @Nullable Flood flood;
    private @Nullable Routing routing;

    SideOutputs(Pipeline pipeline, Retries retries, Background background) {
        this.pipeline = pipeline;
        this.retries = retries;
        letters = pipeline.deadLetters().orElse(null);
        tables = new SideCommits(pipeline.name(), retries, background, this::sideOf);
    }

    static boolean areNeeded(Pipeline pipeline) {
        return pipeline.sink() instanceof Routes || pipeline.deadLetters().isPresent();
    }

    /** Whether output is for or about a side table, and not for the pipeline's own destination. */
    static boolean isOurs(Staged output) {
        return output instanceof SideStaged || output instanceof Sums || output instanceof Records;
    }

    static boolean areAmong(List<TaskResult> results) {
        return !of(results).isEmpty();
    }

    /** Checks the dead letters' destination, and creates it if asked to. */
    void prepare(boolean create) {
        if (letters != null) {
            retries.call(() -> {
                Rejections.prepare(letters, pipeline.name(), create);
                return true;
            });
        }
    }

    /** Begins a generation. */
    TaskOutputs outputs(SinkWriter.Factory rows, Position claimed) {
        tables.close();
        routing = rows instanceof Routing routes ? routes : null;
        flood = letters == null ? null : new Flood(letters);
        return new TaskOutputs(rows, new Anchor(pipeline.name(), claimed), letters, pipeline.skips());
    }

    /** A task sees only its own records, and on Spark only those of one round. */
    void checkRate(List<TaskResult> results) {
        if (flood != null) {
            flood.observe(sum(results, Counter.ROWS_READ), sum(results, Counter.DEAD_LETTERS), () -> "");
        }
    }

    /** Refuses results that repeat an open commit, and send its records elsewhere than it did. */
    void requireAsBefore(SourcePosition stored, List<TaskResult> results) {
        OpenCommit open = OpenCommit.in(stored).orElse(null);
        // A record that fails only now is in no table yet, so it is enough that the stored letters have come again.
        if (open == null
                || open.checksum() == checksum(results, Sums::repeated)
                || (routing == null && open.checksum() == checksum(results, Sums::stored))) {
            return;
        }
        long lost = open.records() - records(results, Records::repeated);
        if (lost > 0 && pipeline.flow().source().mayLoseRecords()) {
            LOG.warn(
                    "Pipeline '{}' repeats a commit that was cut short. Its source has since lost {} of that commit's"
                            + " records, as by compaction, so it cannot be checked that the rest go to the same tables",
                    pipeline.name(),
                    lost);
            return;
        }
        throw new PipelineException(
                "its last commit was cut short, and the records before " + new TreeMap<>(open.ends())
                        + " now go to other tables than they did then, so some could be written twice or not at all. Nothing"
                        + " more was committed. If the routes, a transform or a file has changed, let the pipeline commit once"
                        + " as it was. If that cannot be, as with a function that is not deterministic, accept the risk for"
                        + " those records with PipelinePosition.of(pipeline).accept() or 'tidewater positions accept'.");
    }

    /**
     * What the anchor must hold before a side table is committed: the new routes, so that they are counted; the new
     * splits, so that a later run knows the same records by the same names and offsets; and the {@link OpenCommit}.
     */
    SourcePosition announced(SourcePosition stored, List<TaskResult> results) {
        List<SideStaged> output = of(results);
        // An overwrite has claimed all its splits, and may commit only once.
        if (output.isEmpty() || pipeline.sink().isOverwrite()) {
            return stored;
        }
        Map<String, String> identity = new HashMap<>();
        Map<String, Long> starts = new HashMap<>();
        Map<String, Long> ends = new HashMap<>();
        for (TaskResult result : results) {
            for (SplitRange range : result.ranges()) {
                ends.merge(range.split().id(), range.to(), Math::max);
                if (!stored.offsets().containsKey(range.split().id())) {
                    starts.merge(range.split().id(), range.from(), Math::min);
                    identity.putAll(result.sourceIdentity());
                }
            }
        }
        if (routing != null) {
            RouteNames names = new RouteNames(stored, routing.most());
            output.stream().map(SideStaged::route).filter(Objects::nonNull).forEach(names::add);
            identity.putAll(names.stored());
        }
        return new OpenCommit(ends, checksum(results, Sums::all), records(results, Records::all))
                .notedIn(stored.with(identity, starts));
    }

    /** As {@link SideCommits#commit}. */
    boolean commit(Position stored, List<TaskResult> results, BooleanSupplier isCurrent) {
        return tables.commit(new Anchor(pipeline.name(), stored), of(results), isCurrent);
    }

    boolean areWritersOutdated() {
        return tables.areWritersOutdated();
    }

    void discard(List<TaskResult> results) {
        tables.discard(of(results));
    }

    @Override
    public void close() {
        tables.close();
    }

    private Side sideOf(SideStaged output) {
        String route = output.route();
        return route == null
                ? new Side(Objects.requireNonNull(letters).sink(), null)
                : Objects.requireNonNull(routing).side(route);
    }

    // With routes, a record that moves to or from the dead letters changes the routes' sum as well.
    private long checksum(List<TaskResult> results, ToLongFunction<Sums> part) {
        return staged(results, Sums.class)
                .filter(sums -> sums.ofRoutes() == (routing != null))
                .mapToLong(part)
                .sum();
    }

    private static long records(List<TaskResult> results, ToLongFunction<Records> part) {
        return staged(results, Records.class).mapToLong(part).sum();
    }

    private static List<SideStaged> of(List<TaskResult> results) {
        return staged(results, SideStaged.class).toList();
    }

    private static <T> Stream<T> staged(List<TaskResult> results, Class<T> kind) {
        return results.stream()
                .flatMap(result -> result.staged().stream())
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    private static long sum(List<TaskResult> results, Counter counter) {
        return results.stream()
                .mapToLong(result -> result.counts().getOrDefault(counter, 0L))
                .sum();
    }
}
