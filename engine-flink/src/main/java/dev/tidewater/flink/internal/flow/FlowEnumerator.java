package dev.tidewater.flink.internal.flow;

import dev.tidewater.Flow;
import dev.tidewater.flink.internal.job.Report;
import dev.tidewater.flink.internal.job.RunFailure;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.WorkPlanner;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a flow's splits, off the coordinator thread, and gives each to one subtask. */
final class FlowEnumerator implements SplitEnumerator<FlowSplit, FlowEnumerator.State> {
    private static final Logger LOG = LoggerFactory.getLogger(FlowEnumerator.class);
    private static final Duration DISCOVERY_INTERVAL = Duration.ofSeconds(5);

    private final Flow flow;
    private final boolean bounded;
    private final SplitEnumeratorContext<FlowSplit> context;
    private final Set<String> known;
    private final Map<Integer, List<FlowSplit>> waiting = new HashMap<>();
    private @Nullable SourcePosition position;
    // The discovering thread's own, since it may look again before its last answer has been handled.
    private volatile @Nullable SourcePosition lookedUpTo;
    private volatile dev.tidewater.spi.@Nullable SplitEnumerator source;
    private boolean complete;

    /**
     * @param position as if each split that ends had been read; null before the first discovery, the only one to which
     *     the choice of start applies
     * @param waiting splits that no subtask has yet
     * @param complete whether no more splits are to come
     */
    record State(@Nullable SourcePosition position, Set<String> known, List<FlowSplit> waiting, boolean complete)
            implements Serializable {
        static final State NEW = new State(null, Set.of(), List.of(), false);
    }

    FlowEnumerator(Flow flow, boolean bounded, SplitEnumeratorContext<FlowSplit> context, State state) {
        this.flow = flow;
        this.bounded = bounded;
        this.context = context;
        position = state.position();
        lookedUpTo = position;
        known = new HashSet<>(state.known());
        complete = state.complete();
        addSplitsBack(state.waiting(), 0);
    }

    @Override
    public void start() {
        // A restored job's parallelism is known only now.
        share(takeWaiting(0).stream().map(FlowSplit::work).toList());
        if (bounded && !complete) {
            context.callAsync(this::discover, this::found);
        } else if (!complete) {
            context.callAsync(this::discover, this::found, 0, DISCOVERY_INTERVAL.toMillis());
        }
    }

    @Override
    public void addReader(int subtask) {
        takeWaiting(subtask).forEach(split -> context.assignSplit(split, subtask));
        if (complete) {
            context.signalNoMoreSplits(subtask);
        }
    }

    @Override
    public void addSplitsBack(List<FlowSplit> splits, int subtask) {
        waiting.computeIfAbsent(subtask, unused -> new ArrayList<>()).addAll(splits);
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {}

    @Override
    public State snapshotState(long checkpointId) {
        List<FlowSplit> splits = waiting.values().stream().flatMap(List::stream).toList();
        return new State(position, Set.copyOf(known), splits, complete);
    }

    @Override
    public void close() {
        if (source != null) {
            source.close();
        }
    }

    private List<FlowSplit> takeWaiting(int subtask) {
        return Objects.requireNonNullElse(waiting.remove(subtask), List.of());
    }

    private Discovery discover() {
        if (source == null) {
            source = flow.source().openEnumerator();
        }
        Discovery found = source.discover(Optional.ofNullable(lookedUpTo));
        lookedUpTo = after(lookedUpTo, found);
        return found;
    }

    // Splits that have been given out are their readers' to check, so one that may still grow gets no offset.
    private SourcePosition after(@Nullable SourcePosition before, Discovery found) {
        Map<String, String> identity = new HashMap<>(before == null ? Map.of() : before.identity());
        Map<String, Long> offsets = new HashMap<>(before == null ? Map.of() : before.offsets());
        identity.putAll(found.identity());
        for (SplitRange backlog : found.backlog()) {
            if (backlog.to() >= found.limits().getOrDefault(backlog.split().id(), SplitRange.ENDLESS)) {
                offsets.put(backlog.split().id(), backlog.to());
            }
        }
        return flow.source().compact(new SourcePosition(identity, offsets));
    }

    private void found(Discovery found, @Nullable Throwable fault) {
        if (complete) {
            return;
        }
        if (fault instanceof TransientException && !bounded) {
            LOG.warn("Flow '{}' looks for splits again later: {}", flow.name(), fault.getMessage());
            return;
        }
        if (fault != null) {
            throw RunFailure.unlessTransient(flow.name(), fault, Report.NONE);
        }
        List<Assignment> work = new ArrayList<>();
        for (SplitRange backlog : found.backlog()) {
            String split = backlog.split().id();
            long to = Math.min(
                    found.limits().getOrDefault(split, SplitRange.ENDLESS),
                    bounded ? backlog.to() : SplitRange.ENDLESS);
            if (to > backlog.from() && !known.contains(split)) {
                SplitRange range = new SplitRange(backlog.split(), backlog.from(), to);
                work.add(new Assignment(range, Math.min(to, backlog.to()), found.identity()));
            }
        }
        share(work);
        found.backlog().forEach(backlog -> known.add(backlog.split().id()));
        position = after(position, found);
        complete = bounded || found.complete();
        List.copyOf(context.registeredReaders().keySet()).forEach(this::addReader);
    }

    // Starts where the earlier splits left off, so that those that come one by one do not all go to one subtask.
    private void share(List<Assignment> work) {
        int subtasks = context.currentParallelism();
        List<List<Assignment>> shares = WorkPlanner.spread(work, subtasks);
        for (int i = 0; i < shares.size(); i++) {
            addSplitsBack(shares.get(i).stream().map(FlowSplit::new).toList(), (known.size() + i) % subtasks);
        }
    }
}
