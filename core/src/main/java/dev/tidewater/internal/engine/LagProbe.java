package dev.tidewater.internal.engine;

import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks a source how far it is ahead, on a connection and a thread of its own, so that an outage holds up no caller. */
public final class LagProbe implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LagProbe.class);
    private static final Duration FRESH = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final String pipeline;
    private final Source source;
    private @Nullable ExecutorService thread;
    private @Nullable SplitEnumerator enumerator;
    private @Nullable SourcePosition askedFrom;
    private CompletableFuture<OptionalLong> answer = CompletableFuture.completedFuture(OptionalLong.empty());
    private long askedNanos;
    private boolean closed;

    public LagProbe(Pipeline pipeline) {
        this.pipeline = pipeline.name();
        source = pipeline.flow().source();
    }

    /** Empty if the source gives no answer within two seconds. */
    public OptionalLong beyond(SourcePosition position) {
        CompletableFuture<OptionalLong> pending;
        long nanosLeft;
        synchronized (this) {
            boolean stale = !position.equals(askedFrom) || System.nanoTime() - askedNanos > FRESH.toNanos();
            if (!closed && stale && answer.isDone()) {
                askedFrom = position;
                askedNanos = System.nanoTime();
                answer = CompletableFuture.supplyAsync(() -> measure(position), thread());
            }
            pending = answer;
            nanosLeft = askedNanos + PATIENCE.toNanos() - System.nanoTime();
        }
        try {
            return pending.get(nanosLeft, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return OptionalLong.empty();
        } catch (ExecutionException | TimeoutException e) {
            LOG.debug("The lag of pipeline '{}' is not known", pipeline, e);
            return OptionalLong.empty();
        }
    }

    @Override
    public synchronized void close() {
        if (!closed && thread != null) {
            thread.execute(this::disconnect);
            thread.shutdown();
        }
        closed = true;
    }

    private OptionalLong measure(SourcePosition position) {
        if (enumerator == null) {
            enumerator = source.openEnumerator();
        }
        boolean isUnclaimed =
                position.identity().isEmpty() && position.offsets().isEmpty();
        Discovery found = enumerator.discover(isUnclaimed ? Optional.empty() : Optional.of(position));
        return OptionalLong.of(
                found.backlog().stream().mapToLong(SplitRange::length).sum());
    }

    private void disconnect() {
        if (enumerator != null) {
            enumerator.close();
        }
    }

    private ExecutorService thread() {
        if (thread == null) {
            thread = Executors.newSingleThreadExecutor(body -> Daemons.create(pipeline + "-lag", body));
        }
        return thread;
    }
}
