package dev.tidewater.internal.engine;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.internal.transform.Limited;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.MessageSink;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransactionalSink;
import dev.tidewater.spi.engine.Assignment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The coordinator's side towards the source: turns what it holds into assignments, each split once per claim. */
public final class SplitFinder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SplitFinder.class);

    private final Source source;
    private final boolean needsOrder;
    private final boolean needsClaimedSplits;
    private final Retries retries;
    private final Set<String> assigned = new HashSet<>();
    private final Set<String> assignedWithLimit = new HashSet<>();
    private final Map<String, String> identity = new HashMap<>();
    private final Map<String, Long> unassignedOffsets = new HashMap<>();
    private Map<String, String> storedIdentity = Map.of();
    private final EventTime eventTime = new EventTime();
    private @Nullable SplitEnumerator enumerator;
    private boolean closed;

    public SplitFinder(Pipeline pipeline, Retries retries) {
        this.source = pipeline.flow().source();
        this.needsOrder = pipeline.sink() instanceof TransactionalSink;
        // Tasks that commit for themselves cannot store a new split's name ahead of its dead letters.
        this.needsClaimedSplits = pipeline.sink() instanceof TransactionalSink
                && pipeline.deadLetters()
                        .filter(letters -> !(letters.sink() instanceof MessageSink))
                        .isPresent();
        this.retries = retries;
    }

    /** Loads the source's client while the caller loads the sink's, which is most of a short run's time. */
    public void connectInBackground() {
        Daemons.create("connect", this::connectEarly).start();
    }

    private void connectEarly() {
        try {
            enumerator();
        } catch (RuntimeException e) {
            LOG.debug("Connecting early failed; the first discovery tries again and reports", e);
        }
    }

    public Discovery discover(Optional<SourcePosition> stored) {
        stored.ifPresent(position -> Limited.requireKept(position, source));
        return ask(() -> enumerator().discover(stored));
    }

    /** Begins a claim: returns the work from the claimed position, up to the frozen ends if there are any. */
    public List<Assignment> plan(SourcePosition claimed, Discovery found, @Nullable Map<String, Long> ends) {
        eventTime.sawUnlessKnown(found);
        if (ends != null) {
            requireReachable(ends, claimed, found);
        }
        assigned.clear();
        assignedWithLimit.clear();
        storedIdentity = claimed.identity();
        identity.clear();
        identity.putAll(claimed.identity());
        unassignedOffsets.clear();
        unassignedOffsets.putAll(claimed.offsets());
        return assignNew(found, ends);
    }

    public List<Assignment> backlog(SourcePosition stored) {
        return plan(stored, discover(Optional.of(stored)), null).stream()
                .filter(work -> work.backlog() > 0)
                .map(work -> work.piece(work.range().from(), work.backlogEnd()))
                .toList();
    }

    public List<Assignment> findNew() {
        // Assigned splits are their readers' to check: their offsets at the claim say nothing about them now.
        SourcePosition claimed = new SourcePosition(identity, unassignedOffsets);
        Discovery found = ask(() -> enumerator().discoverMore(claimed));
        // A stream of files or snapshots meets new splits for ever, and must not remember them all.
        assignedWithLimit.removeIf(split -> !found.limits().containsKey(split) && assigned.remove(split));
        return assignNew(found, null);
    }

    EventTime eventTime() {
        return eventTime;
    }

    synchronized void committed(SourcePosition position) {
        if (!closed) {
            enumerator().committed(position);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (enumerator != null) {
            enumerator.close();
            enumerator = null;
        }
    }

    private Discovery ask(Supplier<Discovery> question) {
        Instant askedAt = Instant.now();
        Discovery found = retries.call(question);
        eventTime.saw(found, askedAt);
        return found;
    }

    private List<Assignment> assignNew(Discovery found, @Nullable Map<String, Long> ends) {
        if (needsClaimedSplits
                && ends == null
                && !found.complete()
                && !found.limits().isEmpty()) {
            throw new PipelineException("a stream from " + source + " into a sink that each task commits to cannot keep"
                    + " a table of dead letters exactly once. Send them to a topic, or use run(...) at intervals.");
        }
        identity.putAll(found.identity());
        assignedWithLimit.addAll(found.limits().keySet());
        // What is stored already is left out, or it would come back after the source has compacted it.
        Map<String, String> newIdentity = new HashMap<>(found.identity());
        newIdentity.entrySet().removeIf(storedIdentity.entrySet()::contains);
        List<Assignment> work = new ArrayList<>();
        for (SplitRange backlog : found.backlog()) {
            String split = backlog.split().id();
            if (!assigned.add(split)) {
                continue;
            }
            long from = Objects.requireNonNullElse(unassignedOffsets.remove(split), backlog.from());
            long to = Math.min(
                    found.limits().getOrDefault(split, SplitRange.ENDLESS),
                    ends == null ? SplitRange.ENDLESS : ends.getOrDefault(split, from));
            if (to > from) {
                long backlogEnd = Math.min(to, Math.max(backlog.to(), ends == null ? from : to));
                work.add(
                        new Assignment(new SplitRange(backlog.split(), from, to), backlogEnd, newIdentity, needsOrder));
            }
        }
        return work;
    }

    private static void requireReachable(Map<String, Long> ends, SourcePosition claimed, Discovery found) {
        Map<String, Long> vanished = new TreeMap<>(ends);
        found.backlog().forEach(range -> vanished.remove(range.split().id()));
        vanished.forEach((split, end) -> {
            // The first claim stored every split, so one without an offset was finished and compacted away.
            if (claimed.offsets().getOrDefault(split, end) < end) {
                throw new PipelineException("the run should end with " + split + " at offset " + end
                        + ", but the source no longer has it.");
            }
        });
    }

    private synchronized SplitEnumerator enumerator() {
        if (closed) {
            throw new IllegalStateException("The coordinator is closed");
        }
        if (enumerator == null) {
            enumerator = source.openEnumerator();
        }
        return enumerator;
    }
}
