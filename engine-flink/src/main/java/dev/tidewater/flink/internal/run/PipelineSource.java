package dev.tidewater.flink.internal.run;

import dev.tidewater.Pipeline;
import dev.tidewater.flink.internal.job.Bytes;
import dev.tidewater.flink.internal.job.JavaSerializer;
import dev.tidewater.flink.internal.job.JobBuilder;
import dev.tidewater.flink.internal.job.JobKind;
import dev.tidewater.flink.internal.job.SubmittedJob;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.Submission;
import java.io.Serializable;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A whole pipeline as one Flink source. Each subtask reads, transforms and writes; the enumerator claims and commits.
 * Flink is given no split and no position, so a checkpoint or savepoint of any age holds nothing that could disagree
 * with the sink.
 */
public final class PipelineSource implements Source<byte[], PipelineSource.NoSplit, String> {
    private static final long serialVersionUID = 1L;

    private final Submission run;

    private PipelineSource(Submission run) {
        this.run = run;
    }

    /** Checks the pipeline here, and leaves the claim to the job: a job that never starts takes nothing over. */
    public static SubmittedJob submit(StreamExecutionEnvironment users, Pipeline pipeline, boolean whatIsThereNow) {
        Submission run;
        try (Coordinator coordinator = Coordinator.submit(pipeline, whatIsThereNow)) {
            run = coordinator.submission();
        }
        JobBuilder job = new JobBuilder(users, users.getConfiguration());
        // All subtasks take part in every commit, which batch scheduling does not promise.
        job.settings().set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING);
        job.restartByDefault(Integer.MAX_VALUE);
        return job.submit(
                run,
                whatIsThereNow ? JobKind.RUN : JobKind.STREAM,
                own -> own.fromSource(
                                new PipelineSource(run), WatermarkStrategy.noWatermarks(), pipeline.name(), Bytes.TYPE)
                        .uid("tidewater-tasks")
                        .setDescription(pipeline.toString()));
    }

    @Override
    public Boundedness getBoundedness() {
        return run.ends() == null ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED;
    }

    @Override
    public SourceReader<byte[], NoSplit> createReader(SourceReaderContext context) {
        return new TaskReader(run.pipeline().flow(), context);
    }

    @Override
    public SplitEnumerator<NoSplit, String> createEnumerator(SplitEnumeratorContext<NoSplit> context) {
        return new RunEnumerator(run, context);
    }

    @Override
    public SplitEnumerator<NoSplit, String> restoreEnumerator(SplitEnumeratorContext<NoSplit> context, String empty) {
        return createEnumerator(context);
    }

    @Override
    public SimpleVersionedSerializer<NoSplit> getSplitSerializer() {
        return new JavaSerializer<>(NoSplit.class);
    }

    @Override
    public SimpleVersionedSerializer<String> getEnumeratorCheckpointSerializer() {
        return new JavaSerializer<>(String.class);
    }

    /** There is never an instance. */
    public interface NoSplit extends SourceSplit, Serializable {}
}
