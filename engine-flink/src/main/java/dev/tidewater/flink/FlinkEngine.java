package dev.tidewater.flink;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.flink.internal.job.JobWorkers;
import dev.tidewater.flink.internal.job.SubmittedJob;
import dev.tidewater.flink.internal.run.PipelineSource;
import dev.tidewater.flink.internal.table.TableJob;
import dev.tidewater.flink.internal.table.TableRows;
import dev.tidewater.spi.Workers;
import dev.tidewater.spi.engine.EngineRows;
import dev.tidewater.spi.engine.Failures;
import java.util.Objects;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Runs each pipeline as a Flink job of its own. The job needs no checkpoints, because the position lives in the
 * destination.
 *
 * <pre>{@code
 * FlinkEngine flink = FlinkEngine.on(StreamExecutionEnvironment.getExecutionEnvironment());
 * RunResult done = flink.run(clicks);                  // what is there now
 * try (Job job = flink.start(clicks)) { job.await(); } // until stopped
 * flink.startDetached(clicks);                         // the job outlives this program
 * }</pre>
 */
public final class FlinkEngine implements Engine {
    private static final String LOOPBACK = "127.0.0.1";

    private final StreamExecutionEnvironment environment;

    private FlinkEngine(StreamExecutionEnvironment environment) {
        this.environment = environment;
    }

    /**
     * An engine that submits to this environment's cluster, with its parallelism and other settings as they are when a
     * pipeline starts. The environment is not changed, and operators that were added to it do not run.
     */
    public static FlinkEngine on(StreamExecutionEnvironment environment) {
        return new FlinkEngine(Objects.requireNonNull(environment, "environment"));
    }

    /** An engine that gives each job a small cluster in this JVM, with a slot for each core, listening on loopback. */
    public static FlinkEngine local() {
        return on(StreamExecutionEnvironment.createLocalEnvironment(new Configuration()
                .set(RestOptions.ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.HOST, LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, LOOPBACK)));
    }

    @Override
    public Job startOnce(Pipeline pipeline) {
        return submit(pipeline, true).attach(pipeline);
    }

    @Override
    public Job start(Pipeline pipeline) {
        return submit(pipeline, false).attach(pipeline);
    }

    /**
     * Checks the pipeline and submits it as a stream, without waiting for the job or watching it: for {@code flink run
     * -d}, application mode and Flink's web submission.
     *
     * @throws dev.tidewater.PipelineException if the pipeline cannot start
     */
    public JobClient startDetached(Pipeline pipeline) {
        return submit(pipeline, false).client();
    }

    /** A Flink job for each batch of work, with the environment's parallelism. A pipeline uses its own subtasks. */
    @Override
    public Workers workers() {
        return new JobWorkers(environment);
    }

    private SubmittedJob submit(Pipeline pipeline, boolean whatIsThereNow) {
        try {
            EngineRows.refuseUnless(pipeline.flow().source(), TableRows.class::isInstance);
            return pipeline.flow().source() instanceof TableRows rows
                    ? TableJob.submit(environment, pipeline, rows, whatIsThereNow)
                    : PipelineSource.submit(environment, pipeline, whatIsThereNow);
        } catch (RuntimeException e) {
            throw Failures.cannotStart(pipeline.name(), e);
        }
    }
}
