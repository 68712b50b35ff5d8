package dev.tidewater.spark.internal.run;

import dev.tidewater.Counter;
import dev.tidewater.spark.internal.Metrics;
import dev.tidewater.spark.internal.Packed;
import dev.tidewater.spark.internal.SinkTable;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/**
 * The executors' side of a pipeline's query. A task's reader does all the work, and leaves the outcome for the writer
 * of the same task to send. Between them passes only the empty row, once for each row written, for Spark to count.
 */
final class RoundTasks {
    private static final ThreadLocal<Outcome> OUTCOME = new ThreadLocal<>();

    private RoundTasks() {}

    record Partition(byte[] share) implements InputPartition {}

    record Readers(ShareReader reader) implements PartitionReaderFactory {
        @Override
        public PartitionReader<InternalRow> createReader(InputPartition partition) {
            Outcome outcome = reader.read(((Partition) partition).share());
            OUTCOME.set(outcome);
            return new Tally(outcome);
        }
    }

    record Writers() implements SinkTable.Writers {
        @Override
        public DataWriter<InternalRow> open() {
            return new Sender();
        }
    }

    private static final class Tally implements PartitionReader<InternalRow> {
        private static final CustomTaskMetric[] NONE = {};

        private final TaskContext context = TaskContext.get();
        private final Outcome outcome;
        private long rowsLeft;

        Tally(Outcome outcome) {
            this.outcome = outcome;
            rowsLeft = count(Counter.ROWS_WRITTEN);
        }

        @Override
        public boolean next() {
            return rowsLeft-- > 0;
        }

        @Override
        public InternalRow get() {
            return InternalRow.empty();
        }

        // Spark asks every hundred rows, and once more at the end.
        @Override
        public CustomTaskMetric[] currentMetricsValues() {
            return rowsLeft > 0 ? NONE : Metrics.valuesInScan(this::count);
        }

        // By now Spark has set its own idea of these figures.
        @Override
        public void close() {
            Metrics.showInStage(context, this::count);
        }

        private long count(Counter counter) {
            return Metrics.sum(outcome.results(), counter);
        }
    }

    private static final class Sender implements DataWriter<InternalRow> {
        @Override
        public void write(InternalRow row) {}

        @Override
        public WriterCommitMessage commit() {
            return new SinkTable.Message(Packed.pack(Objects.requireNonNull(OUTCOME.get(), "the reader's outcome")));
        }

        @Override
        public void abort() {}

        @Override
        public void close() {
            OUTCOME.remove();
        }
    }
}
