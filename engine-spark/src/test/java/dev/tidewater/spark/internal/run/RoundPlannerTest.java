package dev.tidewater.spark.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.spi.Split;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.TaskResult;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class RoundPlannerTest {
    private static final long START = 7;

    private final RoundPlanner planner = new RoundPlanner(Duration.ofSeconds(30));

    @Property(tries = 500, seed = "1")
    void everySplitIsReadFromItsStartWithoutAGapByNoMoreTasksThanAllowed(
            @ForAll @Size(min = 1, max = 12) List<@LongRange(min = 1, max = 50_000_000) Long> lengths,
            @ForAll @IntRange(min = 1, max = 16) int tasks) {
        List<Share> shares = planner.plan(backlog(lengths), tasks);

        assertThat(shares).hasSizeBetween(1, tasks);
        Map<String, Long> reached = new HashMap<>();
        shares.stream()
                .flatMap(share -> share.work().stream())
                .sorted(Comparator.comparingLong(piece -> piece.range().from()))
                .forEach(piece -> {
                    assertThat(piece.range().from()).isEqualTo(reached.getOrDefault(piece.split(), START));
                    assertThat(piece.backlog()).isBetween(1L, lengths.get(Integer.parseInt(piece.split())));
                    reached.put(piece.split(), piece.range().to());
                });
        assertThat(reached).hasSameSizeAs(lengths);
    }

    @Test
    void aSplitThatHoldsMostOfTheBacklogGetsMostOfTheTasks() {
        List<Share> shares = planner.plan(backlog(List.of(900_000L, 10L, 10L, 10L, 10L)), 4);

        assertThat(shares).extracting(share -> share.work().size()).containsExactly(1, 1, 1, 4);
        assertThat(shares).extracting(Share::awaited).containsExactly(true, true, false, false);
    }

    @Test
    void piecesAreAsLongAsATaskReadsInOneInterval() {
        List<Assignment> backlog = backlog(List.of(1_000_000_000L));
        SplitRange read = backlog.get(0).piece(0, 200_000).range();
        TaskResult result = new TaskResult(1, List.of(read), Map.of(), List.of(), Map.of(), Map.of());

        planner.learn(List.of(new Outcome(List.of(result), Duration.ofMillis(2_500), true, null)));

        assertThat(planner.plan(backlog, 3))
                .extracting(share -> share.work().get(0).backlog())
                .containsExactly(2_400_000L, 2_400_000L, 2_400_000L);
    }

    private static List<Assignment> backlog(List<Long> lengths) {
        return IntStream.range(0, lengths.size())
                .mapToObj(i -> new SplitRange(new Divisible(Integer.toString(i)), START, START + lengths.get(i)))
                .map(range -> new Assignment(range, range.to(), Map.of()))
                .toList();
    }

    private record Divisible(String id) implements Split {
        @Override
        public boolean isDivisible() {
            return true;
        }
    }
}
