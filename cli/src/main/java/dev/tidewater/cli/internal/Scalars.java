package dev.tidewater.cli.internal;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the values of keys and options. A refusal says what to write, and never repeats the text. */
public final class Scalars {
    private static final Pattern WHOLE = Pattern.compile("0|-?[1-9][0-9]*");
    private static final Pattern SHARE = Pattern.compile("0(\\.[0-9]+)?|1(\\.0+)?");
    private static final Pattern SIZE = Pattern.compile("(0|[1-9][0-9]{0,17}) ?(B|KiB|MiB|GiB)?");
    private static final Pattern DURATION = Pattern.compile(
            "(?:([0-9]{1,5}) ?d ?)?(?:([0-9]{1,6}) ?h ?)?(?:([0-9]{1,8}) ?m(?:in)? ?)?(?:([0-9]{1,9}) ?s ?)?(?:([0-9]{1,12}) ?ms)?");
    private static final List<ChronoUnit> DURATION_UNITS =
            List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS, ChronoUnit.MILLIS);
    private static final List<String> SIZE_UNITS = List.of("B", "KiB", "MiB", "GiB");

    private Scalars() {}

    public static boolean bool(String text) {
        require(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"), "write true or false");
        return Boolean.parseBoolean(text);
    }

    public static long whole(String text) {
        require(WHOLE.matcher(text).matches(), "write a whole number in plain digits, without a leading zero");
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("it does not fit in 64 bits");
        }
    }

    public static int narrow(long number) {
        require(number == (int) number, "it must be at most " + Integer.MAX_VALUE);
        return (int) number;
    }

    public static double share(String text) {
        require(SHARE.matcher(text).matches(), "write a number from 0 to 1, such as 0.05");
        return Double.parseDouble(text);
    }

    public static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text);
        require(
                !text.isEmpty() && parts.matches(),
                "write whole numbers with units, such as 500ms, 30s, 1m30s, 2h or 7d");
        Duration sum = Duration.ZERO;
        for (int i = 0; i < DURATION_UNITS.size(); i++) {
            String count = parts.group(i + 1);
            sum = count == null ? sum : sum.plus(Long.parseLong(count), DURATION_UNITS.get(i));
        }
        return sum;
    }

    public static long bytes(String text) {
        Matcher parts = SIZE.matcher(text);
        require(parts.matches(), "write a whole number of bytes, or of KiB, MiB or GiB, such as 128MiB");
        long count = Long.parseLong(parts.group(1));
        int shift = parts.group(2) == null ? 0 : 10 * SIZE_UNITS.indexOf(parts.group(2));
        require(count <= Long.MAX_VALUE >> shift, "it does not fit in 64 bits");
        return count << shift;
    }

    public static Instant instant(String text) {
        try {
            return OffsetDateTime.parse(text.replaceFirst(" ", "T")).toInstant();
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("write a time with its offset from UTC, such as 2026-03-01T09:00:00Z");
        }
    }

    public static char character(String text) {
        require(text.length() == 1, "write one character in double quotes, such as \";\" or \"\\t\"");
        return text.charAt(0);
    }

    private static void require(boolean holds, String advice) {
        if (!holds) {
            throw new IllegalArgumentException(advice);
        }
    }
}
