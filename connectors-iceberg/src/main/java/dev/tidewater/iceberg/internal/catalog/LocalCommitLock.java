package dev.tidewater.iceberg.internal.catalog;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.iceberg.LockManager;
import org.jspecify.annotations.Nullable;

/**
 * Makes the Hadoop catalog's commit atomic and durable on a local disk. That catalog commits by renaming a file to the
 * next version's name if there is none; but a local rename overwrites, and Iceberg's own lock holds within one JVM.
 */
public final class LocalCommitLock implements LockManager {
    private static final int WAIT_SECONDS = 10;

    // A process has one lock on a file, and closing any of its channels to that file gives the lock up.
    private static final ReentrantLock IN_PROCESS = new ReentrantLock();

    private @Nullable FileChannel held;

    @Override
    public void initialize(Map<String, String> properties) {}

    @Override
    public boolean acquire(String nextVersion, String owner) {
        Path target = LocalFile.pathOf(nextVersion);
        try {
            if (!IN_PROCESS.tryLock(WAIT_SECONDS, TimeUnit.SECONDS)) {
                return false;
            }
            held = FileChannel.open(target.resolveSibling(".commit.lock"), CREATE, WRITE);
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(WAIT_SECONDS);
            while (held.tryLock() == null) {
                if (System.nanoTime() - deadline > 0) {
                    return false;
                }
                Thread.sleep(1);
            }
            return followsAVersion(target);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot lock " + target.getParent(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Iceberg calls this after every {@link #acquire}, whatever came of that. */
    @Override
    public boolean release(String nextVersion, String owner) {
        if (!IN_PROCESS.isHeldByCurrentThread()) {
            return true;
        }
        try (FileChannel lock = held) {
            if (lock != null) {
                Directories.syncPathTo(LocalFile.pathOf(nextVersion));
            }
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot sync " + nextVersion, e);
        } finally {
            held = null;
            IN_PROCESS.unlock();
        }
    }

    @Override
    public void close() {}

    /** Old versions are cleaned up, so a writer that stalled long enough would find the name free again. */
    private static boolean followsAVersion(Path target) {
        String name = String.valueOf(target.getFileName());
        long previous = Long.parseLong(name.substring(1, name.indexOf('.'))) - 1;
        return previous == 0
                || Files.exists(target.resolveSibling("v" + previous + ".metadata.json"))
                || Files.exists(target.resolveSibling("v" + previous + ".gz.metadata.json"))
                || Files.exists(target.resolveSibling("v" + previous + ".metadata.json.gz"));
    }
}
