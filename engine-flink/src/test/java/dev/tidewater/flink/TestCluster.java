package dev.tidewater.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.ClientUtils;
import org.apache.flink.client.deployment.executors.PipelineExecutorUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.core.execution.PipelineExecutorServiceLoader;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** A Flink cluster in this JVM, on loopback, to which environments submit as they would to a real one. */
final class TestCluster implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int SLOTS_PER_TASK_MANAGER = 4;
    private static TestCluster shared;

    final MiniCluster flink;

    TestCluster(int taskManagers, int slots, Map<String, String> settings) throws Exception {
        Configuration configuration = Configuration.fromMap(settings)
                .set(RestOptions.ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_PORT, "0")
                .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.HOST, LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, LOOPBACK);
        configuration.setString("metrics.reporter.test.factory.class", RecordingReporter.class.getName());
        flink = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(configuration)
                .setCommonBindAddress(LOOPBACK)
                .setNumTaskManagers(taskManagers)
                .setNumSlotsPerTaskManager(slots)
                .build());
        flink.start();
    }

    /** The cluster of all tests that leave it whole. It ends with the JVM. */
    static synchronized TestCluster shared() {
        if (shared == null) {
            try {
                shared = new TestCluster(2, SLOTS_PER_TASK_MANAGER, Map.of());
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }
        return shared;
    }

    /** An environment with two subtasks and quick restarts, unless the settings say otherwise. */
    StreamExecutionEnvironment environment(Map<String, String> settings) {
        Configuration configuration = new Configuration()
                .set(CoreOptions.DEFAULT_PARALLELISM, 2)
                .set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_INITIAL_BACKOFF, Duration.ofMillis(50))
                .set(DeploymentOptions.TARGET, "test")
                .set(DeploymentOptions.ATTACHED, true);
        settings.forEach(configuration::setString);
        return new StreamExecutionEnvironment(new Submitter(), configuration, null);
    }

    JobID runningJob() throws Exception {
        List<JobID> running = flink.listJobs().get().stream()
                .filter(job -> !job.getJobState().isGloballyTerminalState())
                .map(JobStatusMessage::getJobId)
                .toList();
        assertThat(running).hasSize(1);
        return running.get(0);
    }

    @Override
    public void close() throws Exception {
        flink.close();
    }

    private final class Submitter implements PipelineExecutorServiceLoader, PipelineExecutorFactory {
        @Override
        public PipelineExecutorFactory getExecutorFactory(Configuration configuration) {
            return this;
        }

        @Override
        public Stream<String> getExecutorNames() {
            return Stream.of(getName());
        }

        @Override
        public String getName() {
            return "test";
        }

        @Override
        public boolean isCompatibleWith(Configuration configuration) {
            return true;
        }

        @Override
        public PipelineExecutor getExecutor(Configuration unused) {
            return (job, configuration, loader) -> {
                StreamGraph graph = PipelineExecutorUtils.getStreamGraph(job, configuration);
                graph.serializeUserDefinedInstances();
                JobID id = flink.submitJob(graph).get().getJobID();
                ClientUtils.waitUntilJobInitializationFinished(
                        () -> flink.getJobStatus(id).get(),
                        () -> flink.requestJobResult(id).get(),
                        loader);
                return CompletableFuture.completedFuture(new MiniClusterJobClient(
                        id, flink, loader, MiniClusterJobClient.JobFinalizationBehavior.NOTHING));
            };
        }
    }
}
