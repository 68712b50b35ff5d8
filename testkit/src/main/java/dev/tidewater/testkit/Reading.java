package dev.tidewater.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Counter;
import dev.tidewater.Source;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.testkit.internal.Batches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;

/** Drives a reader, keeps its rows, and fails as soon as it breaks the contract of {@link SplitReader}. */
final class Reading implements SplitReader.Output, AutoCloseable {
    private final Schema schema;
    private final SplitReader reader;
    private final List<Row> rows = new ArrayList<>();
    private final Map<String, SplitRange> remaining = new HashMap<>();
    private final Map<String, Long> lastEmitted = new HashMap<>();
    private final List<Long> reportedOffsets = new ArrayList<>();

    Reading(Source source) {
        schema = source.schema();
        reader = source.openReader();
    }

    /** Reads ranges to their ends, with a reader of their own. */
    static List<Row> rowsOf(Source source, List<SplitRange> ranges) {
        try (Reading reading = new Reading(source)) {
            reading.assign(ranges);
            return reading.finish();
        }
    }

    void assign(List<SplitRange> ranges) {
        for (SplitRange range : ranges) {
            remaining.put(range.split().id(), range);
            lastEmitted.remove(range.split().id());
        }
        reader.assign(ranges);
    }

    void poll() {
        reader.poll(Duration.ofMillis(50), this);
        lastEmitted.forEach((split, offset) -> assertThat(offset)
                .as("the last row of %s when a poll returns, against the offset advanced to", split)
                .isLessThan(remaining(split).from()));
    }

    /** Polls until every range is done, and returns all rows so far, by split and then in the order of arrival. */
    List<Row> finish() {
        Eventually.until("the reader has advanced to the end of every range", () -> {
            poll();
            return remaining.values().stream().allMatch(range -> range.length() == 0);
        });
        return rows.stream().sorted(Comparator.comparing(Row::split)).toList();
    }

    List<Long> reportedOffsets() {
        return reportedOffsets;
    }

    @Override
    public void emit(Batch batch) {
        assertThat(batch.schema().asStruct()).as("a batch's schema").isEqualTo(schema.asStruct());
        SplitRange range = remaining(batch.split());
        for (Row row : Batches.rows(batch)) {
            assertThat(row.offset())
                    .as("the offset of a row of %s", row.split())
                    .isGreaterThanOrEqualTo(range.from())
                    .isGreaterThanOrEqualTo(lastEmitted.getOrDefault(row.split(), Long.MIN_VALUE))
                    .isLessThan(range.to());
            lastEmitted.put(row.split(), row.offset());
            rows.add(row);
        }
    }

    @Override
    public void advance(String split, long nextOffset) {
        SplitRange range = remaining(split);
        assertThat(nextOffset).as("the offset that %s advanced to", split).isBetween(range.from(), range.to());
        remaining.put(split, new SplitRange(range.split(), nextOffset, range.to()));
        reportedOffsets.add(nextOffset);
    }

    @Override
    public void count(Counter counter, long amount) {
        assertThat(counter)
                .as("a counter that a reader adds to; the task counts these itself")
                .isNotIn(Counter.ROWS_READ, Counter.ROWS_WRITTEN, Counter.BYTES_WRITTEN);
    }

    @Override
    public void close() {
        reader.close();
    }

    private SplitRange remaining(String split) {
        SplitRange range = remaining.get(split);
        if (range == null) {
            throw new AssertionError("The reader reported on " + split + ", which it was not given");
        }
        return range;
    }
}
