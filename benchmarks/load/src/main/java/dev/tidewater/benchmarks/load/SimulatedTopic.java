package dev.tidewater.benchmarks.load;

import dev.tidewater.Source;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Split;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.value.Schemas;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;

/** Splits that are named and numbered as a busy topic's partitions are, and which nobody reads. */
record SimulatedTopic(int splits) implements Source {
    static final long FIRST_OFFSET = 1_000_000_000;

    private record Partition(String id) implements Split {}

    @Override
    public Schema schema() {
        return Schemas.parse(
                "user_id long, event_id long, session_id long, ts timestamptz, amount double, score double,"
                        + " url string, referrer string, agent string, country string, kind string, campaign string");
    }

    @Override
    public SplitEnumerator openEnumerator() {
        return new SplitEnumerator() {
            @Override
            public Discovery discover(Optional<SourcePosition> stored) {
                Map<String, Long> offsets = stored.map(SourcePosition::offsets).orElse(Map.of());
                return new Discovery(
                        Map.of(),
                        IntStream.range(0, splits)
                                .mapToObj(number -> new Partition("clickstream-" + number))
                                .map(split -> {
                                    long from = offsets.getOrDefault(split.id(), FIRST_OFFSET);
                                    return new SplitRange(split, from, from + SimulatedTasks.ROWS_PER_SPLIT);
                                })
                                .toList(),
                        Map.of(),
                        false);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public SplitReader openReader() {
        throw new UnsupportedOperationException("Simulated tasks read nothing");
    }
}
