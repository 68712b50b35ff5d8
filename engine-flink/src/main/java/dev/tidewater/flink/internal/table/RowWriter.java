package dev.tidewater.flink.internal.table;

import dev.tidewater.Counter;
import dev.tidewater.flink.internal.job.Bytes;
import dev.tidewater.flink.internal.job.Metrics;
import dev.tidewater.flink.internal.job.Report;
import dev.tidewater.flink.internal.job.RunFailure;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.spi.engine.TaskResult;
import dev.tidewater.spi.engine.TaskSpec;
import java.util.Objects;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Pushes a table's rows into a {@link Task}, and emits its results before each checkpoint and at the end. */
final class RowWriter extends AbstractStreamOperator<byte[]>
        implements OneInputStreamOperator<RowData, byte[]>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final TaskSpec spec;
    private final RowType type;
    private transient @Nullable Open open;

    RowWriter(TaskSpec spec, RowType type) {
        this.spec = spec;
        this.type = type;
    }

    @Override
    public void open() {
        String split = "the table's rows in subtask "
                + getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
        try {
            RowBatcher rows = new RowBatcher(type, spec.flow().source().schema(), split);
            open = new Open(rows, Metrics.ofOperator(getMetricGroup()), new Task(spec));
        } catch (RuntimeException e) {
            throw failure(e);
        }
    }

    @Override
    public void processElement(StreamRecord<RowData> element) {
        Open writer = Objects.requireNonNull(open);
        try {
            if (!writer.rows().add(element.getValue())) {
                return;
            }
            writer.push();
        } catch (RuntimeException e) {
            throw failure(e);
        }
        if (writer.task().isFull()) {
            flush();
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) {
        flush();
    }

    @Override
    public void endInput() {
        flush();
    }

    @Override
    public void close() throws Exception {
        if (open != null) {
            open.task().close();
        }
        super.close();
    }

    private void flush() {
        Open writer = Objects.requireNonNull(open);
        TaskResult result;
        try {
            writer.push();
            if (writer.task().count(Counter.ROWS_READ) == 0) {
                return;
            }
            result = writer.task().flush();
        } catch (RuntimeException e) {
            throw failure(e);
        }
        writer.metrics().publish(result);
        output.collect(new StreamRecord<>(Bytes.of(result)));
    }

    private RuntimeException failure(RuntimeException fault) {
        return RunFailure.unlessTransient(spec.flow().name(), fault, Report.NONE);
    }

    private record Open(RowBatcher rows, Metrics metrics, Task task) {
        void push() {
            rows.drainTo(task::push);
            metrics.publish(task);
        }
    }
}
