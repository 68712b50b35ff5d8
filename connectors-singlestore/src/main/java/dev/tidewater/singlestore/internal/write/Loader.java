package dev.tidewater.singlestore.internal.write;

import dev.tidewater.PipelineException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.singlestore.Compression;
import dev.tidewater.singlestore.internal.sql.Session;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Loads rows into one table while more are being encoded. The driver pulls a load's bytes, so a second thread runs the
 * statements. A load lasts for as long as rows keep coming; when they pause it ends, so that the server does not time
 * out, and the next joins the same transaction.
 */
final class Loader implements AutoCloseable {
    private static final int CHUNK_BYTES = 256 << 10;
    private static final int CHUNKS_WAITING = 4;
    private static final long PAUSE_MILLIS = 2_000;
    private static final long BETWEEN_LOOKS_MILLIS = 100;
    private static final Chunk END = new Chunk(RowEncoder.newText(), 0);

    private final Session session;
    private final Compression compression;
    private final String statement;
    private final BlockingQueue<Chunk> waiting = new ArrayBlockingQueue<>(CHUNKS_WAITING);
    private final BlockingQueue<BytesColumn> spare = new LinkedBlockingQueue<>();
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();
    private final Thread thread = new Thread(this::loadAll, "tidewater-singlestore-load");
    private BytesColumn text = RowEncoder.newText();
    private long unsentRows;
    private long rows;
    private long sentBytes;

    private record Chunk(BytesColumn lines, long rows) {}

    /** The session is the loader's until it is finished or closed. */
    Loader(Session session, Compression compression, String statement) {
        this.session = session;
        this.compression = compression;
        this.statement = statement;
        thread.setDaemon(true);
        thread.start();
    }

    /** Where to append lines, before telling {@link #added} how many. */
    BytesColumn text() {
        return text;
    }

    void added(int lines) {
        unsentRows += lines;
        rows += lines;
        if (text.nextStart() >= CHUNK_BYTES) {
            send();
        }
    }

    long rows() {
        return rows;
    }

    /** The size of the lines so far, before compression. */
    long bytes() {
        return sentBytes + text.nextStart();
    }

    /** Returns when the server has taken every row. */
    void finish() {
        if (unsentRows > 0) {
            send();
        }
        offer(END);
        awaitThread();
    }

    /** Gives up. The session must be closed too, since the thread may be waiting for the server. */
    @Override
    public void close() {
        thread.interrupt();
    }

    private void send() {
        sentBytes += text.nextStart();
        offer(new Chunk(text, unsentRows));
        unsentRows = 0;
        text = Objects.requireNonNullElseGet(spare.poll(), RowEncoder::newText);
    }

    private void offer(Chunk chunk) {
        try {
            do {
                if (done.isDone()) {
                    awaitThread();
                }
            } while (!waiting.offer(chunk, BETWEEN_LOOKS_MILLIS, TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private void awaitThread() {
        try {
            done.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof PipelineException failure
                    ? failure
                    : new PipelineException("a load into SingleStore failed: " + e.getCause(), e.getCause());
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private static PipelineException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new PipelineException("interrupted while loading into SingleStore", cause);
    }

    private void loadAll() {
        try {
            Chunk first = waiting.take();
            while (first.rows > 0) {
                Load load = new Load(first);
                long stored = session.store(statement, new LoadFile(compression, load));
                session.requireCount(load.rowsSent, stored);
                first = load.wasLast ? END : waiting.take();
            }
            done.complete(true);
        } catch (InterruptedException | RuntimeException | Error e) {
            session.close();
            done.completeExceptionally(e);
        }
    }

    private final class Load implements LoadFile.Chunks {
        private Chunk current;
        long rowsSent;
        boolean wasLast;

        Load(Chunk first) {
            current = first;
        }

        @Override
        public @Nullable BytesColumn next() throws IOException {
            if (rowsSent > 0) {
                current.lines.clear();
                spare.add(current.lines);
                Chunk next = poll();
                if (next == null || next.rows == 0) {
                    wasLast = next != null;
                    return null;
                }
                current = next;
            }
            rowsSent += current.rows;
            return current.lines;
        }

        private @Nullable Chunk poll() throws InterruptedIOException {
            try {
                return waiting.poll(PAUSE_MILLIS, TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                throw new InterruptedIOException("The load was given up");
            }
        }
    }
}
