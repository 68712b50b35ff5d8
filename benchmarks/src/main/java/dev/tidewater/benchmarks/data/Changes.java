package dev.tidewater.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.benchmarks.contender.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * One partition's seeded changes, as JSON messages of whole rows of a flat shape. New keys come at a steady rate, and
 * every other change replaces the row of any earlier key. So the table grows, while all commits have the same mix.
 */
public final class Changes {
    private static final long FIRST_MILLIS = 1_767_225_600_000L;
    private static final String SOURCE =
            ",\"source\":{\"connector\":\"postgresql\",\"name\":\"pg\",\"snapshot\":\"false\","
                    + "\"db\":\"shop\",\"schema\":\"public\",\"table\":\"users\",\"ts_ms\":";

    private final Messages rows;
    private final int keyPlace;
    private final int part;
    private final int parts;
    private final long changes;
    private final long[] latestHashes;
    private final SplittableRandom random;
    private long count;
    private int keysSoFar;

    /** So many changes over so many keys, which no other of the parts has. There are no more keys than changes. */
    public Changes(Shape shape, int part, int parts, long changes, int keys) {
        this.rows = new Messages(shape, part);
        this.keyPlace = shape.placeOf(Workload.KEY);
        this.part = part;
        this.parts = parts;
        this.changes = changes;
        this.latestHashes = new long[keys];
        this.random = new SplittableRandom(parts + part);
    }

    /** The next change, in UTF-8. */
    public byte[] next() {
        boolean isNew = keysSoFar * changes <= count++ * latestHashes.length;
        int key = isNew ? keysSoFar++ : random.nextInt(keysSoFar);
        List<Object> row = new ArrayList<>(rows.draw());
        row.set(keyPlace, (long) key * parts + part);
        latestHashes[key] = QuickSum.hash(row.size(), row::get);
        return rows.json(row);
    }

    /** The next change as Debezium sends it for PostgreSQL, which by default gives no earlier row. */
    public byte[] nextAsDebezium() {
        int keysBefore = keysSoFar;
        String after = new String(next(), UTF_8);
        long millis = FIRST_MILLIS + count;
        return ("{\"before\":null,\"after\":" + after + SOURCE + millis + ",\"txId\":" + count + ",\"lsn\":"
                        + count * 128 + "},\"op\":\"" + (keysSoFar > keysBefore ? 'c' : 'u') + "\",\"ts_ms\":" + millis
                        + "}")
                .getBytes(UTF_8);
    }

    /** The {@link QuickSum} of each key's last row so far. */
    public Checksum checksum() {
        return new Checksum(keysSoFar, Arrays.stream(latestHashes).sum());
    }
}
