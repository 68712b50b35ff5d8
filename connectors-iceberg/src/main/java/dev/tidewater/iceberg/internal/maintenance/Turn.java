package dev.tidewater.iceberg.internal.maintenance;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Has maintenance and the pipelines of one JVM take turns at committing to a table. Otherwise the slower would lose
 * every race, or a pipeline would sleep and retry. Only speed depends on it, so whoever has waited long enough goes
 * ahead without.
 */
final class Turn implements AutoCloseable {
    private static final long PIPELINE_WAITS_MILLIS = 1_000;
    private static final long MAINTENANCE_WAITS_MILLIS = 10_000;
    private static final Map<String, Shared> TABLES = new ConcurrentHashMap<>();

    private final String table;
    private final Lock lock;
    private final boolean locked;
    private boolean closed;

    private record Shared(ReentrantReadWriteLock lock, int users) {}

    private Turn(String table, boolean alone, long patienceMillis) {
        this.table = table;
        Shared shared = TABLES.compute(
                table,
                (unused, known) -> known == null
                        ? new Shared(new ReentrantReadWriteLock(true), 1)
                        : new Shared(known.lock(), known.users() + 1));
        this.lock = alone ? shared.lock().writeLock() : shared.lock().readLock();
        this.locked = acquire(lock, patienceMillis);
    }

    /** Pipelines do not wait for each other. */
    static Turn ofPipeline(String tableUuid) {
        return new Turn(tableUuid, false, PIPELINE_WAITS_MILLIS);
    }

    static Turn ofMaintenance(String tableUuid) {
        return new Turn(tableUuid, true, MAINTENANCE_WAITS_MILLIS);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            if (locked) {
                lock.unlock();
            }
            TABLES.computeIfPresent(
                    table, (unused, known) -> known.users() == 1 ? null : new Shared(known.lock(), known.users() - 1));
        }
    }

    /** Waits for a lock, and returns whether it got it. An interrupt ends the wait, and is kept. */
    static boolean acquire(Lock lock, long patienceMillis) {
        try {
            return lock.tryLock(patienceMillis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
