package dev.tidewater.flink.internal.table;

import dev.tidewater.flink.internal.job.Bytes;
import dev.tidewater.flink.internal.job.RunFailure;
import dev.tidewater.spi.engine.Submission;
import dev.tidewater.spi.engine.TaskResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Gathers the writers' results, and commits them at the end of a bounded table or when a checkpoint is complete. */
final class DeliveryCommitter extends AbstractStreamOperator<byte[]>
        implements OneInputStreamOperator<byte[], byte[]>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final Submission run;
    private final boolean bounded;
    private final List<TaskResult> gathered = new ArrayList<>();
    private transient @Nullable ListState<byte[]> state;
    private transient @Nullable Deliveries deliveries;

    DeliveryCommitter(Submission run, boolean bounded) {
        this.run = run;
        this.bounded = bounded;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        state = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("deliveries", Bytes.TYPE));
    }

    @Override
    public void open() throws Exception {
        deliveries = new Deliveries(run);
        if (!bounded) {
            Iterable<byte[]> restored = Objects.requireNonNull(state).get();
            step(open -> {
                open.claim();
                if (!restored.iterator().hasNext()) {
                    open.requireNoEarlierStream();
                }
                restored.forEach(saved -> open.restore(Bytes.read(saved, Deliveries.Saved.class)));
            });
        }
    }

    @Override
    public void processElement(StreamRecord<byte[]> element) {
        gathered.add(Bytes.read(element.getValue(), TaskResult.class));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        Deliveries.Saved saved = Objects.requireNonNull(deliveries).save(context.getCheckpointId(), takeGathered());
        Objects.requireNonNull(state).update(List.of(Bytes.of(saved)));
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        super.notifyCheckpointComplete(checkpointId);
        step(open -> open.commitUpTo(checkpointId));
    }

    @Override
    public void endInput() {
        if (bounded) {
            step(open -> {
                open.claim();
                open.commitWhole(takeGathered());
            });
        }
    }

    @Override
    public void close() throws Exception {
        if (deliveries != null) {
            deliveries.close();
        }
        super.close();
    }

    private void step(Consumer<Deliveries> step) {
        Deliveries open = Objects.requireNonNull(deliveries);
        try {
            step.accept(open);
        } catch (RuntimeException e) {
            throw RunFailure.unlessTransient(run.pipeline().name(), e, open.report());
        }
        output.collect(new StreamRecord<>(Bytes.of(open.report())));
    }

    private List<TaskResult> takeGathered() {
        List<TaskResult> results = List.copyOf(gathered);
        gathered.clear();
        return results;
    }
}
