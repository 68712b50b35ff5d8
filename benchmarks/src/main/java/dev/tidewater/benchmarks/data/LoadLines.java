package dev.tidewater.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;

/** The rows of {@link Messages} as {@code LOAD DATA} takes them. Only for a flat shape with no nulls or escapes. */
public final class LoadLines {
    private final Messages rows;
    private Checksum sum = Checksum.EMPTY;

    /** The same shape and seed give the same rows as {@link Messages} does. */
    public LoadLines(Shape shape, long seed) {
        this.rows = new Messages(shape, seed);
    }

    /** The next line, without its end. */
    public byte[] next() {
        List<?> row = rows.draw();
        sum = sum.plus(new Checksum(1, QuickSum.hash(row.size(), row::get)));
        return row.stream()
                .map(value -> value instanceof Instant
                        ? value.toString().replace('T', ' ').replace("Z", "")
                        : value.toString())
                .collect(joining("\t"))
                .getBytes(UTF_8);
    }

    /** The {@link QuickSum} of all lines so far. */
    public Checksum checksum() {
        return sum;
    }
}
