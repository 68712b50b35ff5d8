package dev.tidewater.benchmarks.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A soak's readings in six equal periods. The first two are the warm-up, and the third is the measure of the rest. */
record Trend(List<Reading> readings, double seconds) {
    static final int PERIODS = 6;

    private static final int EARLY = 2;

    /** What is not flat. A period without a reading is no proof of flatness, so it counts too. */
    List<String> failures() {
        List<String> failures = new ArrayList<>();
        for (Gauge gauge : Gauge.values()) {
            double limit = gauge.limit(figure(gauge, EARLY));
            for (int period = EARLY; period < PERIODS; period++) {
                double figure = figure(gauge, period);
                if (Double.isNaN(figure)) {
                    failures.add(format("%s has no reading in minutes %s", gauge.title, minutes(period)));
                } else if (figure > limit) {
                    failures.add(format(
                            "%s is %.1f in minutes %s, above the limit of %.1f",
                            gauge.title, figure, minutes(period), limit));
                }
            }
        }
        return failures;
    }

    /** In Markdown. */
    String table() {
        List<String> rows = new ArrayList<>();
        rows.add(IntStream.range(0, PERIODS)
                .mapToObj(period -> minutes(period) + (period < EARLY ? ", warm-up" : ""))
                .collect(Collectors.joining(" | ", "| Minutes | ", " | Limit |")));
        rows.add("|---".repeat(PERIODS + 2) + "|");
        for (Gauge gauge : Gauge.values()) {
            String limit = format(" | %.1f |", gauge.limit(figure(gauge, EARLY)));
            rows.add(IntStream.range(0, PERIODS)
                    .mapToObj(period -> format("%.1f", figure(gauge, period)))
                    .collect(Collectors.joining(" | ", "| " + gauge.title + " | ", limit)));
        }
        return String.join("\n", rows);
    }

    private double figure(Gauge gauge, int period) {
        return gauge.figure(readings.stream()
                .filter(reading -> reading.gauge() == gauge && (int) (reading.seconds() * PERIODS / seconds) == period)
                .map(Reading::value)
                .toList());
    }

    private String minutes(int period) {
        double length = seconds / 60 / PERIODS;
        return format("%.1f-%.1f", period * length, (period + 1) * length).replace(".0", "");
    }

    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
