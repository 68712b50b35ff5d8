package dev.tidewater.spark.internal;

import dev.tidewater.PipelineException;
import java.util.concurrent.ExecutionException;
import org.apache.spark.SparkException;
import org.apache.spark.sql.streaming.StreamingQueryException;

/** Finds what went wrong, under the exceptions in which Spark wraps it. */
public final class SparkFaults {
    private SparkFaults() {}

    public static RuntimeException unwrap(Throwable failure) {
        Throwable cause = failure;
        while (isWrapper(cause) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        return cause instanceof RuntimeException fault ? fault : new PipelineException(cause.toString(), failure);
    }

    public static PipelineException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new PipelineException("interrupted while waiting for Spark", cause);
    }

    private static boolean isWrapper(Throwable failure) {
        return failure instanceof SparkException
                || failure instanceof StreamingQueryException
                || failure instanceof ExecutionException;
    }
}
