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
    private final Set<String> endless;
    private final Map<Integer, List<FlowSplit>> waiting = new HashMap<>();
    private @Nullable SourcePosition handedOut;
    private boolean complete;
    private int nextSubtask;

    // The discovering thread's. It may look again before its last answer has been handed out.
    private volatile @Nullable SourcePosition discovered;
    private volatile dev.tidewater.spi.@Nullable SplitEnumerator source;

    /**
     * @param handedOut the position as if the splits that end had been read; null before the first discovery, the only
     *     one to which the choice of start applies
     * @param endless the splits without an end, whose offsets are their readers' to keep and check
     * @param waiting splits that no subtask has yet
     * @param complete whether no more splits are to come
     */
    record State(@Nullable SourcePosition handedOut, Set<String> endless, List<FlowSplit> waiting, boolean complete)
            implements Serializable {
        static final State NEW = new State(null, Set.of(), List.of(), false);
    }

    private record Answer(Discovery found, SourcePosition after) {}

    FlowEnumerator(Flow flow, boolean bounded, SplitEnumeratorContext<FlowSplit> context, State state) {
        this.flow = flow;
        this.bounded = bounded;
        this.context = context;
        handedOut = state.handedOut();
        discovered = handedOut;
        endless = new HashSet<>(state.endless());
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
        return new State(handedOut, Set.copyOf(endless), splits, complete);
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

    private Answer discover() {
        if (source == null) {
            source = flow.source().openEnumerator();
        }
        Optional<SourcePosition> before = Optional.ofNullable(discovered);
        Discovery found = source.discover(before);
        SourcePosition after = flow.source()
                .compact(before.orElseGet(() -> new SourcePosition(Map.of(), Map.of()))
                        .with(found.identity(), found.limits()));
        discovered = after;
        return new Answer(found, after);
    }

    private void found(Answer answer, @Nullable Throwable fault) {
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
        Discovery found = answer.found();
        List<Assignment> work = new ArrayList<>();
        for (SplitRange backlog : found.backlog()) {
            String split = backlog.split().id();
            long to = Math.min(
                    found.limits().getOrDefault(split, SplitRange.ENDLESS),
                    bounded ? backlog.to() : SplitRange.ENDLESS);
            if (to > backlog.from() && !endless.contains(split)) {
                SplitRange range = new SplitRange(backlog.split(), backlog.from(), to);
                work.add(new Assignment(range, Math.min(to, backlog.to()), Map.of()));
            }
            if (to == SplitRange.ENDLESS) {
                endless.add(split);
            }
        }
        share(work);
        handedOut = answer.after();
        complete = bounded || found.complete();
        List.copyOf(context.registeredReaders().keySet()).forEach(this::addReader);
    }

    // Starts where the earlier splits left off, so that those that come one by one do not all go to one subtask.
    private void share(List<Assignment> work) {
        int subtasks = context.currentParallelism();
        for (List<Assignment> share : WorkPlanner.spread(work, subtasks)) {
            addSplitsBack(share.stream().map(FlowSplit::new).toList(), nextSubtask);
            nextSubtask = (nextSubtask + 1) % subtasks;
        }
    }
}
