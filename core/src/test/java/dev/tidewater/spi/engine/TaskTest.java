package dev.tidewater.spi.engine;

import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidewater.Counter;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.column.Batch;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskTest {
    private static final Schema SCHEMA = new Schema(required(1, "n", Types.LongType.get()));

    private final List<Long> written = new ArrayList<>();
    private final ScriptedSource source = new ScriptedSource();
    private final Task task = Task.handingOver(
            Pipeline.named("numbers").read(source).filter("n > 10"),
            batch -> IntStream.range(0, batch.size())
                    .forEach(row -> written.add(batch.offsets().get(row))));

    @BeforeEach
    void assign() {
        task.assign(List.of(new Assignment(new SplitRange(() -> "a", 10, 30), 20, Map.of("topic", "id"))));
    }

    @AfterEach
    void close() {
        task.close();
    }

    @Test
    void eachFlushHoldsWhatMovedSinceTheLast() {
        poll(output -> {
            output.emit(batch(10, 11, 13));
            output.count(Counter.TOMBSTONES, 1);
            output.advance("a", 15);
        });
        TaskResult first = task.flush();
        TaskResult idle = task.flush();
        poll(output -> output.advance("a", 18));
        TaskResult second = task.flush();

        assertThat(written).containsExactly(11L, 13L);
        assertThat(first.ranges()).extracting(SplitRange::from, SplitRange::to).containsExactly(tuple(10L, 15L));
        assertThat(first.sourceIdentity()).isEqualTo(Map.of("topic", "id"));
        assertThat(first.counts())
                .contains(
                        entry(Counter.ROWS_READ, 4L), entry(Counter.ROWS_DROPPED, 2L), entry(Counter.ROWS_WRITTEN, 2L));
        assertThat(idle.ranges()).isEmpty();
        assertThat(second.ranges()).extracting(SplitRange::from, SplitRange::to).containsExactly(tuple(15L, 18L));
        assertThat(second.counts()).isEmpty();
    }

    @Test
    void catchesUpAtTheBacklogsEndAndIsDoneAtTheRangesEnd() {
        assertThat(stateAt(10)).containsExactly(false, false, false);
        assertThat(stateAt(19)).containsExactly(true, false, false);
        assertThat(stateAt(25)).containsExactly(true, true, false);
        assertThat(stateAt(30)).containsExactly(true, true, true);
        assertThat(stateAt(30)).containsExactly(true, true, true);
    }

    @ParameterizedTest
    @CsvSource({"a, 9", "a, 31", "b, 15"})
    void aSourceThatLeavesItsRangeFailsTheTaskForGood(String split, long offset) {
        assertThatThrownBy(() -> poll(output -> output.advance(split, offset)))
                .hasMessageStartingWith("The source moved " + split + " to offset " + offset);

        assertThatIllegalStateException().isThrownBy(task::flush);
    }

    @Test
    void refusesASecondRangeOfTheSameSplit() {
        Assignment again = new Assignment(new SplitRange(() -> "a", 30, 40), 40, Map.of());

        assertThatIllegalArgumentException().isThrownBy(() -> task.assign(List.of(again)));
    }

    private List<Boolean> stateAt(long offset) {
        poll(output -> output.advance("a", offset));
        return List.of(task.hasMoved(), task.hasCaughtUp(), task.isDone());
    }

    private void poll(Consumer<SplitReader.Output> script) {
        source.script = script;
        task.poll(Duration.ZERO);
    }

    private static Batch batch(long... offsets) {
        LongColumn column = new LongColumn();
        LongStream.of(offsets).forEach(column::append);
        return new Batch(SCHEMA, List.of(column), "a", column);
    }

    private static final class ScriptedSource implements Source, SplitReader {
        Consumer<Output> script;

        @Override
        public Schema schema() {
            return SCHEMA;
        }

        @Override
        public SplitEnumerator openEnumerator() {
            throw new AssertionError("A task finds no splits");
        }

        @Override
        public SplitReader openReader() {
            return this;
        }

        @Override
        public void assign(List<SplitRange> ranges) {}

        @Override
        public void poll(Duration timeout, Output output) {
            script.accept(output);
        }

        @Override
        public void close() {}
    }
}
