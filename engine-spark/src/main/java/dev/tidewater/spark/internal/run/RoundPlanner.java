package dev.tidewater.spark.internal.run;

import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.WorkPlanner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Shares a backlog between tasks so that a round lasts about one commit interval. A task with whole splits simply stops
 * when its time is up. A piece of a divided split must be read to its end, or the pieces after it are wasted, so pieces
 * are cut to the length that tasks have been getting through.
 */
final class RoundPlanner {
    private static final long FIRST_PIECE_LENGTH = 500_000;
    // A piece that takes this much longer than planned is given up on, so that commits go on.
    private static final int PATIENCE = 3;
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(10);
    // A shorter read says more about start-up than about speed.
    private static final long LEAST_OFFSETS_TO_LEARN_FROM = 50_000;

    private final Duration interval;
    private final Duration patience;
    private long pieceLength = FIRST_PIECE_LENGTH;

    RoundPlanner(Duration interval) {
        this.interval = interval;
        Duration multiple = interval.multipliedBy(PATIENCE);
        patience = multiple.compareTo(LEAST_PATIENCE) > 0 ? multiple : LEAST_PATIENCE;
    }

    /** At most this many shares. Splits that hold more than one task's fair part get tasks in proportion. */
    List<Share> plan(List<Assignment> backlog, int tasks) {
        double fair = total(backlog) / tasks;
        Map<Boolean, List<Assignment>> isLong =
                backlog.stream().collect(Collectors.partitioningBy(split -> split.backlog() > fair));
        List<Assignment> longSplits = isLong.getOrDefault(true, List.of());
        List<Assignment> others = isLong.getOrDefault(false, List.of());
        int forLong = (int) Math.min(Math.round(total(longSplits) / fair), others.isEmpty() ? tasks : tasks - 1);

        List<Share> shares = new ArrayList<>();
        bySplit(WorkPlanner.divide(longSplits, forLong)).forEach(pieces -> shares.addAll(shorten(pieces)));
        WorkPlanner.spread(others, tasks - shares.size()).forEach(work -> shares.add(new Share(work, interval, false)));
        return shares;
    }

    /** Takes the speed of the slowest task. */
    void learn(List<Outcome> outcomes) {
        outcomes.stream()
                .filter(outcome -> outcome.offsets() >= (outcome.done() ? LEAST_OFFSETS_TO_LEARN_FROM : 1))
                .mapToDouble(outcome -> outcome.offsets() * seconds(interval) / seconds(outcome.reading()))
                .min()
                .ifPresent(offsets -> pieceLength = Math.max(1, (long) offsets));
    }

    private List<Share> shorten(List<Assignment> pieces) {
        Assignment last = pieces.get(pieces.size() - 1);
        long from = pieces.get(0).range().from();
        long length = Math.min(pieceLength, pieces.get(0).backlog());
        List<Share> shares = new ArrayList<>();
        for (int i = 1; i < pieces.size(); i++, from += length) {
            shares.add(new Share(List.of(last.piece(from, from + length)), patience, true));
        }
        // Left to run on, the last piece would keep the other cores waiting.
        boolean shortened = from < last.range().from();
        shares.add(new Share(
                List.of(last.piece(
                        from, shortened ? from + length : last.range().to())),
                interval,
                false));
        return shares;
    }

    private static Iterable<List<Assignment>> bySplit(List<Assignment> pieces) {
        return pieces.stream().collect(Collectors.groupingBy(Assignment::split)).values();
    }

    private static double total(List<Assignment> work) {
        return work.stream().mapToDouble(Assignment::backlog).sum();
    }

    private static double seconds(Duration duration) {
        return Math.max(1, TimeUnit.MICROSECONDS.convert(duration)) / 1e6;
    }
}
