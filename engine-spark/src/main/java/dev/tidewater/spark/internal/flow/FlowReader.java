package dev.tidewater.spark.internal.flow;

import dev.tidewater.Flow;
import dev.tidewater.column.Batch;
import dev.tidewater.spark.internal.types.SparkValues;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.Task;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.PartitionReader;

/** Reads one range of a flow as Spark's rows. A fault fails the task, which Spark then tries again. */
final class FlowReader implements PartitionReader<InternalRow> {
    private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

    // The head is the current row.
    private final Queue<InternalRow> rows = new ArrayDeque<>();
    private final Task task;

    FlowReader(Flow flow, Assignment range) {
        task = Task.handingOver(flow, this::copy);
        try {
            task.assign(List.of(range));
        } catch (RuntimeException | Error e) {
            task.close();
            throw e;
        }
    }

    @Override
    public boolean next() {
        rows.poll();
        while (rows.isEmpty() && !task.isDone()) {
            TaskContext.get().killTaskIfInterrupted();
            task.poll(POLL_TIMEOUT);
        }
        return !rows.isEmpty();
    }

    @Override
    public InternalRow get() {
        return rows.element();
    }

    @Override
    public void close() {
        task.close();
    }

    private void copy(Batch batch) {
        for (int row = 0; row < batch.size(); row++) {
            rows.add(SparkValues.row(batch.columns(), row));
        }
    }
}
