package dev.tidewater.flink.internal.table;

import dev.tidewater.Counter;
import dev.tidewater.PipelineException;
import dev.tidewater.flink.internal.job.Report;
import dev.tidewater.flink.internal.job.Report.Phase;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.EngineRows;
import dev.tidewater.spi.engine.Submission;
import dev.tidewater.spi.engine.TaskResult;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Commits a table's rows in deliveries, each with an id that is stored in the position. After a restart that id tells
 * which of a checkpoint's deliveries are in, or that the checkpoint does not belong to what the destination holds.
 */
final class Deliveries implements AutoCloseable {
    private static final String LAST_DELIVERY = "last delivery";
    private static final String OF_A_STREAM = "checkpoint ";

    private final Coordinator coordinator;
    private final List<Delivery> pending = new ArrayList<>();
    private Report report = Report.NONE;

    /** @param checkpoint the checkpoint that must be complete before this is committed */
    record Delivery(long checkpoint, String id, List<TaskResult> results) implements Serializable {}

    /** What a checkpoint holds: the last delivery that was in, and those to follow it. */
    record Saved(String runId, String destination, String lastId, List<Delivery> pending, Report report)
            implements Serializable {}

    Deliveries(Submission run) {
        coordinator = Coordinator.reopen(run);
    }

    /** Fences every earlier attempt, so that the stored position stands still. */
    void claim() {
        coordinator.claim();
        count(List.of(), 0);
    }

    void restore(Saved saved) {
        List<String> ids = Stream.concat(
                        Stream.of(saved.lastId()), saved.pending().stream().map(Delivery::id))
                .toList();
        int alreadyIn = ids.indexOf(lastId());
        if (alreadyIn < 0 || !saved.destination().equals(coordinator.position().destination())) {
            throw new PipelineException("the savepoint or checkpoint does not end where "
                    + coordinator.submission().pipeline().sink() + " does, so rows would be written twice or lost."
                    + " Restore the newest one, or start afresh with a new pipeline name.");
        }
        if (saved.runId().equals(coordinator.submission().runId())) {
            report = saved.report();
            saved.pending().subList(0, alreadyIn).forEach(delivery -> count(delivery.results(), 1));
        }
        saved.pending().subList(alreadyIn, saved.pending().size()).forEach(this::commit);
        count(List.of(), 0);
    }

    /** For a stream that starts from no checkpoint, and so reads its query's sources from their start. */
    void requireNoEarlierStream() {
        if (lastId().startsWith(OF_A_STREAM)) {
            throw new PipelineException(coordinator.submission().pipeline().sink()
                    + " holds rows of an earlier job of this name, and this one starts from no savepoint or"
                    + " checkpoint, so rows would be written twice or lost. Restore the newest one, or start afresh"
                    + " with a new pipeline name.");
        }
    }

    /** Commits a bounded table under the run's id, unless an earlier attempt has. */
    void commitWhole(List<TaskResult> results) {
        String id = coordinator.submission().runId();
        if (id.equals(lastId())) {
            // Nothing is discarded: in batch mode Flink replays the very results that were committed.
            count(results, 1);
        } else {
            commit(new Delivery(0, id, results));
        }
        report = new Report(Phase.ENDED, report.progress());
    }

    Saved save(long checkpoint, List<TaskResult> results) {
        if (!results.isEmpty()) {
            pending.add(new Delivery(checkpoint, OF_A_STREAM + UUID.randomUUID(), results));
        }
        String runId = coordinator.submission().runId();
        return new Saved(runId, coordinator.position().destination(), lastId(), List.copyOf(pending), report);
    }

    void commitUpTo(long checkpoint) {
        while (!pending.isEmpty() && pending.get(0).checkpoint() <= checkpoint) {
            commit(pending.remove(0));
        }
    }

    Report report() {
        return report;
    }

    @Override
    public void close() {
        coordinator.close();
    }

    private void commit(Delivery delivery) {
        EngineRows.deliver(coordinator, delivery.results(), Map.of(LAST_DELIVERY, delivery.id()));
        count(delivery.results(), 1);
    }

    private void count(List<TaskResult> results, int commits) {
        Map<Counter, Long> counts = new EnumMap<>(Counter.class);
        results.forEach(result -> result.counts().forEach((counter, n) -> counts.merge(counter, n, Long::sum)));
        report = report.followedBy(Phase.CLAIMED, coordinator.progress().withCounts(counts, commits));
    }

    private String lastId() {
        return coordinator.position().source().identity().getOrDefault(LAST_DELIVERY, "");
    }
}
