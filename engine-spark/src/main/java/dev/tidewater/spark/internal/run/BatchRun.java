package dev.tidewater.spark.internal.run;

import dev.tidewater.spark.internal.Cluster;
import dev.tidewater.spark.internal.Packed;
import dev.tidewater.spark.internal.SparkJobs;
import dev.tidewater.spi.engine.ThreadedJob;
import java.util.List;
import java.util.concurrent.Future;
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
        SparkJobs.await(outcomes, rounds::isOver).ifPresent(rounds::finish);
    }

    private record ReadShare(ShareReader reader) implements Function<byte[], byte[]> {
        @Override
        public byte[] call(byte[] share) {
            return Packed.pack(reader.read(share));
        }
    }
}
