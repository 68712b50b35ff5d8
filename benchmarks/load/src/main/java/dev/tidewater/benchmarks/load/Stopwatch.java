package dev.tidewater.benchmarks.load;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** Times the calling thread, by the clock and by its own CPU, which other work on the machine disturbs less. */
final class Stopwatch {
    private final long wallStart = System.nanoTime();
    private final long queuedStart = queuedNanos();
    private final long cpuStart = cpuNanos();

    /** Without the time in which the thread could have run, and every core was taken. */
    double wallMillis() {
        long queued = queuedNanos() - queuedStart;
        return (System.nanoTime() - wallStart - queued) / 1e6;
    }

    double cpuMillis() {
        return (cpuNanos() - cpuStart) / 1e6;
    }

    private static long queuedNanos() {
        try {
            return Long.parseLong(
                    Files.readString(Path.of("/proc/thread-self/schedstat")).split(" ", -1)[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long cpuNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }
}
