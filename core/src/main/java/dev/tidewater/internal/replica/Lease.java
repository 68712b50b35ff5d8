package dev.tidewater.internal.replica;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.LeaseStore;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One replica's view of a pipeline's lease. The text is a replica's id, a count and a period in milliseconds. A lease
 * has run out when this replica has seen the same text for that period, so no two clocks are ever compared.
 */
final class Lease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
    private static final String RELEASED = "released";

    private final String pipeline;
    private final Duration period;
    private final LeaseStore store;
    private final String replica = UUID.randomUUID().toString();
    private long renewals;
    private String seen = "";
    private long seenNanos;

    /** What a look at the lease shows. */
    enum State {
        FREE,
        /** Another replica's, which may be dead. */
        HELD,
        /** Another replica's, and it has changed since the last look. */
        RENEWED
    }

    Lease(Pipeline pipeline, Duration period) {
        this.pipeline = pipeline.name();
        this.period = period;
        store = pipeline.sink().openLease(pipeline.name());
    }

    synchronized State look() {
        String text = store.read().orElse(RELEASED);
        if (!isAnothers(text)) {
            seen = "";
            return State.FREE;
        }
        if (!text.equals(seen)) {
            State state = seen.isEmpty() ? State.HELD : State.RENEWED;
            seen = text;
            seenNanos = System.nanoTime();
            return state;
        }
        return System.nanoTime() - seenNanos >= periodOf(text).toNanos() ? State.FREE : State.HELD;
    }

    /** Renews it, unless another replica has written it and the test says that this one has been replaced. */
    synchronized boolean renewUnless(BooleanSupplier isReplaced) {
        try {
            if (store.read().filter(this::isAnothers).isPresent() && isReplaced.getAsBoolean()) {
                return false;
            }
            store.write(replica + " " + ++renewals + " " + period.toMillis());
        } catch (PipelineException e) {
            LOG.warn("Pipeline '{}' could not renew its lease: {}", pipeline, e.getMessage());
        }
        seen = "";
        return true;
    }

    /** Lets a standby start at once. If this fails, it starts after a period. */
    synchronized void release() {
        try {
            Optional<String> text = store.read();
            if (text.isPresent() && text.get().startsWith(replica)) {
                store.write(RELEASED);
            }
        } catch (PipelineException e) {
            LOG.warn("Pipeline '{}' could not release its lease: {}", pipeline, e.getMessage());
        }
    }

    @Override
    public synchronized void close() {
        store.close();
    }

    private boolean isAnothers(String text) {
        return !text.equals(RELEASED) && !text.startsWith(replica);
    }

    // The owner's period counts, or a standby with a shorter one would take over from a live owner.
    private Duration periodOf(String text) {
        String millis = text.substring(text.lastIndexOf(' ') + 1);
        return millis.matches("\\d{1,12}") ? Duration.ofMillis(Long.parseLong(millis)) : period;
    }
}
