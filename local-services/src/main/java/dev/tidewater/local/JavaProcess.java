package dev.tidewater.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.local.internal.Tether;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A main class running in a child JVM, which ends when this JVM does, even after {@code kill -9}.
 *
 * <pre>{@code
 * try (JavaProcess job = JavaProcess.of(Job.class).arguments("clicks").start(directory.resolve("job.log"))) {
 *     job.awaitUntil(() -> Files.exists(firstCommit), Duration.ofMinutes(1));
 *     job.kill();
 * }
 * }</pre>
 */
public final class JavaProcess implements AutoCloseable {
    /** JVM flags that trade peak speed for a quick start. */
    public static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private static final int POLL_MILLIS = 20;
    private static final int QUOTED_LOG_CHARS = 8_000;

    private final String mainClass;
    private final Process process;
    private final Path logFile;
    private final CompletableFuture<Void> logged;

    private JavaProcess(String mainClass, Process process, Path logFile, CompletableFuture<Void> logged) {
        this.logged = logged;
        this.mainClass = mainClass;
        this.process = process;
        this.logFile = logFile;
    }

    /** Describes a run of {@code mainClass} on this JVM's class path. */
    public static Command of(Class<?> mainClass) {
        return of(mainClass.getName(), System.getProperty("java.class.path"));
    }

    /** Describes a run of {@code mainClass} on a class path written as for {@code java -cp}. */
    public static Command of(String mainClass, String classPath) {
        return new Command(mainClass, classPath, List.of(), List.of(), Map.of());
    }

    /** The operating system's id of the process. */
    public long pid() {
        return process.pid();
    }

    /** Whether the process has yet to end. A paused process is alive. */
    public boolean isAlive() {
        return process.isAlive();
    }

    /** All that the log file holds so far. */
    public String log() {
        try {
            return new String(Files.readAllBytes(logFile), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Waits for the process to end, and returns its exit code.
     *
     * @throws IllegalStateException quoting the log, if it still runs after {@code timeout}
     */
    public int await(Duration timeout) {
        if (!endsWithin(timeout.toMillis())) {
            throw failure("still runs after " + timeout);
        }
        logged.join();
        return process.exitValue();
    }

    /**
     * Waits for the process to end with exit code 0.
     *
     * @throws IllegalStateException quoting the log, if it fails or still runs after {@code timeout}
     */
    public void awaitSuccess(Duration timeout) {
        int exitCode = await(timeout);
        if (exitCode != 0) {
            throw failure("ended with exit code " + exitCode);
        }
    }

    /**
     * Waits for something that the process is expected to bring about.
     *
     * @throws IllegalStateException quoting the log, if the process ends or {@code timeout} passes first
     */
    public void awaitUntil(BooleanSupplier condition, Duration timeout) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > timeout.toNanos()) {
                throw failure("did not reach the awaited state within " + timeout);
            }
            if (endsWithin(POLL_MILLIS) && !condition.getAsBoolean()) {
                throw failure("ended early, with exit code " + process.exitValue());
            }
        }
    }

    /** Freezes the process with SIGSTOP. Resume or close it: while frozen, it cannot notice that this JVM ended. */
    public void pause() {
        signal("STOP");
    }

    /** Lets a paused process go on, with SIGCONT. */
    public void resume() {
        signal("CONT");
    }

    /** Makes the JVM print the stack of each thread to its log. */
    public void dumpThreads() {
        signal("QUIT");
    }

    /** Makes every write beyond this offset of any file fail, as on a full disk. Needs Linux's {@code prlimit}. */
    public void limitFileSize(long bytes) {
        setFileSizeLimit(Long.toString(bytes));
    }

    /** Undoes {@link #limitFileSize}. */
    public void liftFileSizeLimit() {
        setFileSizeLimit("unlimited");
    }

    /** Sends SIGTERM, so that shutdown hooks run, and kills the process if it outlasts {@code grace}. */
    public void terminate(Duration grace) {
        process.destroy();
        if (!endsWithin(grace.toMillis())) {
            kill();
        }
    }

    /** Ends the process as {@code kill -9} does, and waits until it is gone. Does nothing if it has ended. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** The same as {@link #kill()}. */
    @Override
    public void close() {
        kill();
    }

    private boolean endsWithin(long millis) {
        try {
            return process.waitFor(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for " + mainClass, e);
        }
    }

    private void signal(String name) {
        // The shell's own kill is there on systems that have no kill program.
        control("SIG" + name, "sh", "-c", "kill -s " + name + " " + pid());
    }

    private void setFileSizeLimit(String limit) {
        control("a limit", "prlimit", "--pid", Long.toString(pid()), "--fsize=" + limit + ":");
    }

    private void control(String what, String... command) {
        // The id of a process that has ended may be another's by now.
        if (!isAlive()) {
            throw failure("ended with " + process.exitValue() + ", and cannot take " + what);
        }
        if (launch(new ProcessBuilder(command)).onExit().join().exitValue() != 0) {
            throw failure("did not take " + what);
        }
    }

    private IllegalStateException failure(String what) {
        String log = log();
        String end = log.substring(Math.max(0, log.length() - QUOTED_LOG_CHARS));
        return new IllegalStateException("%s %s. Its log, %s, ends:%n%s".formatted(mainClass, what, logFile, end));
    }

    private static Process launch(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What to run. Immutable, so one command can start many processes. */
    public static final class Command {
        private final String mainClass;
        private final String classPath;
        private final List<String> flags;
        private final List<String> arguments;
        private final Map<String, String> environment;

        private Command(
                String mainClass,
                String classPath,
                List<String> flags,
                List<String> arguments,
                Map<String, String> environment) {
            this.mainClass = mainClass;
            this.classPath = classPath;
            this.flags = flags;
            this.arguments = arguments;
            this.environment = environment;
        }

        /** Adds JVM flags. */
        public Command flags(String... more) {
            return flags(List.of(more));
        }

        /** Adds JVM flags. */
        public Command flags(List<String> more) {
            return new Command(mainClass, classPath, concat(flags, more), arguments, environment);
        }

        /** Adds arguments for the main method. */
        public Command arguments(String... more) {
            return arguments(List.of(more));
        }

        /** Adds arguments for the main method. */
        public Command arguments(List<String> more) {
            return new Command(mainClass, classPath, flags, concat(arguments, more), environment);
        }

        /** Sets an environment variable, besides those of this JVM. */
        public Command environment(String name, String value) {
            Map<String, String> more = new HashMap<>(environment);
            more.put(name, value);
            return new Command(mainClass, classPath, flags, arguments, Map.copyOf(more));
        }

        /** Starts the process on this JVM's Java, appending its standard output and error to {@code logFile}. */
        public JavaProcess start(Path logFile) {
            Process process = launch(builder().redirectOutput(Redirect.appendTo(logFile.toFile())));
            return new JavaProcess(mainClass, process, logFile, CompletableFuture.completedFuture(null));
        }

        /**
         * The same, and tells a listener of each line. This JVM writes the log, so it goes on while the process
         * {@linkplain JavaProcess#limitFileSize cannot write files}. The listener has heard all when {@link
         * JavaProcess#await} returns.
         */
        public JavaProcess start(Path logFile, Consumer<String> listener) {
            try {
                Writer log = Files.newBufferedWriter(logFile, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                Process process = launch(builder());
                CompletableFuture<Void> logged = CompletableFuture.runAsync(
                        () -> copy(process.inputReader(UTF_8), log, listener), body -> new Thread(body).start());
                return new JavaProcess(mainClass, process, logFile, logged);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private static void copy(BufferedReader output, Writer log, Consumer<String> listener) {
            try (output;
                    log) {
                for (String line = output.readLine(); line != null; line = output.readLine()) {
                    log.append(line).append('\n').flush();
                    listener.accept(line);
                }
            } catch (IOException killed) {
                // Killing a process closes its streams.
            }
        }

        private ProcessBuilder builder() {
            List<String> line = new ArrayList<>();
            line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
            line.addAll(flags);
            line.addAll(List.of("-cp", classPath + File.pathSeparator + tetherLocation(), Tether.class.getName()));
            line.addAll(List.of(Long.toString(ProcessHandle.current().pid()), mainClass));
            line.addAll(arguments);
            ProcessBuilder builder = new ProcessBuilder(line).redirectErrorStream(true);
            builder.environment().putAll(environment);
            return builder;
        }

        private static Path tetherLocation() {
            try {
                return Path.of(Tether.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI());
            } catch (URISyntaxException e) {
                throw new IllegalStateException(e);
            }
        }

        private static List<String> concat(List<String> first, List<String> second) {
            return Stream.concat(first.stream(), second.stream()).toList();
        }
    }
}
