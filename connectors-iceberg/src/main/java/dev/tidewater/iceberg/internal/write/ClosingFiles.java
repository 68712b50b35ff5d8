package dev.tidewater.iceberg.internal.write;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.slf4j.LoggerFactory;

/**
 * Closes a few files at a time beside the task. A close waits for a disk's sync or for an upload, and a flush may have a
 * thousand of them.
 */
final class ClosingFiles {
    private static final int MAX_PENDING = 8;

    private final Queue<Pending> pending = new ArrayDeque<>();

    private record Pending(String location, FutureTask<?> close) {}

    /** Starts to close a file's stream. */
    void add(String location, Closeable stream) {
        FutureTask<?> close = new FutureTask<>(() -> {
            stream.close();
            return location;
        });
        Thread thread = new Thread(close, "tidewater-close");
        thread.setDaemon(true);
        thread.start();
        pending.add(new Pending(location, close));
    }

    /** Returns once all files are stored, but for at most this many. Throws if one could not be. */
    void awaitAllBut(int most) {
        while (pending.size() > Math.max(0, Math.min(most, MAX_PENDING))) {
            awaitOldest();
        }
    }

    /** Waits for the files whatever becomes of them, so that none appears after it was deleted. */
    void abandon() {
        while (!pending.isEmpty()) {
            try {
                awaitOldest();
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(ClosingFiles.class).debug("Could not close an abandoned file", e);
            }
        }
    }

    private void awaitOldest() {
        Pending file = pending.remove();
        try {
            file.close.get();
        } catch (InterruptedException e) {
            file.close.cancel(true);
            Thread.currentThread().interrupt();
            throw failure(file, new InterruptedIOException("interrupted"));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException fault
                    ? fault
                    : failure(file, e.getCause() instanceof IOException io ? io : new IOException(e));
        }
    }

    private static UncheckedIOException failure(Pending file, IOException cause) {
        return new UncheckedIOException("Could not write " + file.location + ": " + cause.getMessage(), cause);
    }
}
