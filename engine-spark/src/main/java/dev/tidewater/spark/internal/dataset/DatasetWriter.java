package dev.tidewater.spark.internal.dataset;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spark.internal.Metrics;
import dev.tidewater.spark.internal.Packed;
import dev.tidewater.spark.internal.SinkTable;
import dev.tidewater.spark.internal.types.Appender;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.spi.engine.TaskResult;
import dev.tidewater.spi.engine.TaskSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;

/** Gathers one partition of a Dataset into batches, and pushes them through a {@link Task}. */
final class DatasetWriter implements DataWriter<InternalRow> {
    private static final int BATCH_ROWS = 1024;
    private static final long BATCH_BYTES = 1 << 20;
    private static final int ROWS_BETWEEN_WEIGHINGS = 16;

    private final String split = "partition " + TaskContext.getPartitionId();
    private final LongColumn offsets = new LongColumn();
    private final List<TaskResult> results = new ArrayList<>();
    private final Schema schema;
    private final List<Column> columns;
    private final Consumer<InternalRow> appender;
    private final Task task;
    private long nextOffset;

    /** Holds a packed {@link TaskSpec}. */
    record Factory(byte[] spec, StructType type) implements SinkTable.Writers {
        @Override
        public DataWriter<InternalRow> open() {
            return new DatasetWriter(Packed.unpack(spec, TaskSpec.class), type);
        }
    }

    private DatasetWriter(TaskSpec spec, StructType type) {
        schema = spec.flow().source().schema();
        columns = Columns.of(schema.asStruct());
        appender = Appender.ofRows(type, schema.asStruct(), columns);
        task = new Task(spec);
    }

    @Override
    public void write(InternalRow row) {
        try {
            appender.accept(row);
        } catch (BadRecordException e) {
            throw e.at(split, nextOffset);
        }
        offsets.append(nextOffset++);
        int rows = offsets.size();
        if (rows == BATCH_ROWS || rows % ROWS_BETWEEN_WEIGHINGS == 0 && Columns.dataBytes(columns) > BATCH_BYTES) {
            push();
            if (task.isFull()) {
                results.add(task.flush());
            }
        }
    }

    /** Sends an array of {@link TaskResult}. */
    @Override
    public WriterCommitMessage commit() {
        push();
        results.add(task.flush());
        Metrics.showOutputInStage(TaskContext.get(), counter -> Metrics.sum(results, counter));
        return new SinkTable.Message(Packed.pack(results.toArray(TaskResult[]::new)));
    }

    @Override
    public void abort() {}

    @Override
    public void close() {
        task.close();
    }

    private void push() {
        task.push(new Batch(schema, columns, split, offsets));
        Columns.truncate(columns, 0);
        offsets.clear();
    }
}
