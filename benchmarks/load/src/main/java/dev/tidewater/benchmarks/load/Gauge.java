package dev.tidewater.benchmarks.load;

import java.util.List;

/** What the soak watches, and by how much each may exceed its figure in the first period after the warm-up. */
enum Gauge {
    // The lowest readings are those between passes of maintenance. A leak raises them too.
    HEAP("Live heap p10, MB", 0.1, 0.1, 0),
    NATIVE("Tracked native, MB", 0.5, 0.1, 0),
    RESIDENT("Resident less heap, MB", 0.5, 0.15, 0),
    THREADS("Threads", 0.5, 0, 2),
    DESCRIPTORS("Descriptors", 0.5, 0, 3),
    COMMIT_CPU("Commit CPU, ms", 0.5, 0.25, 0),
    // The quickest commits are those that did not wait for others' writes to the disk.
    COMMIT_WALL("Commit wall p10, ms", 0.1, 0.5, 0);

    final String title;
    private final double quantile;
    private final double share;
    private final double count;

    Gauge(String title, double quantile, double share, double count) {
        this.title = title;
        this.quantile = quantile;
        this.share = share;
        this.count = count;
    }

    /** A period's one figure, or NaN if it has no reading. */
    double figure(List<Double> readings) {
        return readings.stream()
                .sorted()
                .skip((long) (readings.size() * quantile))
                .findFirst()
                .orElse(Double.NaN);
    }

    double limit(double early) {
        return early * (1 + share) + count;
    }
}
