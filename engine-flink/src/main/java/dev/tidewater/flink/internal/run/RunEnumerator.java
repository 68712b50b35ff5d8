package dev.tidewater.flink.internal.run;

import dev.tidewater.flink.internal.job.RunFailure;
import dev.tidewater.flink.internal.run.PipelineSource.NoSplit;
import dev.tidewater.spi.engine.Submission;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/** The coordinator thread's side of a run: it passes Flink's events to the {@link RunLoop}, and its orders back. */
final class RunEnumerator implements SplitEnumerator<NoSplit, String> {
    private final SplitEnumeratorContext<NoSplit> context;
    private final Submission run;
    private final Map<Integer, Wire> wires = new HashMap<>();
    private final Subtasks subtasks = new Subtasks(this::send);
    private final SubtaskWorkers workers = new SubtaskWorkers(this::send);
    private @Nullable RunLoop loop;

    RunEnumerator(Submission run, SplitEnumeratorContext<NoSplit> context) {
        this.run = run;
        this.context = context;
    }

    @Override
    public void start() {
        loop = new RunLoop(run, subtasks, workers, context.currentParallelism(), this::failJob);
        loop.start();
    }

    @Override
    public void addReader(int subtask) {
        wires.put(subtask, new Wire());
        workers.joined(subtask);
        subtasks.joined(subtask);
    }

    // Flink calls this for every subtask that it restarts, under either failover strategy.
    @Override
    public void addSplitsBack(List<NoSplit> none, int subtask) {
        wires.remove(subtask);
        workers.lost(subtask);
        subtasks.lost(subtask);
    }

    @Override
    public void handleSourceEvent(int subtask, SourceEvent event) {
        Wire wire = wires.get(subtask);
        if (wire != null) {
            wire.receive(event).ifPresent(message -> {
                if (message instanceof Message.WorkEnded ended) {
                    workers.heard(ended);
                } else {
                    subtasks.heard(subtask, message);
                }
            });
        }
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {}

    @Override
    public String snapshotState(long checkpointId) {
        return "";
    }

    @Override
    public void close() {
        workers.close();
        if (loop != null) {
            loop.close();
        }
    }

    // A subtask that has failed misses the message, and its loss is reported next.
    private void send(Integer subtask, Message message) {
        context.runInCoordinatorThread(() -> {
            if (context.registeredReaders().containsKey(subtask)) {
                Wire.send(message, part -> context.sendEventToSourceReader(subtask, part));
            }
        });
    }

    private void failJob(RunFailure failure) {
        context.runInCoordinatorThread(() -> {
            throw failure;
        });
    }
}
