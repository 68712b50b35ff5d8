package dev.tidewater.flink.internal.flow;

import dev.tidewater.Flow;
import dev.tidewater.flink.internal.job.Metrics;
import dev.tidewater.flink.internal.job.Report;
import dev.tidewater.flink.internal.job.RunFailure;
import dev.tidewater.flink.internal.job.Threads;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.spi.engine.TaskResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Drives a {@link Task} on a thread of its own, and emits its rows on Flink's. The rows of a poll are emitted together
 * with their offsets, so a checkpoint never falls between them.
 */
final class FlowReader implements SourceReader<RowData, FlowSplit> {
    private static final Duration POLL_TIMEOUT = Duration.ofMillis(50);
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int POLLS_AHEAD = 2;

    private final Flow flow;
    private final Metrics metrics;
    private final Thread thread;
    private final BlockingQueue<List<Assignment>> assigned = new LinkedBlockingQueue<>();
    private final BlockingQueue<Poll> polls = new ArrayBlockingQueue<>(POLLS_AHEAD);
    private final Map<String, Assignment> unread = new LinkedHashMap<>();
    private final List<String> ended = new ArrayList<>();
    private CompletableFuture<Void> available = new CompletableFuture<>();
    private @Nullable String lastWithRows;
    private boolean noMoreSplits;
    private volatile boolean closed;
    private volatile @Nullable Throwable fault;

    private record Rows(String split, List<RowData> values) {}

    private record Poll(List<Rows> rows, List<SplitRange> ranges) {}

    FlowReader(Flow flow, SourceReaderContext context) {
        this.flow = flow;
        metrics = Metrics.ofSource(context.metricGroup());
        thread = Threads.create(flow.name(), "reader-" + context.getIndexOfSubtask(), this::read);
    }

    @Override
    public void start() {
        thread.start();
    }

    @Override
    public void addSplits(List<FlowSplit> splits) {
        splits.forEach(split -> unread.put(split.splitId(), split.work()));
        assigned.add(splits.stream().map(FlowSplit::work).toList());
    }

    @Override
    public void notifyNoMoreSplits() {
        noMoreSplits = true;
        wake();
    }

    @Override
    public InputStatus pollNext(ReaderOutput<RowData> output) {
        if (fault != null) {
            throw RunFailure.unlessTransient(flow.name(), fault, Report.NONE);
        }
        Poll poll = polls.poll();
        if (poll == null) {
            return hasEnded() ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
        }
        poll.rows().forEach(rows -> rows.values().forEach(output.createOutputForSplit(rows.split())::collect));
        for (SplitRange read : poll.ranges()) {
            String split = read.split().id();
            Assignment work = Objects.requireNonNull(unread.remove(split));
            if (read.to() < work.range().to()) {
                unread.put(split, work.piece(read.to(), work.range().to()));
            } else {
                ended.add(split);
            }
        }
        poll.rows().forEach(rows -> lastWithRows = rows.split());
        releaseEnded(output);
        return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public synchronized CompletableFuture<Void> isAvailable() {
        if (available.isDone() && polls.isEmpty() && fault == null && !hasEnded()) {
            available = new CompletableFuture<>();
        }
        return available;
    }

    @Override
    public List<FlowSplit> snapshotState(long checkpointId) {
        return unread.values().stream().map(FlowSplit::new).toList();
    }

    @Override
    public void close() {
        closed = true;
        Threads.end(thread, PATIENCE);
    }

    // Flink takes watermarks at intervals, and none from a released split. So the last one stays until more rows come.
    private void releaseEnded(ReaderOutput<RowData> output) {
        for (Iterator<String> splits = ended.iterator(); splits.hasNext(); ) {
            String split = splits.next();
            if (!split.equals(lastWithRows)) {
                output.releaseOutputForSplit(split);
                splits.remove();
            }
        }
    }

    private boolean hasEnded() {
        return noMoreSplits && unread.isEmpty();
    }

    private synchronized void wake() {
        available.complete(null);
    }

    private void read() {
        List<Rows> rows = new ArrayList<>();
        try (Task task = Task.handingOver(flow, batch -> rows.add(new Rows(batch.split(), FlinkRows.of(batch))))) {
            while (!closed) {
                List<Assignment> work =
                        assigned.poll(task.isDone() ? POLL_TIMEOUT.toMillis() : 0, TimeUnit.MILLISECONDS);
                if (work != null) {
                    task.assign(work);
                } else if (!task.isDone()) {
                    task.poll(POLL_TIMEOUT);
                }
                if (task.hasMoved()) {
                    TaskResult result = task.flush();
                    metrics.publish(result);
                    handOver(new Poll(List.copyOf(rows), result.ranges()));
                    rows.clear();
                }
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            fault = e;
            wake();
        }
    }

    private void handOver(Poll poll) throws InterruptedException {
        boolean taken = false;
        while (!taken && !closed) {
            taken = polls.offer(poll, POLL_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        }
        wake();
    }
}
