package dev.tidewater.spark.internal;

import dev.tidewater.Counter;
import dev.tidewater.spi.engine.TaskResult;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** Shows a task's counters in Spark's own terms. */
public final class Metrics {
    // A scan's metric of this name is what Spark reports as a query's numInputRows.
    private static final String SCAN_ROWS = "numOutputRows";

    private Metrics() {}

    public static long sum(List<TaskResult> results, Counter counter) {
        return results.stream()
                .mapToLong(result -> result.counts().getOrDefault(counter, 0L))
                .sum();
    }

    /** Sets the input and output of the running task, as the stage pages show them. */
    public static void showInStage(TaskContext context, ToLongFunction<Counter> counts) {
        TaskMetrics metrics = context.taskMetrics();
        long recordsSoFar = metrics.inputMetrics().recordsRead();
        metrics.inputMetrics().incRecordsRead(counts.applyAsLong(Counter.ROWS_READ) - recordsSoFar);
        metrics.inputMetrics().setBytesRead(counts.applyAsLong(Counter.BYTES_READ));
        showOutputInStage(context, counts);
    }

    /** Sets only the output, for a task whose input is Spark's to count. */
    public static void showOutputInStage(TaskContext context, ToLongFunction<Counter> counts) {
        TaskMetrics metrics = context.taskMetrics();
        metrics.outputMetrics().setRecordsWritten(counts.applyAsLong(Counter.ROWS_WRITTEN));
        metrics.outputMetrics().setBytesWritten(counts.applyAsLong(Counter.BYTES_WRITTEN));
    }

    /** The metrics of a scan, as the SQL pages show them. */
    public static CustomMetric[] ofScan() {
        return Stream.of(Counter.values())
                .map(counter -> new Sum(nameInScan(counter), words(counter)))
                .toArray(CustomMetric[]::new);
    }

    /** One task's values of {@link #ofScan}. */
    public static CustomTaskMetric[] valuesInScan(ToLongFunction<Counter> counts) {
        return Stream.of(Counter.values())
                .map(counter -> new Value(nameInScan(counter), counts.applyAsLong(counter)))
                .toArray(CustomTaskMetric[]::new);
    }

    /** Such as {@code rows read}. */
    public static String words(Counter counter) {
        return counter.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static String nameInScan(Counter counter) {
        return counter == Counter.ROWS_READ ? SCAN_ROWS : words(counter);
    }

    private record Value(String name, long value) implements CustomTaskMetric {}

    /** A metric that adds up its tasks' values. */
    public static final class Sum extends CustomSumMetric {
        private final String name;
        private final String description;

        /** For Spark's UI, which makes one by reflection only to add values up. */
        public Sum() {
            this("", "");
        }

        Sum(String name, String description) {
            this.name = name;
            this.description = description;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public String description() {
            return description;
        }
    }
}
