package dev.tidewater.campaign;

import dev.tidewater.endtoend.EngineJvm;
import dev.tidewater.local.Directories;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.OperatingSystemMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Keeps one pipeline running: whenever it is waited for and has ended, the ending is judged and it is started again. */
final class Supervisor implements AutoCloseable {
    /** A pipeline that does not get on for this long hangs. */
    static final Duration DEADLINE = Duration.ofMinutes(2);

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(10);
    /** The endings that docs/guarantees.md gives for these faults. */
    private static final Map<String, Pattern> DOCUMENTED = Map.of(
            "taken over", Pattern.compile("was taken over by run"),
            "a server was down at the start", Pattern.compile("cannot start: .*\\(gave up after "));

    private final Services services;
    private final Launcher launcher;
    private final CampaignStream stream;
    private final Path directory;
    private final Tally tally;
    private final Consumer<String> findings;
    private final List<Run> runs = new ArrayList<>();

    Supervisor(
            Services services,
            Launcher launcher,
            CampaignStream stream,
            Path directory,
            Tally tally,
            Consumer<String> findings) {
        this.services = services;
        this.launcher = launcher;
        this.stream = stream;
        this.directory = directory;
        this.tally = tally;
        this.findings = findings;
    }

    /** The run that was started last. */
    Run current() {
        return runs.get(runs.size() - 1);
    }

    void start(EngineJvm engine) {
        try {
            Path scratch = Files.createDirectory(directory.resolve("run-" + runs.size()));
            runs.add(services.withBroker(() -> new Run(engine, launcher.command(engine, stream, scratch), scratch)));
            tally.note("JVMs started for " + engine);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void kill(Run run) {
        run.process.kill();
        Directories.delete(run.scratch);
    }

    /** Waits until the current run has committed this many messages, and at least one. */
    void awaitCommitted(long messages) {
        await("commit up to message " + messages, () -> current().committed() >= Math.max(1, messages));
        launcher.learnFrom(current().engine, current().scratch);
    }

    /** @throws IllegalStateException if the pipeline hangs */
    void await(String what, BooleanSupplier condition) {
        if (!happensWithin(DEADLINE, condition)) {
            runs.stream().filter(run -> run.process.isAlive()).forEach(run -> run.process.dumpThreads());
            LockSupport.parkNanos(Duration.ofSeconds(2).toNanos());
            throw new IllegalStateException("It hangs: it did not %s within %s. See the threads in %s"
                    .formatted(what, DEADLINE, current().log));
        }
    }

    /** The time for which the broker is down does not count, and on a crowded machine time passes more slowly. */
    boolean happensWithin(Duration limit, BooleanSupplier condition) {
        long left = limit.toNanos();
        while (left > 0) {
            long start = services.withBroker(System::nanoTime);
            if (!current().process.isAlive()) {
                judge(current());
                start(current().engine);
            } else if (condition.getAsBoolean()) {
                return true;
            }
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
            left -= (long) ((System.nanoTime() - start) / crowding());
        }
        return false;
    }

    private static double crowding() {
        OperatingSystemMXBean system = ManagementFactory.getOperatingSystemMXBean();
        return Math.max(1, system.getSystemLoadAverage() / Runtime.getRuntime().availableProcessors());
    }

    /** Counts the ending of a run that was not killed, or reports it if the docs do not foresee it. */
    void judge(Run run) {
        String ending = run.ending();
        Directories.delete(run.scratch);
        DOCUMENTED.entrySet().stream()
                .filter(known -> known.getValue().matcher(ending).find())
                .findAny()
                .ifPresentOrElse(
                        known -> tally.note("Documented endings: " + known.getKey()),
                        () -> findings.accept("An undocumented ending: " + ending + "\n  See " + run.log));
    }

    @Override
    public void close() {
        runs.forEach(this::kill);
    }
}
