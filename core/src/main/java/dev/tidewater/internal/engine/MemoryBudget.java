package dev.tidewater.internal.engine;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/** Heap for buffered rows, divided evenly between the writers that are open, whichever pipeline they belong to. */
public final class MemoryBudget {
    /** A third of the heap, which leaves room for fetched messages, the collector and the application. */
    public static final MemoryBudget OF_THIS_JVM =
            new MemoryBudget(Runtime.getRuntime().maxMemory() / 3);

    private final long bytes;
    private final AtomicInteger shares = new AtomicInteger();

    MemoryBudget(long bytes) {
        this.bytes = bytes;
    }

    public Share join() {
        shares.incrementAndGet();
        return new Share();
    }

    /** One writer's limit, in bytes. */
    public final class Share implements LongSupplier, AutoCloseable {
        private final AtomicBoolean closed = new AtomicBoolean();

        @Override
        public long getAsLong() {
            return bytes / Math.max(1, shares.get());
        }

        @Override
        public void close() {
            if (closed.compareAndSet(false, true)) {
                shares.decrementAndGet();
            }
        }
    }
}
