package dev.tidewater.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Counter;
import dev.tidewater.Source;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Drives a reader as a task does, keeps what it gives, and holds it to its contract after every poll. */
final class Reading implements SplitReader.Output, AutoCloseable {
    final List<List<Object>> rows = new ArrayList<>();
    final List<Long> offsets = new ArrayList<>();
    final List<Integer> batchSizes = new ArrayList<>();
    final Map<String, Long> positions = new HashMap<>();
    final Map<Counter, Long> counts = new EnumMap<>(Counter.class);

    private final SplitReader reader;
    private final Map<String, Long> ends = new HashMap<>();
    private final Map<String, Long> lastEmitted = new HashMap<>();

    Reading(Source source) {
        reader = source.openReader();
    }

    static Discovery discover(Source source) {
        try (SplitEnumerator enumerator = source.openEnumerator()) {
            return enumerator.discover(Optional.empty());
        }
    }

    static Discovery resume(Source source, SourcePosition stored) {
        try (SplitEnumerator enumerator = source.openEnumerator()) {
            return enumerator.discover(Optional.of(stored));
        }
    }

    /** The position of a pipeline that has read a topic's first partition up to an offset. */
    static SourcePosition storedAt(TestTopic topic, long offset) {
        return new SourcePosition(discover(topic.source()).identity(), Map.of(topic.split(0), offset));
    }

    /** A range of the source's first split. */
    static SplitRange range(Source source, long from, long to) {
        return new SplitRange(discover(source).backlog().get(0).split(), from, to);
    }

    static Reading ofBacklog(Source source) {
        return of(source, discover(source).backlog().toArray(SplitRange[]::new));
    }

    static Reading of(Source source, SplitRange... ranges) {
        try (Reading reading = new Reading(source)) {
            return reading.assign(ranges).finish();
        }
    }

    Reading assign(SplitRange... ranges) {
        List<SplitRange> work =
                List.of(ranges).stream().filter(range -> range.length() > 0).toList();
        for (SplitRange range : work) {
            positions.put(range.split().id(), range.from());
            ends.put(range.split().id(), range.to());
            lastEmitted.remove(range.split().id());
        }
        reader.assign(work);
        return this;
    }

    void poll(Duration timeout) {
        reader.poll(timeout, this);
        lastEmitted.forEach((split, offset) -> assertThat(offset).isLessThan(positions.get(split)));
    }

    Reading until(BooleanSupplier condition) {
        TestTopic.await(() -> {
            poll(Duration.ofMillis(50));
            return condition.getAsBoolean();
        });
        return this;
    }

    Reading untilRows(int count) {
        return until(() -> rows.size() >= count);
    }

    Reading finish() {
        return until(() -> positions.equals(ends));
    }

    /** The first column. */
    List<Object> values() {
        return rows.stream().map(row -> row.get(0)).toList();
    }

    @Override
    public void emit(Batch batch) {
        batchSizes.add(batch.size());
        assertThat(batch.offsets().get(0))
                .isGreaterThanOrEqualTo(positions.get(batch.split()))
                .isGreaterThan(lastEmitted.getOrDefault(batch.split(), -1L));
        for (int row = 0; row < batch.size(); row++) {
            List<Object> values = new ArrayList<>();
            for (Column column : batch.columns()) {
                values.add(JavaValues.get(column, row));
            }
            rows.add(values);
            offsets.add(batch.offsets().get(row));
        }
        lastEmitted.put(batch.split(), batch.offsets().get(batch.size() - 1));
    }

    @Override
    public void advance(String split, long nextOffset) {
        assertThat(nextOffset).isBetween(positions.get(split), ends.get(split));
        positions.put(split, nextOffset);
    }

    @Override
    public void count(Counter counter, long amount) {
        counts.merge(counter, amount, Long::sum);
    }

    @Override
    public void close() {
        reader.close();
    }
}
