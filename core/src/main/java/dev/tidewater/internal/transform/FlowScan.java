package dev.tidewater.internal.transform;

import dev.tidewater.BadRecordException;
import dev.tidewater.Flow;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.internal.engine.HandOverWriter;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.Envelopes;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.spi.engine.TaskSpec;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the first rows of a flow on the calling thread, one split after another, so always in the same order. */
final class FlowScan implements AutoCloseable {
    private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

    private final Task task;
    private final Deque<SplitRange> waiting;
    private final BiConsumer<Batch, @Nullable Envelopes> receiver;
    private final Picker picker = new Picker();
    private long wanted;

    FlowScan(Flow flow, List<SplitRange> ranges, long maxRows, BiConsumer<Batch, @Nullable Envelopes> receiver) {
        this.waiting = new ArrayDeque<>(ranges);
        this.receiver = receiver;
        this.wanted = maxRows;
        this.task = new Task(new TaskSpec(flow, memory -> new HandOverWriter(this::receive), 0));
    }

    /** What the flow's source holds now. */
    static Discovery discover(Flow flow, Optional<SourcePosition> from) {
        try (SplitEnumerator enumerator = flow.source().openEnumerator()) {
            return enumerator.discover(from);
        }
    }

    /** The ranges that hold anything, by id. */
    static List<SplitRange> inOrder(Discovery found) {
        return found.backlog().stream()
                .filter(range -> range.length() > 0)
                .sorted(Comparator.comparing(range -> range.split().id()))
                .toList();
    }

    static void read(Flow flow, Discovery found, long maxRows, Consumer<Batch> receiver) {
        try (FlowScan scan =
                new FlowScan(flow, inOrder(found), maxRows, (batch, envelopes) -> receiver.accept(batch))) {
            while (!scan.isDone()) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new PipelineException("reading " + flow.source() + " was interrupted");
                }
                scan.poll(POLL_TIMEOUT);
            }
        }
    }

    boolean isDone() {
        return wanted == 0 || (task.isDone() && waiting.isEmpty());
    }

    void poll(Duration timeout) {
        if (task.isDone()) {
            SplitRange range = waiting.remove();
            task.assign(List.of(new Assignment(range, range.to(), Map.of())));
        }
        try {
            task.poll(timeout);
        } catch (BadRecordException e) {
            // A reader may run ahead, into records that nobody asked for.
            if (wanted > 0) {
                throw e;
            }
        }
    }

    @Override
    public void close() {
        task.close();
    }

    private void receive(Batch batch, @Nullable Envelopes envelopes) {
        int count = (int) Math.min(wanted, batch.size());
        if (count > 0) {
            receiver.accept(picker.range(batch, 0, count), envelopes);
            wanted -= count;
        }
    }
}
