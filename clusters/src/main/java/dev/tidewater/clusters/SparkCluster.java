package dev.tidewater.clusters;

import dev.tidewater.local.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A standalone Spark cluster, started and used through the scripts of its distribution. */
public final class SparkCluster implements Cluster {
    private static final int WORKERS = 2;
    private static final String LOOPBACK = "127.0.0.1";
    private static final Duration TASK_DEADLINE = Duration.ofMinutes(2);
    // A task lasts a fraction of a second.
    private static final Duration TASK_WATCH = Duration.ofMillis(5);

    private final Path home;
    private final Path jar;
    private final Path directory;
    private final String url;
    private final Program master;
    private final List<Program> workers = new ArrayList<>();

    private SparkCluster(Path home, Path jar, Path directory) {
        this.home = home;
        this.jar = jar;
        this.directory = directory;
        int port = Loopback.freePort();
        url = "spark://" + LOOPBACK + ":" + port;
        master = daemon("master", "master.Master", "--port", Integer.toString(port));
        master.awaitUntil("the master is up", () -> master.log().contains("New state: ALIVE"));
        for (int i = 0; i < WORKERS; i++) {
            String name = "worker-" + i;
            String work = directory.resolve(name).toString();
            workers.add(daemon(name, "worker.Worker", "--cores", "1", "--memory", "1g", "--work-dir", work, url));
        }
        for (Program worker : workers) {
            worker.awaitUntil("it has joined the cluster", () -> worker.log().contains("Successfully registered"));
        }
    }

    /** Takes the directory of the distribution and the job's jar. */
    public static void main(String[] args) throws IOException {
        KillScenario.run(directory -> new SparkCluster(Path.of(args[0]), Path.of(args[1]), directory));
    }

    @Override
    public Program submit(List<String> arguments) {
        List<String> submit = new ArrayList<>(List.of("--master", url, "--conf", "spark.driver.host=" + LOOPBACK));
        submit.addAll(List.of("--class", "dev.tidewater.clusters.spark.SparkMain", jar.toString()));
        submit.addAll(arguments);
        return start("spark-submit", "spark-submit", submit);
    }

    /** Kills the first worker and its executor, when that is in the middle of a task. */
    @Override
    public void killWorker() {
        long start = System.nanoTime();
        while (!isRunningATask(directory.resolve("worker-0"))) {
            if (System.nanoTime() - start > TASK_DEADLINE.toNanos()) {
                throw new IllegalStateException("The first worker was given no task. See " + directory);
            }
            LockSupport.parkNanos(TASK_WATCH.toNanos());
        }
        workers.get(0).close();
    }

    @Override
    public void close() {
        workers.forEach(Program::close);
        master.close();
    }

    private static boolean isRunningATask(Path workDirectory) {
        try (Stream<Path> logs = Files.find(workDirectory, 3, (file, attributes) -> file.endsWith("stderr"))) {
            for (Path file : logs.toList()) {
                String log = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
                if (log.lastIndexOf("Running task") > log.lastIndexOf("Finished task")) {
                    return true;
                }
            }
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Program daemon(String name, String mainClass, String... options) {
        List<String> arguments = new ArrayList<>(
                List.of("org.apache.spark.deploy." + mainClass, "--host", LOOPBACK, "--webui-port", "0"));
        arguments.addAll(List.of(options));
        return start(name, "spark-class", arguments);
    }

    private Program start(String name, String script, List<String> arguments) {
        List<String> command = new ArrayList<>(
                List.of("bash", home.resolve("bin").resolve(script).toString()));
        command.addAll(arguments);
        String here = directory.toString();
        // The web UIs take their address from SPARK_LOCAL_IP alone. The distribution's own settings are left out.
        return new Program(
                directory.resolve(name + ".log"),
                Map.of(
                        "SPARK_HOME",
                        home.toString(),
                        "SPARK_CONF_DIR",
                        here,
                        "SPARK_LOCAL_DIRS",
                        here,
                        "SPARK_LOCAL_IP",
                        LOOPBACK),
                command);
    }
}
