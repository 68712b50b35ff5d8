package dev.tidewater.spark.internal;

import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Waits for plain Spark jobs. */
public final class SparkJobs {
    private SparkJobs() {}

    /** Returns the job's result, or cancels the job and returns none once it is no longer wanted. */
    public static <T> Optional<T> await(Future<T> job, BooleanSupplier unwanted) {
        try {
            while (!unwanted.getAsBoolean()) {
                try {
                    return Optional.of(job.get(Queries.POLL_MILLIS, TimeUnit.MILLISECONDS));
                } catch (TimeoutException stillRunning) {
                    // Time to ask again.
                }
            }
            return Optional.empty();
        } catch (ExecutionException e) {
            throw SparkFaults.unwrap(e);
        } catch (InterruptedException e) {
            throw SparkFaults.interrupted(e);
        } finally {
            if (!job.isDone()) {
                job.cancel(true);
            }
        }
    }
}
