package dev.tidewater.spark.internal;

import dev.tidewater.PipelineException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;

/** Starts and ends Structured Streaming queries. */
public final class Queries {
    /** How long a job may take to notice that it should end. */
    public static final long POLL_MILLIS = 50;

    private Queries() {}

    /**
     * Starts a query under the pipeline's name. Spark refuses a name that is in use, as it is while a new run takes
     * over from an old one, so the newer one gets a number.
     */
    public static synchronized StreamingQuery start(
            SparkSession session, String pipeline, DataStreamWriter<Row> writer, Table sink) {
        Set<String> taken = Arrays.stream(session.streams().active())
                .map(StreamingQuery::name)
                .collect(Collectors.toSet());
        String name = pipeline;
        for (int number = 2; taken.contains(name); number++) {
            name = pipeline + " (" + number + ")";
        }
        try (TableHandle handle = new TableHandle(sink)) {
            return writer.queryName(name)
                    .format(TableHandle.FORMAT)
                    .options(handle.options())
                    .start();
        } catch (TimeoutException e) {
            throw new PipelineException("an earlier query on the same checkpoint did not stop.", e);
        }
    }

    /** Runs a step on a query's thread. Spark stops a query by an interrupt, and must recognise what that causes. */
    public static <T> T stoppable(Supplier<T> step) {
        try {
            return step.get();
        } catch (PipelineException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw new UncheckedIOException(new InterruptedIOException(e.getMessage()));
            }
            throw e;
        }
    }

    /** Waits until the query ends by itself or is stopped through Spark, or stops it when the condition holds. */
    public static void runUntil(StreamingQuery query, BooleanSupplier shouldStop) {
        try {
            while (!query.awaitTermination(POLL_MILLIS)) {
                if (shouldStop.getAsBoolean()) {
                    query.stop();
                    return;
                }
            }
        } catch (StreamingQueryException | TimeoutException e) {
            throw SparkFaults.unwrap(e);
        }
    }
}
