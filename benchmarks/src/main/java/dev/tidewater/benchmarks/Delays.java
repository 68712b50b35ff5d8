package dev.tidewater.benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * The time from sending to readable of some batches, in the order of their sending.
 *
 * @param unread how many never became readable; theirs is the time until the last look
 */
record Delays(List<Double> seconds, int unread) {
    /** The growth of the median, from the first quarter to the last, that shows a backlog. */
    private static final double MOST_GROWTH_SECONDS = 1;

    /** When a snapshot was first seen, and how many messages of each partition it holds. */
    record Sighting(long nanos, List<Long> messages) {}

    /** Batch n went to partition n modulo {@link Inputs#PARTS}. It is readable once all of its messages are. */
    static Delays of(long[] sentNanos, int firstMeasured, int batchMessages, List<Sighting> sightings, long lastLook) {
        Double[] seconds = new Double[sentNanos.length - firstMeasured];
        int unread = 0;
        for (int batch = firstMeasured; batch < sentNanos.length; batch++) {
            int part = batch % Inputs.PARTS;
            long needed = (batch / Inputs.PARTS + 1L) * batchMessages;
            var readable = sightings.stream()
                    .filter(seen -> seen.messages.get(part) >= needed)
                    .findFirst();
            unread += readable.isEmpty() ? 1 : 0;
            seconds[batch - firstMeasured] = (readable.map(Sighting::nanos).orElse(lastLook) - sentNanos[batch]) / 1e9;
        }
        return new Delays(Arrays.asList(seconds), unread);
    }

    double percentile(int percent) {
        return percentile(seconds, percent);
    }

    boolean keepsUp() {
        return unread == 0 && growth() <= MOST_GROWTH_SECONDS;
    }

    @Override
    public String toString() {
        String figures = String.format(
                Locale.ROOT, "p50 %.2f s, p99 %.2f s, max %.2f s", percentile(50), percentile(99), percentile(100));
        if (unread > 0) {
            return String.format(
                    Locale.ROOT,
                    "CANNOT KEEP UP: %.0f%% were unreadable at the end, so these are lower bounds: %s",
                    100.0 * unread / seconds.size(),
                    figures);
        }
        return keepsUp()
                ? figures
                : String.format(Locale.ROOT, "CANNOT KEEP UP: the delay grew by %.1f s: %s", growth(), figures);
    }

    private double growth() {
        int quarter = Math.max(1, seconds.size() / 4);
        return percentile(seconds.subList(seconds.size() - quarter, seconds.size()), 50)
                - percentile(seconds.subList(0, quarter), 50);
    }

    private static double percentile(List<Double> values, int percent) {
        return values.stream().sorted().toList().get((values.size() * percent + 99) / 100 - 1);
    }
}
