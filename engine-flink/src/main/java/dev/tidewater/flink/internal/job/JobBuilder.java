package dev.tidewater.flink.internal.job;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.engine.Submission;
import java.util.function.Function;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** Builds a job beside the user's environment, with a copy of its settings, and submits it through that environment. */
public final class JobBuilder {
    /** The id of the last operator, at which the client's requests are aimed. */
    static final String REPORT_UID = "tidewater-report";

    private final StreamExecutionEnvironment users;
    private final Configuration settings;

    public JobBuilder(StreamExecutionEnvironment users, ReadableConfig usersSettings) {
        this.users = users;
        settings = Configuration.fromMap(usersSettings.toMap());
        // They are the submitting environment's to call.
        settings.removeConfig(DeploymentOptions.JOB_LISTENERS);
    }

    public Configuration settings() {
        return settings;
    }

    /** Without checkpoints Flink restarts nothing, so the loss of one TaskManager would end the job. */
    public void restartByDefault(int attempts) {
        if (!settings.contains(RestartStrategyOptions.RESTART_STRATEGY)) {
            settings.set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
            if (!settings.contains(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS)) {
                settings.set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, attempts);
            }
        }
    }

    /** Gives an operator the parallelism of its input, so that Flink runs both on one thread. */
    public static <T> SingleOutputStreamOperator<T> chain(DataStream<?> input, SingleOutputStreamOperator<T> next) {
        Transformation<?> before = input.getTransformation();
        next.getTransformation().setParallelism(before.getParallelism(), before.isParallelismConfigured());
        return before.getMaxParallelism() > 0 ? next.setMaxParallelism(before.getMaxParallelism()) : next;
    }

    /** @param operators adds the job's operators, the last of which emits serialized {@link Report}s */
    public SubmittedJob submit(
            Submission run, JobKind kind, Function<StreamExecutionEnvironment, DataStream<byte[]>> operators) {
        StreamExecutionEnvironment own = new StreamExecutionEnvironment(settings, Bytes.userCode());
        DataStream<byte[]> reports = operators.apply(own);
        chain(reports, reports.transform("Report", Bytes.TYPE, new ReportOperator.Factory(run.runId(), kind)))
                .uid(REPORT_UID);
        StreamGraph graph = own.getStreamGraph();
        String pipeline = run.pipeline().name();
        graph.setJobName(settings.getOptional(PipelineOptions.NAME).orElse(pipeline));
        try {
            return new SubmittedJob(users.executeAsync(graph), pipeline, kind, settings);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PipelineException("interrupted while submitting its Flink job", e);
        } catch (Exception e) {
            throw new PipelineException("Flink did not take its job: " + RunFailure.rootOf(e), e);
        }
    }
}
