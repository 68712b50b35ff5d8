package dev.tidewater.clusters;

import dev.tidewater.local.Directories;
import dev.tidewater.local.LocalKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;

/** Streams on a cluster while a producer runs, kills a worker, and checks that every message arrived once. */
final class KillScenario {
    private KillScenario() {}

    /** @param clusterIn starts a cluster that keeps its files in the given directory, which stays after a failure */
    static void run(Function<Path, Cluster> clusterIn) throws IOException {
        Path directory = Files.createTempDirectory("tidewater-cluster-");
        say("Starting Kafka and the cluster. Logs are in %s", directory);
        try (LocalKafka kafka = LocalKafka.start();
                Cluster cluster = clusterIn.apply(directory)) {
            run(kafka, cluster, new MainJob(kafka.bootstrapServers(), directory));
        }
        Directories.delete(directory);
    }

    private static void run(LocalKafka kafka, Cluster cluster, MainJob job) throws IOException {
        try (TableCheck table = new TableCheck(job);
                Clicks clicks = new Clicks(kafka);
                Program client = cluster.submit(job.arguments())) {
            client.awaitUntil("the first commit", () -> table.rows() > 0);
            long first = table.rows();
            client.awaitUntil("the second commit", () -> table.rows() > first);

            cluster.killWorker();
            long sentAtKill = clicks.sent();
            say("Killed a worker, with %,d messages sent and %,d in the table.", sentAtKill, table.rows());
            client.awaitUntil("the job has recovered", () -> table.rows() > sentAtKill);

            clicks.close();
            client.awaitUntil("every message is committed", () -> table.rows() >= clicks.sent());
            Files.createFile(job.stopFile());
            client.awaitSuccess();

            table.requireExactlyOnce(clicks.sent());
            if (!client.log().contains(MainJob.summary(clicks.sent()))) {
                throw new IllegalStateException("The job's own count is not " + clicks.sent() + ". See " + job);
            }
            say("Each of %,d (partition, offset) pairs is in the table exactly once.", clicks.sent());
        }
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static void say(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
