package dev.tidewater.clusters;

import dev.tidewater.local.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A standalone Flink session cluster, started and used through the scripts of its distribution. */
public final class FlinkCluster implements Cluster {
    private static final int TASK_MANAGERS = 2;
    // Either TaskManager can hold the whole job, and each is given half of it while both live.
    private static final String SETTINGS = """
            jobmanager.rpc.address: 127.0.0.1
            jobmanager.rpc.port: %d
            jobmanager.bind-host: 127.0.0.1
            jobmanager.memory.process.size: 1200m
            taskmanager.host: 127.0.0.1
            taskmanager.bind-host: 127.0.0.1
            taskmanager.memory.process.size: 1400m
            taskmanager.numberOfTaskSlots: 2
            taskmanager.load-balance.mode: SLOTS
            parallelism.default: 2
            rest.address: 127.0.0.1
            rest.bind-address: 127.0.0.1
            rest.port: %d
            heartbeat.interval: 2 s
            io.tmp.dirs: %s
            env.java.opts.all: --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED
            """;
    private static final String LOGGING = """
            rootLogger.level = INFO
            rootLogger.appenderRef.console.ref = console
            appender.console.name = console
            appender.console.type = CONSOLE
            appender.console.layout.type = PatternLayout
            appender.console.layout.pattern = %d %-5p %c{1} - %m%n
            """;

    private final Path home;
    private final Path jar;
    private final Path directory;
    private final List<Program> taskManagers = new ArrayList<>();
    private final Program jobManager;

    private FlinkCluster(Path home, Path jar, Path directory) {
        this.home = home;
        this.jar = jar;
        this.directory = directory;
        try {
            Files.writeString(
                    directory.resolve("config.yaml"),
                    SETTINGS.formatted(Loopback.freePort(), Loopback.freePort(), directory));
            Files.writeString(directory.resolve("log4j-console.properties"), LOGGING);
            Files.writeString(directory.resolve("log4j-cli.properties"), LOGGING);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        jobManager = start("jobmanager", "jobmanager.sh", List.of("start-foreground"));
        for (int i = 0; i < TASK_MANAGERS; i++) {
            taskManagers.add(start("taskmanager-" + i, "taskmanager.sh", List.of("start-foreground")));
        }
        for (Program taskManager : taskManagers) {
            taskManager.awaitUntil(
                    "it has joined the cluster",
                    () -> taskManager.log().contains("Successful registration at resource manager"));
        }
    }

    /** Takes the directory of the distribution and the job's jar. */
    public static void main(String[] args) throws IOException {
        KillScenario.run(directory -> new FlinkCluster(Path.of(args[0]), Path.of(args[1]), directory));
    }

    @Override
    public Program submit(List<String> arguments) {
        List<String> run =
                new ArrayList<>(List.of("run", "-c", "dev.tidewater.clusters.flink.FlinkMain", jar.toString()));
        run.addAll(arguments);
        return start("flink-run", "flink", run);
    }

    @Override
    public void killWorker() {
        taskManagers.stream()
                .filter(taskManager -> taskManager.log().contains("switched from INITIALIZING to RUNNING"))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No TaskManager has a task"))
                .close();
    }

    @Override
    public void close() {
        taskManagers.forEach(Program::close);
        jobManager.close();
    }

    private Program start(String name, String script, List<String> arguments) {
        List<String> command = new ArrayList<>(
                List.of("bash", home.resolve("bin").resolve(script).toString()));
        command.addAll(arguments);
        String here = directory.toString();
        return new Program(
                directory.resolve(name + ".log"),
                Map.of("FLINK_CONF_DIR", here, "FLINK_LOG_DIR", here, "FLINK_PID_DIR", here),
                command);
    }
}
