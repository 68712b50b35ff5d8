package dev.tidewater.spark.internal.run;

import dev.tidewater.spark.internal.Cluster;
import dev.tidewater.spark.internal.Packed;
import dev.tidewater.spark.internal.Queries;
import dev.tidewater.spark.internal.SparkFaults;
import dev.tidewater.spi.engine.ThreadedJob;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;

/** A run with an end: a plain Spark job for each round. It leaves Spark SQL unloaded, which saves seconds. */
final class BatchRun implements ThreadedJob.Run {
    private final JavaSparkContext spark;
    private final Rounds rounds;

    BatchRun(Cluster cluster, Rounds rounds) {
        spark = JavaSparkContext.fromSparkContext(cluster.session().sparkContext());
        this.rounds = rounds;
    }

    @Override
    public void runToEnd() {
        try (rounds) {
            while (!rounds.isOver()) {
                rounds.next().ifPresent(this::run);
            }
        }
    }

    @Override
    public void stop() {
        rounds.stop();
    }

    private void run(Round round) {
        // Both hold for this thread alone.
        spark.setCallSite(rounds.pipeline().name());
        spark.setJobDescription(rounds.pipeline().name() + ", round " + round.number());
        Future<List<byte[]>> outcomes = spark.parallelize(
                        round.shares(), round.shares().size())
                .map(new ReadShare(round.reader()))
                .collectAsync();
        try {
            while (!rounds.isOver()) {
                try {
                    rounds.finish(outcomes.get(Queries.POLL_MILLIS, TimeUnit.MILLISECONDS));
                    return;
                } catch (TimeoutException stillRunning) {
                    // Time to see whether the job has been closed.
                }
            }
        } catch (ExecutionException e) {
            throw SparkFaults.unwrap(e);
        } catch (InterruptedException e) {
            throw SparkFaults.interrupted(e);
        } finally {
            if (!outcomes.isDone()) {
                outcomes.cancel(true);
            }
        }
    }

    private record ReadShare(ShareReader reader) implements Function<byte[], byte[]> {
        @Override
        public byte[] call(byte[] share) {
            return Packed.pack(reader.read(share));
        }
    }
}
