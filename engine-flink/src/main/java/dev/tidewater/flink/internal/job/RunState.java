package dev.tidewater.flink.internal.job;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/**
 * What the JobManager knows of a run. Flink makes new enumerators and coordinators when it restarts or rescales a job,
 * and gives them no way to one another, so they meet here. It holds no position: losing it loses only counts.
 */
public final class RunState {
    private static final Map<String, RunState> BY_RUN_ID = new ConcurrentHashMap<>();

    private final AtomicReference<Report> report = new AtomicReference<>(Report.NONE);
    private final AtomicLong recoveries = new AtomicLong();
    private boolean stopping;
    private Runnable onStop = () -> {};
    private volatile boolean failed;

    private RunState() {}

    public static RunState of(String runId) {
        return BY_RUN_ID.computeIfAbsent(runId, id -> new RunState());
    }

    /** Forgets a run, unless Flink may be about to rebuild its job. */
    static void release(String runId) {
        BY_RUN_ID.computeIfPresent(
                runId, (id, run) -> run.failed || run.report().phase() == Report.Phase.ENDED ? null : run);
    }

    public Report report() {
        return Objects.requireNonNull(report.get());
    }

    public void update(Report next) {
        report.accumulateAndGet(next, Report::orLater);
    }

    public void countRecovery() {
        recoveries.incrementAndGet();
    }

    public void markFailed() {
        failed = true;
    }

    /** Sets the one listener, which is called at once if the run has already been asked to stop. */
    public synchronized void onStop(Runnable listener) {
        onStop = listener;
        if (stopping) {
            listener.run();
        }
    }

    synchronized void stop() {
        stopping = true;
        onStop.run();
    }

    long recoveries() {
        return recoveries.get();
    }
}
