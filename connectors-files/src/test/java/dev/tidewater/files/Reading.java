package dev.tidewater.files;

import dev.tidewater.Counter;
import dev.tidewater.Source;
import dev.tidewater.column.Batch;
import dev.tidewater.column.JavaValues;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.value.Schemas;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads a source without an engine. A row is its values with bars between them. */
final class Reading implements SplitReader.Output {
    private final List<String> rows = new ArrayList<>();
    private long reached;

    static List<String> rows(Source source) {
        return rows(source, backlog(source));
    }

    /** Reads each file in pieces of this many offsets, as that many tasks would. */
    static List<String> rowsInPieces(Source source, long length) {
        List<SplitRange> pieces = new ArrayList<>();
        for (SplitRange whole : backlog(source)) {
            for (long from = 0; from < whole.to(); from += length) {
                pieces.add(new SplitRange(whole.split(), from, Math.min(whole.to(), from + length)));
            }
        }
        return rows(source, pieces);
    }

    static List<String> rows(Source source, List<SplitRange> ranges) {
        Reading reading = new Reading();
        try (SplitReader reader = source.openReader()) {
            for (SplitRange range : ranges) {
                reader.assign(List.of(range));
                do {
                    reader.poll(Duration.ZERO, reading);
                } while (reading.reached < range.to());
            }
        }
        return reading.rows;
    }

    static List<SplitRange> backlog(Source source) {
        try (SplitEnumerator enumerator = source.openEnumerator()) {
            return enumerator.discover(Optional.empty()).backlog();
        }
    }

    static String schema(Source source) {
        return Schemas.describe(source.schema());
    }

    @Override
    public void emit(Batch batch) {
        IntStream.range(0, batch.size())
                .forEach(row -> rows.add(batch.columns().stream()
                        .map(column -> String.valueOf(JavaValues.get(column, row)))
                        .collect(Collectors.joining("|"))));
    }

    @Override
    public void advance(String split, long nextOffset) {
        reached = nextOffset;
    }

    @Override
    public void count(Counter counter, long amount) {}
}
