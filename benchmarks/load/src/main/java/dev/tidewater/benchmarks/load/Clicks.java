package dev.tidewater.benchmarks.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** The soak's messages. Every value follows from the id, so that the table can be checked exactly. */
final class Clicks {
    static final String TOPIC = "clicks";
    static final String TABLE = "db.clicks";
    static final String COLUMNS = "id int, ts timestamptz, url string, amount double";

    private static final Instant FIRST = Instant.parse("2026-01-01T00:00:00Z");

    private Clicks() {}

    static byte[] message(int id) {
        return "{\"id\":%s,\"ts\":\"%s\",\"url\":\"%s\",\"amount\":%s}"
                .formatted(values(id).toArray())
                .getBytes(UTF_8);
    }

    /** The first way in which the table, as Iceberg's own reader sees it, differs from the first so many messages. */
    static Optional<String> difference(Table table, int messages) throws IOException {
        BitSet seen = new BitSet(messages);
        try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
            for (Record row : rows) {
                int id = row.get(0, Integer.class);
                Instant time = row.get(1, OffsetDateTime.class).toInstant();
                if (id >= messages || !values(id).equals(List.of(id, time, row.get(2), row.get(3)))) {
                    return Optional.of("The table holds " + row + ", which was never sent");
                }
                if (seen.get(id)) {
                    return Optional.of("The table holds row " + id + " twice");
                }
                seen.set(id);
            }
        }
        int missing = seen.nextClearBit(0);
        return missing < messages ? Optional.of("The table lacks row " + missing) : Optional.empty();
    }

    private static List<Object> values(int id) {
        return List.of(id, FIRST.plusMillis(id), "https://example.com/items/" + id * 7919L % 100_003, id % 1000 / 4.0);
    }
}
