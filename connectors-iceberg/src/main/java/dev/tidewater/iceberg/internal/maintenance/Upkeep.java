package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.Maintenance;
import dev.tidewater.iceberg.internal.commit.TableSettings;
import dev.tidewater.spi.Background;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The maintenance of one table beside one run. A pass is due whenever the table's sequence number passes a multiple of
 * twenty, so runs need remember nothing in order to share the work. It starts on a shared thread once the interval is
 * over, or at the end of a bounded run that found the table with a history.
 */
final class Upkeep implements Background.Chore {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
    private static final int SNAPSHOTS_PER_PASS = 20;
    private static final int THREADS = 2;
    private static final long PATIENCE_MILLIS = 10_000;
    private static final long FIRST_RETRY_MILLIS = 1_000;
    private static final long LONGEST_RETRY_MILLIS = 600_000;
    private static final int MANY_SNAPSHOTS = 5_000;

    private final TableSettings settings;
    private final Background background;
    private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
    private final boolean hadHistory;
    private final Lock passing = new ReentrantLock();
    private volatile boolean finishing;
    private volatile boolean cancelled;

    private long sequenceNumber;
    private long intervalMillis = MaintenanceProperties.INTERVAL_MS_DEFAULT;
    private long retryMillis;
    private long restingSinceNanos = System.nanoTime();
    private long passingSinceNanos;
    private boolean due;
    private boolean warned;
    private @Nullable Future<?> scheduled;

    /** Loaded with the first pass, which most short runs never make. */
    private static final class Shared {
        static final ScheduledThreadPoolExecutor THREAD_POOL = new ScheduledThreadPoolExecutor(THREADS, body -> {
            // It outlives the run that made it, so it takes nothing from that run's thread.
            Thread thread = new Thread(null, body, "tidewater-maintenance", 0, false);
            thread.setDaemon(true);
            return thread;
        });

        static {
            THREAD_POOL.setKeepAliveTime(10, TimeUnit.SECONDS);
            THREAD_POOL.allowCoreThreadTimeOut(true);
            THREAD_POOL.setRemoveOnCancelPolicy(true);
        }
    }

    Upkeep(TableSettings settings, Background background, TableMetadata found) {
        this.settings = settings;
        this.background = background;
        this.sequenceNumber = found.lastSequenceNumber();
        this.hadHistory = sequenceNumber >= SNAPSHOTS_PER_PASS / 2;
    }

    synchronized void committedAfter(TableMetadata before) {
        long next = before.lastSequenceNumber() + 1;
        boolean passed = next / SNAPSHOTS_PER_PASS > sequenceNumber / SNAPSHOTS_PER_PASS;
        sequenceNumber = next;
        if (passed) {
            due = true;
            try {
                intervalMillis = MaintenanceProperties.intervalMillis(settings, before);
            } catch (PipelineException e) {
                LOG.warn("Table {} keeps its interval of maintenance: {}", settings, e.getMessage());
            }
            schedule();
        }
    }

    @Override
    public void runFinished() {
        if (hadHistory) {
            finishing = true;
            passIfDue();
        }
    }

    @Override
    public synchronized void cancel() {
        cancelled = true;
        if (scheduled != null) {
            scheduled.cancel(false);
        }
    }

    @Override
    public void awaitEnd() {
        if (Turn.acquire(passing, PATIENCE_MILLIS)) {
            passing.unlock();
        }
    }

    private synchronized void schedule() {
        // An overwrite needs the snapshots from its claim on, so it is maintained only when it is done.
        if (due
                && scheduled == null
                && !cancelled
                && !finishing
                && !settings.mode().isOverwrite()) {
            long rested = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - restingSinceNanos);
            scheduled = Shared.THREAD_POOL.schedule(
                    this::passOnSharedThread, Math.max(intervalMillis, retryMillis) - rested, TimeUnit.MILLISECONDS);
        }
    }

    private void passOnSharedThread() {
        Thread.currentThread().setContextClassLoader(classLoader);
        try {
            passIfDue();
        } finally {
            Thread.currentThread().setContextClassLoader(null);
            synchronized (this) {
                scheduled = null;
                schedule();
            }
        }
    }

    private void passIfDue() {
        passing.lock();
        try {
            if (takeDue()) {
                rest(pass());
            }
        } finally {
            passing.unlock();
        }
    }

    private synchronized boolean takeDue() {
        boolean was = due;
        due = false;
        passingSinceNanos = System.nanoTime();
        return was && !cancelled;
    }

    /** Whether the pass under way is keeping the next, and so expiry, waiting. It then gives way, with no rest. */
    private synchronized boolean isOverdue() {
        return due && TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - passingSinceNanos) >= intervalMillis;
    }

    private synchronized void rest(boolean succeeded) {
        restingSinceNanos = succeeded && isOverdue() ? passingSinceNanos : System.nanoTime();
        retryMillis = succeeded ? 0 : Math.min(LONGEST_RETRY_MILLIS, Math.max(FIRST_RETRY_MILLIS, 2 * retryMillis));
        due |= !succeeded;
    }

    /** Expiry comes first, so that whoever follows the table has until the next pass to see this one's compaction. */
    private boolean pass() {
        List<Consumer<OpenTable>> steps = List.of(this::expire, this::compact, this::mergeManifests);
        return succeeds(() -> OpenTable.with(settings, "maintain", table -> {
            boolean all = true;
            for (Consumer<OpenTable> step : steps) {
                if (!cancelled && MaintenanceProperties.isEnabled(settings, table.metadata())) {
                    all &= succeeds(() -> {
                        step.accept(table);
                        return true;
                    });
                }
            }
            return all;
        }));
    }

    private void expire(OpenTable table) {
        Maintenance.Expired expired = Expiry.run(table, Effort.ROUTINE, null);
        if (expired.snapshots() > 0) {
            LOG.info("Table {}: {}", settings, expired);
        }
        int left = table.metadata().snapshots().size();
        if (left > MANY_SNAPSHOTS && !warned) {
            warned = true;
            LOG.warn(
                    "Table {} retains {} snapshots, and each commit writes all of them again. Commit less often, lower"
                            + " {}, or set {}.",
                    settings,
                    left,
                    TableProperties.MAX_SNAPSHOT_AGE_MS,
                    MaintenanceProperties.MAX_HISTORY_BYTES);
        }
    }

    private void compact(OpenTable table) {
        Maintenance.Compacted compacted = new Compaction(table, Effort.ROUTINE, background.workers(), () -> cancelled)
                .hurriedWhen(() -> finishing || isOverdue())
                .run();
        if (compacted.dataFilesRemoved() + compacted.deleteFilesRemoved() > 0
                || !compacted.notes().isEmpty()) {
            LOG.info("Table {}: {}", settings, compacted);
        }
    }

    private void mergeManifests(OpenTable table) {
        ManifestMerge.run(table, Effort.ROUTINE);
    }

    private boolean succeeds(BooleanSupplier step) {
        try {
            return step.getAsBoolean();
        } catch (RuntimeException | Error e) {
            if (!cancelled) {
                RuntimeException failure = e instanceof RuntimeException usual ? usual : new IllegalStateException(e);
                LOG.warn(
                        "{}. The pipeline goes on, and maintenance will be tried again.",
                        settings.catalog()
                                .faults()
                                .translate("Cannot maintain table " + settings, failure)
                                .getMessage());
            }
            return false;
        }
    }
}
