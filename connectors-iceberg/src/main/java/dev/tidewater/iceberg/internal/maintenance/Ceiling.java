package dev.tidewater.iceberg.internal.maintenance;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Snapshot;

/**
 * How much history a table keeps at most, whatever its age. Every commit reads and writes all of it, so the cost goes
 * by its bytes, most of which may be positions.
 */
record Ceiling(long snapshots, long bytes) {
    // However large they are, those who follow the table get the snapshots of one pass.
    private static final int FEWEST_SNAPSHOTS = 20;

    /** A snapshot's time, and about what it takes in the metadata file. */
    record Entry(long millis, long bytes) {
        // Its ids and times, the names of its fields, and its line in the snapshot log.
        private static final int FIXED_BYTES = 270;
        private static final int PUNCTUATION_BYTES = "\"\":\"\",".length();

        static Entry of(Snapshot snapshot) {
            long bytes = FIXED_BYTES + length(Objects.requireNonNullElse(snapshot.manifestListLocation(), ""));
            Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
            for (Map.Entry<String, String> part : summary.entrySet()) {
                bytes += length(part.getKey()) + length(part.getValue()) + PUNCTUATION_BYTES;
            }
            return new Entry(snapshot.timestampMillis(), bytes);
        }

        // A position is JSON within JSON, so each of its quotation marks is escaped.
        private static long length(String text) {
            return text.length() + text.chars().filter(c -> c == '"').count();
        }
    }

    static Ceiling of(Map<String, String> properties) {
        return new Ceiling(
                MaintenanceProperties.number(properties, MaintenanceProperties.MAX_SNAPSHOTS, 1, Long.MAX_VALUE),
                MaintenanceProperties.number(properties, MaintenanceProperties.MAX_HISTORY_BYTES, 1, Long.MAX_VALUE));
    }

    /** The time of the oldest snapshot that fits, or the earliest time of all if every one does. */
    long cutoff(List<Entry> history) {
        List<Entry> newestFirst = history.stream()
                .sorted(Comparator.comparingLong(Entry::millis).reversed())
                .toList();
        if (newestFirst.size() < 2) {
            return Long.MIN_VALUE;
        }
        long sum = newestFirst.get(0).bytes();
        for (int kept = 1; kept < newestFirst.size(); kept++) {
            sum += newestFirst.get(kept).bytes();
            if (kept >= snapshots || (sum > bytes && kept >= FEWEST_SNAPSHOTS)) {
                return newestFirst.get(kept - 1).millis();
            }
        }
        return Long.MIN_VALUE;
    }
}
