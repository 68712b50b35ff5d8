package dev.tidewater.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Split;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransientException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What every {@link Source} must do. Extend it in a JUnit test class, and say how to make a source that holds data. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
public abstract class SourceSuite {
    private static final List<List<String>> SPLITS = List.of(values("a", 250), values("b", 3));
    private static final int RANDOM_RANGES = 8;

    /**
     * Stores new data, apart from that of any earlier call, and returns a source that reads it from the beginning. Where
     * the system has gaps in its offsets, leave some.
     *
     * @param splits for each split, the values that the rows' first column must have, in order; short ASCII words
     */
    protected abstract Source newSource(List<List<String>> splits);

    /** The passwords and tokens that the sources are given, and must not print. */
    protected List<String> secrets() {
        return List.of();
    }

    @Test
    protected final void printsALineForThePlanWithoutSecrets() {
        Descriptions.assertFitForAPlan(newSource(SPLITS), secrets());
    }

    @Test
    protected final void theBacklogHoldsEveryRecordInOrder() {
        Source source = newSource(SPLITS);

        List<Row> rows = Reading.rowsOf(source, discover(source, null).backlog());

        Map<String, List<@Nullable Object>> bySplit = new HashMap<>();
        rows.forEach(row -> bySplit.computeIfAbsent(row.split(), split -> new ArrayList<>())
                .add(row.values().get(0)));
        assertThat(List.<Object>copyOf(bySplit.values())).containsExactlyInAnyOrderElementsOf(SPLITS);
    }

    @Test
    protected final void anotherProcessFindsTheSameSplitsAndReadsTheSameRows() {
        Source source = newSource(SPLITS);
        Discovery found = discover(source, null);
        Source copy = Descriptions.copy(source);

        Discovery foundByCopy = discover(copy, null);

        assertThat(foundByCopy.identity()).isEqualTo(found.identity());
        assertThat(offsets(foundByCopy, SplitRange::to)).isEqualTo(offsets(found, SplitRange::to));
        assertThat(Reading.rowsOf(copy, Descriptions.copy(found).backlog()))
                .isEqualTo(Reading.rowsOf(source, found.backlog()));
    }

    @Test
    protected final void aReplayedRangeGivesExactlyItsRows() {
        Source source = newSource(SPLITS);
        SplitRange whole = longest(discover(source, null));
        try (Reading first = new Reading(source)) {
            first.assign(List.of(whole));
            List<Row> rows = first.finish();

            for (SplitRange range : partsOf(whole, first.reportedOffsets())) {
                assertThat(Reading.rowsOf(source, List.of(range)))
                        .as("the rows from %d to %d", range.from(), range.to())
                        .isEqualTo(rows.stream()
                                .filter(row -> row.offset() >= range.from() && row.offset() < range.to())
                                .toList());
            }
        }
    }

    @Test
    protected final void aReaderTakesMoreRangesWhileItReadsAndWhenItIsDone() {
        Source source = newSource(SPLITS);
        List<SplitRange> backlog = discover(source, null).backlog();
        List<Row> expected = new ArrayList<>(Reading.rowsOf(source, backlog));
        try (Reading reading = new Reading(source)) {
            for (SplitRange range : backlog) {
                reading.assign(List.of(range));
                reading.poll();
            }
            assertThat(reading.finish()).isEqualTo(expected);

            reading.assign(backlog.subList(0, 1));
            expected.addAll(Reading.rowsOf(source, backlog.subList(0, 1)));
            assertThat(reading.finish()).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Test
    protected final void aStoredOffsetIsResumedAndASplitWithoutOneStartsAtItsBeginning() {
        Source source = newSource(SPLITS);
        Discovery first = discover(source, null);
        SplitRange finished = longest(first);

        Discovery resumed = discover(
                source,
                new SourcePosition(first.identity(), Map.of(finished.split().id(), finished.to())));

        Map<String, Long> starts = new HashMap<>(offsets(first, SplitRange::from));
        starts.put(finished.split().id(), finished.to());
        assertThat(offsets(resumed, SplitRange::from)).isEqualTo(starts);
        assertThat(offsets(resumed, SplitRange::to)).isEqualTo(offsets(first, SplitRange::to));
    }

    @Test
    protected final void aLimitResumesWithTheRowsThatItHadLeft() {
        Source limited =
                Pipeline.named("first").read(newSource(SPLITS)).limit(252).source();
        Discovery first = discover(limited, null);
        List<Row> rows = Reading.rowsOf(limited, first.backlog());

        Discovery resumed = discover(
                limited,
                new SourcePosition(
                        first.identity(), Map.of(longest(first).split().id(), 101L)));

        assertThat(rows).hasSize(252);
        assertThat(Reading.rowsOf(limited, resumed.backlog())).isEqualTo(rows.subList(101, 252));
    }

    @Test
    protected final void thePositionOfAnotherSourceIsRefused() {
        Discovery other = discover(newSource(SPLITS), null);
        SourcePosition foreign = new SourcePosition(other.identity(), offsets(other, SplitRange::to));
        Source source = newSource(SPLITS);

        assertThatThrownBy(() -> discover(source, foreign))
                .isInstanceOf(PipelineException.class)
                .isNotInstanceOf(TransientException.class);
    }

    /** Any split can be resumed where a reader has stood; a divisible one can start and end anywhere. */
    private static Set<SplitRange> partsOf(SplitRange whole, List<Long> reportedOffsets) {
        Split split = whole.split();
        Set<SplitRange> parts = new LinkedHashSet<>(List.of(whole));
        reportedOffsets.stream()
                .filter(offset -> offset < whole.to())
                .limit(RANDOM_RANGES)
                .forEach(offset -> parts.add(new SplitRange(split, offset, whole.to())));
        if (split.isDivisible()) {
            parts.add(new SplitRange(split, whole.from(), whole.from() + 1));
            parts.add(new SplitRange(split, whole.to() - 1, whole.to()));
            Random random = new Random(1);
            for (int i = 0; i < RANDOM_RANGES; i++) {
                long from = random.nextLong(whole.from(), whole.to());
                parts.add(new SplitRange(split, from, random.nextLong(from, whole.to()) + 1));
            }
        }
        return parts;
    }

    private static Discovery discover(Source source, @Nullable SourcePosition stored) {
        try (SplitEnumerator enumerator = source.openEnumerator()) {
            return enumerator.discover(Optional.ofNullable(stored));
        }
    }

    private static SplitRange longest(Discovery found) {
        return Collections.max(found.backlog(), Comparator.comparingLong(SplitRange::length));
    }

    private static Map<String, Long> offsets(Discovery found, Function<SplitRange, Long> offset) {
        return found.backlog().stream()
                .collect(Collectors.toMap(range -> range.split().id(), offset));
    }

    private static List<String> values(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    }
}
