package dev.tidewater.cli.internal.commands;

import dev.tidewater.Job;
import dev.tidewater.JobStatus;
import dev.tidewater.spi.Durations;
import java.io.PrintStream;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** One line on a terminal, drawn again twice a second, on a thread of its own because a status may take a while. */
final class ProgressLine implements AutoCloseable {
    static final String ERASE = "\r\033[K";
    private static final int BAR_WIDTH = 20;
    private static final int WIDEST = 79;
    private static final long MILLIS_BETWEEN_DRAWS = 500;

    private final PrintStream terminal;
    private final CountDownLatch closed = new CountDownLatch(1);

    private ProgressLine(PrintStream terminal) {
        this.terminal = terminal;
    }

    static ProgressLine show(Job job, boolean bounded, PrintStream terminal) {
        ProgressLine line = new ProgressLine(terminal);
        Thread thread = new Thread(() -> line.follow(job, bounded), "tidewater-progress");
        thread.setDaemon(true);
        thread.start();
        return line;
    }

    private void follow(Job job, boolean bounded) {
        Estimate estimate = new Estimate();
        try {
            while (!closed.await(MILLIS_BETWEEN_DRAWS, TimeUnit.MILLISECONDS)) {
                JobStatus status = job.status();
                draw((bounded ? estimate.bar(status, System.nanoTime()) : "") + figures(status, bounded));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    static String figures(JobStatus status, boolean bounded) {
        if (status.health() == JobStatus.Health.STANDBY) {
            return "Standing by: another replica holds the lease";
        }
        return (status.health().isGood() ? "" : status.health() + "  ")
                + Reports.count(Math.round(status.rowsPerSecond())) + " rows/s  "
                + Reports.count(status.committed().rowsWritten()) + " committed"
                + (bounded ? "" : " " + words(status.sinceLastCommit()) + " ago  lag " + Reports.count(status.lag()))
                + (status.badRecords() > 0 ? "  " + Reports.count(status.badRecords()) + " bad" : "");
    }

    private synchronized void draw(String text) {
        if (closed.getCount() > 0) {
            // The cursor goes back, so that a line of the log overwrites this one.
            terminal.print(ERASE + text.substring(0, Math.min(text.length(), WIDEST)) + "\r");
            terminal.flush();
        }
    }

    @Override
    public synchronized void close() {
        draw("");
        closed.countDown();
    }

    private static String words(Duration duration) {
        return Durations.describe(duration.truncatedTo(ChronoUnit.SECONDS));
    }

    /** How much of the backlog that was first seen is left, and how fast that has been shrinking. */
    static final class Estimate {
        private long total;
        private long firstLeft = -1;
        private long firstNanos;

        String bar(JobStatus status, long nanos) {
            if (status.lag().isEmpty()) {
                return "";
            }
            long left = Math.max(0, status.lag().getAsLong() - status.uncommittedOffsets());
            total = Math.max(total, status.lag().getAsLong());
            if (firstLeft < 0) {
                firstLeft = left;
                firstNanos = nanos;
            }
            double done = total == 0 ? 1 : 1 - (double) left / total;
            int filled = (int) (done * BAR_WIDTH);
            String remaining = left < firstLeft
                    ? words(Duration.ofNanos((long) ((double) (nanos - firstNanos) * left / (firstLeft - left))))
                            + " left  "
                    : "";
            return "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " + (int) (done * 100) + "%  "
                    + remaining;
        }
    }
}
