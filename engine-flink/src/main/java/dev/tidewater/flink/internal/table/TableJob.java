package dev.tidewater.flink.internal.table;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.flink.internal.job.Bytes;
import dev.tidewater.flink.internal.job.JobBuilder;
import dev.tidewater.flink.internal.job.JobKind;
import dev.tidewater.flink.internal.job.SubmittedJob;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.Submission;
import dev.tidewater.spi.engine.TaskSpec;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.WithBoundedness;
import org.apache.flink.table.data.RowData;

/** Ends a table's query in writers, chained to it, and one committer. */
public final class TableJob {
    // A query that cannot be computed fails every time, and Flink cannot tell that from a lost TaskManager.
    private static final int RESTARTS_OF_A_BOUNDED_QUERY = 3;

    private TableJob() {}

    public static SubmittedJob submit(
            StreamExecutionEnvironment users, Pipeline pipeline, TableRows table, boolean whatIsThereNow) {
        pipeline.flow().schema();
        DataStream<RowData> rows = table.plan();
        boolean bounded = isBounded(rows.getTransformation());
        JobBuilder job = new JobBuilder(users, rows.getExecutionEnvironment().getConfiguration());
        if (bounded) {
            configureBounded(job, table);
        } else {
            configureUnbounded(job, table, whatIsThereNow);
        }
        Submission run;
        TaskSpec tasks;
        // Writers start before the committer does, and need the destination.
        try (Coordinator coordinator = Coordinator.submit(pipeline, bounded)) {
            run = coordinator.submission();
            tasks = coordinator.claim().tasks();
        }
        return job.submit(run, bounded ? JobKind.BOUNDED_TABLE : JobKind.UNBOUNDED_TABLE, own -> {
            DataStream<RowData> input = new DataStream<>(own, rows.getTransformation());
            return JobBuilder.chain(input, input.transform("Write", Bytes.TYPE, new RowWriter(tasks, table.type())))
                    .uid("tidewater-writers")
                    .setDescription(pipeline.toString())
                    .transform("Commit", Bytes.TYPE, new DeliveryCommitter(run, bounded))
                    .uid("tidewater-committer")
                    .forceNonParallel();
        });
    }

    // A restart from a checkpoint would read only the rest of the table, and commit that as the whole.
    private static void configureBounded(JobBuilder job, TableRows table) {
        if (job.settings().contains(StateRecoveryOptions.SAVEPOINT_PATH)) {
            throw new PipelineException(
                    table + " is bounded and is committed whole, so it cannot resume from a savepoint.");
        }
        job.settings().removeConfig(CheckpointingOptions.CHECKPOINTING_INTERVAL);
        job.restartByDefault(RESTARTS_OF_A_BOUNDED_QUERY);
    }

    private static void configureUnbounded(JobBuilder job, TableRows table, boolean whatIsThereNow) {
        if (whatIsThereNow) {
            throw new PipelineException(
                    table + " is unbounded, so it has no end to run to. Use start in place of run.");
        }
        if (!new CheckpointConfig(job.settings()).isCheckpointingEnabled()) {
            throw new PipelineException(table + " is unbounded, so it is committed at Flink's checkpoints, and they"
                    + " are off. Set " + CheckpointingOptions.CHECKPOINTING_INTERVAL.key() + ".");
        }
        // The rows before a drain are committed by the checkpoint after it.
        job.settings().set(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH, true);
    }

    private static boolean isBounded(Transformation<?> rows) {
        return rows.getTransitivePredecessors().stream()
                .noneMatch(step ->
                        step instanceof WithBoundedness source && source.getBoundedness() != Boundedness.BOUNDED);
    }
}
