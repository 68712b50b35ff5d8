package dev.tidewater.flink.internal.run;

import dev.tidewater.Flow;
import dev.tidewater.flink.internal.job.Bytes;
import dev.tidewater.flink.internal.job.Metrics;
import dev.tidewater.flink.internal.job.Report;
import dev.tidewater.flink.internal.run.PipelineSource.NoSplit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/** The mailbox thread's side of a subtask: it hands orders to a {@link Worker}, and emits the run's reports. */
final class TaskReader implements SourceReader<byte[], NoSplit> {
    private final Wire wire = new Wire();
    private final Worker worker;
    private final SideWork sideWork;
    private @Nullable Report pending;
    private CompletableFuture<Void> available = new CompletableFuture<>();

    TaskReader(Flow flow, SourceReaderContext context) {
        Consumer<Message> run = message -> send(message, context);
        worker = new Worker(flow, context.getIndexOfSubtask(), Metrics.ofSource(context.metricGroup()), run);
        sideWork = new SideWork(flow.name(), run);
    }

    // The parts of two threads' messages must not mix.
    private synchronized void send(Message message, SourceReaderContext context) {
        Wire.send(message, context::sendSourceEventToCoordinator);
    }

    @Override
    public void start() {
        worker.start();
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        wire.receive(event).ifPresent(message -> {
            if (message instanceof Message.Committed committed) {
                pending = committed.report();
                available.complete(null);
            } else if (message instanceof Message.DoWork order) {
                sideWork.begin(order);
            } else if (message instanceof Message.CancelWork cancel) {
                sideWork.cancel(cancel.id());
            } else {
                worker.order(message);
            }
        });
    }

    @Override
    public InputStatus pollNext(ReaderOutput<byte[]> output) {
        Report report = pending;
        if (report == null) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        pending = null;
        available = new CompletableFuture<>();
        output.collect(Bytes.of(report));
        return report.phase() == Report.Phase.ENDED ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return available;
    }

    @Override
    public List<NoSplit> snapshotState(long checkpointId) {
        return List.of();
    }

    @Override
    public void addSplits(List<NoSplit> splits) {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {
        try (sideWork) {
            worker.close();
        }
    }
}
