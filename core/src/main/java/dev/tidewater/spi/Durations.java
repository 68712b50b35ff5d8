package dev.tidewater.spi;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Durations in plans and messages. */
public final class Durations {
    private Durations() {}

    /** Gives {@code 1m30s} for ninety seconds. */
    public static String describe(Duration duration) {
        return duration.truncatedTo(ChronoUnit.MILLIS)
                .toString()
                .substring("PT".length())
                .toLowerCase(Locale.ROOT);
    }
}
