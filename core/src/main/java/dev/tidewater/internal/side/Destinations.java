package dev.tidewater.internal.side;

import dev.tidewater.column.Batch;
import dev.tidewater.spi.Staged;
import java.util.Map;

/** Sums up which of a task's records go to which side table, in a way that neither order nor batching changes. */
public final class Destinations {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final Map<String, Long> openEnds;
    private long all;
    private long repeated;
    private long stored;

    /**
     * Checksums, which add up over tasks. They travel among the output.
     *
     * @param ofRoutes false if they are of dead letters
     * @param repeated of the records that the {@link OpenCommit} has too
     * @param stored of those among them that are known to be in their table
     */
    public record Sums(boolean ofRoutes, long all, long repeated, long stored) implements Staged {
        @Override
        public long bytes() {
            return 0;
        }
    }

    public Destinations(Anchor anchor) {
        openEnds = OpenCommit.endsIn(anchor.position().source());
    }

    /** Adds rows that are routed to a table, whether it takes them, holds them or refuses them. */
    public void addRouted(String table, Batch rows) {
        long seed = seed(table + "\n" + rows.split());
        long end = openEnds.getOrDefault(rows.split(), Long.MIN_VALUE);
        long[] offsets = rows.offsets().values();
        for (int row = 0; row < rows.size(); row++) {
            long hash = mix(seed ^ mix(offsets[row]));
            all += hash;
            repeated += offsets[row] < end ? hash : 0;
        }
    }

    /** Adds a dead letter. */
    public void addLetter(String split, long offset, boolean isStored) {
        long hash = mix(seed(split) ^ mix(offset));
        all += hash;
        if (offset < openEnds.getOrDefault(split, Long.MIN_VALUE)) {
            repeated += hash;
            stored += isStored ? hash : 0;
        }
    }

    /** Returns the sums since the last call. */
    public Sums flush(boolean ofRoutes) {
        Sums sums = new Sums(ofRoutes, all, repeated, stored);
        all = 0;
        repeated = 0;
        stored = 0;
        return sums;
    }

    // Checksums are stored, so this and the mixing must stay the same in every release.
    private static long seed(String name) {
        long hash = 1;
        for (int i = 0; i < name.length(); i++) {
            hash = mix(hash ^ name.charAt(i));
        }
        return hash;
    }

    private static long mix(long value) {
        long spread = (value ^ value >>> Integer.SIZE) * MULTIPLIER;
        return spread ^ Math.multiplyHigh(spread, MULTIPLIER);
    }
}
