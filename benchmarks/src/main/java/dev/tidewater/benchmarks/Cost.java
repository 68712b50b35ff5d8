package dev.tidewater.benchmarks;

import dev.tidewater.local.JavaProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a whole process cost, from launch to exit, by Linux's accounts. */
record Cost(double wallSeconds, double cpuSeconds, long peakResidentBytes) {
    private static final Duration TIMEOUT = Duration.ofHours(1);
    private static final Pattern PEAK_RESIDENT = Pattern.compile("VmHWM:\\s*(\\d+) kB");
    private static final double TICKS_PER_SECOND = 100;

    /** The place of {@code cutime} among the fields of {@code /proc/self/stat} after the name. {@code cstime} follows. */
    private static final int CHILD_USER_TICKS = 13;

    /** Runs a command, which must succeed. No other child of this JVM may end meanwhile. */
    static Cost of(JavaProcess.Command command, Path logFile) throws IOException {
        AtomicLong peak = new AtomicLong();
        long ticksBefore = endedChildrenTicks();
        long start = System.nanoTime();
        try (JavaProcess process = command.start(logFile)) {
            process.awaitUntil(
                    () -> {
                        peak.accumulateAndGet(peakResidentBytes(process.pid()), Math::max);
                        return !process.isAlive();
                    },
                    TIMEOUT);
            process.awaitSuccess(Duration.ZERO);
        }
        double wallSeconds = (System.nanoTime() - start) / 1e9;
        return new Cost(wallSeconds, (endedChildrenTicks() - ticksBefore) / TICKS_PER_SECOND, peak.get());
    }

    /** Has the system write out what is waiting, so that it does not do so during the next run. */
    static void flushDisks() throws IOException, InterruptedException {
        new ProcessBuilder("sync").inheritIO().start().waitFor();
    }

    private static long endedChildrenTicks() throws IOException {
        String stat = Files.readString(Path.of("/proc/self/stat"));
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return Long.parseLong(fields[CHILD_USER_TICKS]) + Long.parseLong(fields[CHILD_USER_TICKS + 1]);
    }

    /** The kernel's high-water mark, or 0 once the process has ended. */
    private static long peakResidentBytes(long pid) {
        try {
            Matcher peak = PEAK_RESIDENT.matcher(Files.readString(Path.of("/proc/" + pid + "/status")));
            return peak.find() ? Long.parseLong(peak.group(1)) * 1024 : 0;
        } catch (IOException ended) {
            return 0;
        }
    }
}
