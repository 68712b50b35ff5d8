package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Finds the steps from a pipeline's position to the snapshot that it should reach. */
final class TableEnumerator implements SplitEnumerator {
    private final Scan scan;
    private final TableLoader loader;
    private Map<String, String> identity = Map.of();
    // Where the last answer ended.
    private @Nullable String planned;

    TableEnumerator(Scan scan) {
        this.scan = scan;
        this.loader = new TableLoader(scan.name());
    }

    @Override
    public Discovery discover(Optional<SourcePosition> stored) {
        return loader.withTable(scan.whole(), table -> {
            String uuid = scan.whole().tableUuid();
            stored.ifPresent(position -> Progress.requireSameTable(position, uuid, scan.name()));
            String start = stored.isPresent()
                    ? stored.get().identity().getOrDefault(Progress.START, Step.NOTHING)
                    : start(table);
            identity = scan.options().version() instanceof Version.Branch latest
                    ? Map.of(Progress.TABLE, uuid, Progress.START, start, Progress.BRANCH, latest.branch())
                    : Map.of(Progress.TABLE, uuid, Progress.START, start);
            return new Walk(table, Progress.of(stored.orElse(new SourcePosition(identity, Map.of())))).toHead();
        });
    }

    @Override
    public Discovery discoverMore(SourcePosition stored) {
        String from = planned;
        if (from == null) {
            return discover(Optional.of(stored));
        }
        Progress asIfRead = Progress.of(new SourcePosition(Map.of(Progress.START, from), Map.of()));
        return loader.withTable(scan.whole(), table -> new Walk(table, asIfRead).toHead());
    }

    @Override
    public void close() {
        loader.close();
    }

    private String start(Table table) {
        return switch (scan.options().start()) {
            case BOUNDED, CONTENTS -> Step.NOTHING;
            case NOW -> idOf(scan.options().version().in(table, scan.name()));
            case AFTER_SNAPSHOT -> {
                long after = scan.options().afterSnapshot();
                new History(table, scan.name()).sequenceToStreamAfter(after);
                yield Long.toString(after);
            }
        };
    }

    private static String idOf(@Nullable Snapshot snapshot) {
        return snapshot == null ? Step.NOTHING : Long.toString(snapshot.snapshotId());
    }

    /** One discovery: through the steps on record, over any gaps between them, and on to the newest snapshot. */
    private final class Walk {
        private final Table table;
        private final Progress progress;
        private final History history;
        private final StepPlanner planner;
        private final List<TableSplit> splits = new ArrayList<>();
        private final List<Step> unvisited;
        private String at;

        Walk(Table table, Progress progress) {
            this.table = table;
            this.progress = progress;
            history = new History(table, scan.name());
            planner = new StepPlanner(table, scan);
            unvisited = new ArrayList<>(progress.begun());
            at = progress.read();
        }

        Discovery toHead() {
            Snapshot head = scan.options().version().in(table, scan.name());
            boolean moved = true;
            while (moved) {
                moved = resumeBegun() || repeatClaimed(head) || bridgeGap();
            }
            if (!at.equals(idOf(head))) {
                last(head);
            }
            planned = at;
            return TableSplit.discovery(
                    identity, splits, progress::offset, !scan.options().isStream());
        }

        private boolean resumeBegun() {
            Optional<Step> found =
                    unvisited.stream().filter(step -> step.from().equals(at)).findAny();
            found.ifPresent(step -> {
                unvisited.remove(step);
                if (!progress.isFinished(step)) {
                    splits.addAll(sameSplitsAs(step));
                }
                at = step.next();
            });
            return found.isPresent();
        }

        private List<TableSplit> sameSplitsAs(Step step) {
            Snapshot to = existing(step.to());
            // The second serves a pipeline that has been given a filter since.
            for (Expression filter : List.of(scan.filter(), Expressions.alwaysTrue())) {
                List<TableSplit> again = planner.splits(step.from(), to, filter);
                if (isOf(step, again)) {
                    return again;
                }
            }
            throw new PipelineException("The pipeline is part-way through snapshot " + step.to() + " of table "
                    + scan.name() + ", and its offsets no longer apply: its filter, or the table's "
                    + TableProperties.SPLIT_SIZE + ", has changed. Let it finish that snapshot as it began."
                    + Progress.HOW_TO_RESET);
        }

        /** A recovering run must find the splits that it claimed. If they are no longer to be had, nothing is lost. */
        private boolean repeatClaimed(@Nullable Snapshot head) {
            for (Step step : progress.stepsFrom(at)) {
                Snapshot to = table.snapshot(step.to());
                if (to == null || head == null || !isOnTheWay(step, head)) {
                    continue;
                }
                try {
                    List<TableSplit> again = planner.splits(at, to, scan.filter());
                    if (isOf(step, again)) {
                        splits.addAll(again);
                        at = step.next();
                        return true;
                    }
                } catch (PipelineException refused) {
                    // The step that takes its place meets the same refusal, and reports it.
                }
            }
            return false;
        }

        /** Whether a step ends at or before the newest snapshot, and before every step that has been begun. */
        private boolean isOnTheWay(Step step, Snapshot head) {
            return Stream.concat(Stream.of(idOf(head)), unvisited.stream().map(Step::from))
                    .map(Long::parseLong)
                    .allMatch(later ->
                            table.snapshot(later) != null && SnapshotUtil.isAncestorOf(table, later, step.to()));
        }

        /** A step that had no progress when a later one had is not on record. */
        private boolean bridgeGap() {
            if (unvisited.isEmpty()) {
                return false;
            }
            Step nearest = unvisited.get(0);
            for (Step step : unvisited) {
                existing(Long.parseLong(step.from()));
                if (SnapshotUtil.isAncestorOf(table, Long.parseLong(nearest.from()), Long.parseLong(step.from()))) {
                    nearest = step;
                }
            }
            splits.addAll(planner.splits(at, existing(Long.parseLong(nearest.from())), scan.filter()));
            at = nearest.from();
            return true;
        }

        private void last(@Nullable Snapshot head) {
            try {
                if (head == null) {
                    throw history.unreachable(Long.parseLong(at), new ArrayDeque<>());
                }
                splits.addAll(planner.splits(at, head, scan.filter()));
                at = idOf(head);
            } catch (PipelineException refused) {
                if (scan.options().isStream() || head == null || at.equals(Step.NOTHING)) {
                    throw refused;
                }
                String id = new Step(at, head.snapshotId(), 1, "refused").splitId(0, 1);
                splits.add(new TableSplit.Refusal(id, String.valueOf(refused.getMessage())));
            }
        }

        private Snapshot existing(long snapshotId) {
            Snapshot snapshot = table.snapshot(snapshotId);
            if (snapshot == null) {
                throw history.expired(snapshotId);
            }
            return snapshot;
        }

        private static boolean isOf(Step step, List<TableSplit> splits) {
            return Step.of(splits.get(0).id()).equals(Optional.of(step));
        }
    }
}
