package dev.tidewater.campaign;

import dev.tidewater.endtoend.EngineJvm;
import dev.tidewater.local.JavaProcess;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** One JVM that runs the pipeline, and what it has said so far. */
final class Run {
    final EngineJvm engine;
    final Path scratch;
    final Path log;
    final JavaProcess process;

    private final AtomicInteger failedWrites = new AtomicInteger();
    private volatile boolean starting;
    private volatile long committed;
    private volatile String ending;

    Run(EngineJvm engine, JavaProcess.Command command, Path scratch) {
        this.engine = engine;
        this.scratch = scratch;
        log = Path.of(scratch + "-" + engine + ".log");
        process = command.start(log, this::hear);
    }

    /** Whether the JVM is up, and has handed the pipeline to its engine. */
    boolean isStarting() {
        return starting;
    }

    /** How many messages lay before the position at this run's last commit, or 0 before its first. */
    long committed() {
        return committed;
    }

    /** How many lines have told of a write that the limit on file sizes refused. */
    int failedWrites() {
        return failedWrites.get();
    }

    /** Waits for the end, and returns its reason. */
    String ending() {
        int exitCode = process.await(Supervisor.DEADLINE);
        return ending == null ? "exit code " + exitCode + ", and no error of the pipeline's" : ending;
    }

    private void hear(String line) {
        if (line.startsWith(CampaignStream.COMMITTED)) {
            committed = Long.parseLong(line.substring(CampaignStream.COMMITTED.length()));
        } else if (line.startsWith(CampaignStream.ENDED)) {
            ending = line.substring(CampaignStream.ENDED.length());
        } else if (line.equals(CampaignStream.STARTING)) {
            starting = true;
        } else if (line.contains("File too large") || line.contains("SQLITE_IOERR")) {
            failedWrites.incrementAndGet();
        }
    }
}
