package dev.tidewater.clusters;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A command of an engine's distribution, with its output in a file. It ends with this JVM at the latest. */
final class Program implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofMinutes(5);
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final Path logFile;
    private final Process process;

    Program(Path logFile, Map<String, String> environment, List<String> command) {
        this.logFile = logFile;
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(logFile.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(environment);
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Waits for the condition, and fails if this program ends first. */
    void awaitUntil(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > DEADLINE.toNanos()) {
                throw new IllegalStateException("Gave up waiting until " + what + ". See " + logFile);
            }
            LockSupport.parkNanos(PAUSE.toNanos());
            if (!process.isAlive() && !condition.getAsBoolean()) {
                throw new IllegalStateException("A program ended before " + what + ". See " + logFile);
            }
        }
    }

    void awaitSuccess() {
        awaitUntil("it has ended", () -> !process.isAlive());
        if (process.exitValue() != 0) {
            throw new IllegalStateException("A program ended with code " + process.exitValue() + ". See " + logFile);
        }
    }

    String log() {
        try {
            return new String(Files.readAllBytes(logFile), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends SIGKILL to the process and to all that it started. */
    @Override
    public void close() {
        List<ProcessHandle> children = process.isAlive() ? process.descendants().toList() : List.of();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }
}
