package dev.tidewater.spark.internal.run;

import dev.tidewater.PipelineException;
import dev.tidewater.Sink;
import dev.tidewater.spark.internal.Cluster;
import dev.tidewater.spi.TransactionalSink;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.ThreadedJob;

/** Chooses the kind of Spark job. */
public final class Runs {
    private Runs() {}

    /** Claims the pipeline, and returns a batch job if its work has an end, or else a streaming query. */
    public static ThreadedJob.Run begin(Cluster cluster, Coordinator coordinator) {
        Sink sink = coordinator.submission().pipeline().sink();
        if (sink instanceof TransactionalSink
                && cluster.session().sparkContext().conf().getBoolean("spark.speculation", false)) {
            throw new PipelineException("tasks commit to " + sink
                    + " themselves, so two tries of one task would fence each other. Turn spark.speculation off.");
        }
        Claim claim = coordinator.claim();
        Rounds rounds = new Rounds(cluster, coordinator, claim);
        try {
            return claim.bounded() ? new BatchRun(cluster, rounds) : new StreamRun(cluster, rounds);
        } catch (RuntimeException | Error e) {
            rounds.close();
            throw e;
        }
    }
}
