package dev.tidewater.spi.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.spi.Split;
import dev.tidewater.spi.SplitRange;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class WorkPlannerTest {
    @Test
    void spreadEvensOutBacklogs() {
        List<Assignment> work = List.of(work("a", 10, false), work("b", 50, false), work("c", 40, false));

        assertThat(WorkPlanner.spread(work, 2))
                .extracting(
                        share -> share.stream().mapToLong(Assignment::backlog).sum())
                .containsExactly(50L, 50L);
        assertThat(WorkPlanner.spread(work, 8)).hasSize(3);
    }

    @Test
    void idleSplitsAreSpreadToo() {
        List<Assignment> idle =
                IntStream.range(0, 6).mapToObj(i -> work("s" + i, 0, false)).toList();

        assertThat(WorkPlanner.spread(idle, 3)).extracting(List::size).containsExactly(2, 2, 2);
    }

    @Test
    void divideCutsOnlyWhatIsLongAndDivisible() {
        List<Assignment> work =
                List.of(work("short", 199_999, true), work("whole", 9_000_000, false), work("long", 300_000, true));

        assertThat(WorkPlanner.divide(work, 16))
                .extracting(Assignment::split)
                .containsExactly("short", "whole", "long", "long", "long");
    }

    @Property(seed = "1", tries = 200)
    void piecesTileTheirRangeAndItsBacklog(@ForAll long seed) {
        Random random = new Random(seed);
        List<Assignment> work = IntStream.range(0, random.nextInt(1, 5))
                .mapToObj(i -> work("s" + i, random.nextInt(2_000_000), random.nextBoolean()))
                .toList();
        int most = random.nextInt(1, 12);

        List<Assignment> pieces = WorkPlanner.divide(work, most);

        assertThat(pieces).hasSizeLessThanOrEqualTo(Math.max(most, work.size()));
        for (Assignment whole : work) {
            long next = whole.range().from();
            long backlog = 0;
            for (Assignment piece : pieces) {
                if (piece.split().equals(whole.split())) {
                    assertThat(piece.range().from()).isEqualTo(next);
                    next = piece.range().to();
                    backlog += piece.backlog();
                }
            }
            assertThat(next).isEqualTo(whole.range().to());
            assertThat(backlog).isEqualTo(whole.backlog());
        }
    }

    private static Assignment work(String split, long backlog, boolean divisible) {
        return new Assignment(new SplitRange(new Part(split, divisible), 7, SplitRange.ENDLESS), 7 + backlog, Map.of());
    }

    private record Part(String id, boolean isDivisible) implements Split {}
}
