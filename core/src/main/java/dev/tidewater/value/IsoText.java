package dev.tidewater.value;

/** The parts of ISO 8601 text, read in place. Each returns {@link #INVALID} for what is malformed or impossible. */
final class IsoText {
    static final int INVALID = Integer.MIN_VALUE;
    static final int DATE_LENGTH = "2024-03-09".length();
    static final int SECONDS_PER_DAY = 86_400;
    static final int NANO_DIGITS = 9;
    static final int MICRO_DIGITS = 6;

    private static final int MINUTES_LENGTH = "14:25".length();
    private static final int SECONDS_LENGTH = "14:25:36".length();
    // A template has a zero digit where a digit belongs: "00-00-00" and "00:00:00".
    private static final long DATE_TEMPLATE = 0x30302D30302D3030L;
    private static final long TIME_TEMPLATE = 0x30303A30303A3030L;
    private static final long ZERO_SECONDS = 0x30303AL << MINUTES_LENGTH * Byte.SIZE;
    // Added to a byte's difference from the template, this sets its high bit if it is over 9, or over 0 for a sign.
    private static final long TOLERANCE = 0x76767F76767F7676L;
    private static final int[] DAYS_BEFORE_MONTH = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    private static final int DAYS_FROM_YEAR_0_TO_1970 = 719_528;

    private IsoText() {}

    /** Reads {@code 2024-03-09} as days since 1970. */
    static int epochDay(byte[] bytes, int at, int limit) {
        if (limit - at < DATE_LENGTH) {
            return INVALID;
        }
        int century = twoDigits(bytes, at, limit);
        long pairs = threePairs(Words.get(bytes, at + 2), DATE_TEMPLATE);
        int month = pair(pairs, 1);
        if (century < 0 || pairs < 0 || month < 1 || month > 12) {
            return INVALID;
        }
        int yearOfCentury = pair(pairs, 0);
        int leap = ((yearOfCentury == 0 ? century : yearOfCentury) & 3) == 0 ? 1 : 0;
        int monthStart = DAYS_BEFORE_MONTH[month - 1] + (month > 2 ? leap : 0);
        int monthEnd = DAYS_BEFORE_MONTH[month] + (month > 1 ? leap : 0);
        int day = pair(pairs, 2);
        if (day < 1 || monthStart + day > monthEnd) {
            return INVALID;
        }
        int year = century * 100 + yearOfCentury;
        int earlierLeapYears = ((year + 3) >> 2) - (year + 99) / 100 + (year + 399) / 400;
        return year * 365 + earlierLeapYears + monthStart + day - 1 - DAYS_FROM_YEAR_0_TO_1970;
    }

    static boolean separatesDateFromTime(byte b) {
        return b == 'T' || b == ' ' || b == 't';
    }

    /**
     * Reads {@code 14:25}, {@code 14:25:36} or {@code 14:25:36.120}, cut at nanoseconds. The result is negative, or
     * holds {@link #secondOfDay}, {@link #nanoOfSecond} and {@link #length}.
     */
    static long time(byte[] bytes, int at, int limit) {
        long word = Words.get(bytes, at, limit);
        int length = SECONDS_LENGTH;
        if ((byte) (word >>> MINUTES_LENGTH * Byte.SIZE) != ':') {
            word = (word & ~(-1L << MINUTES_LENGTH * Byte.SIZE)) | ZERO_SECONDS;
            length = MINUTES_LENGTH;
        }
        long pairs = threePairs(word, TIME_TEMPLATE);
        if (pairs < 0 || pair(pairs, 0) > 23 || pair(pairs, 1) > 59 || pair(pairs, 2) > 59) {
            return INVALID;
        }
        long second = pair(pairs, 0) * 3600L + pair(pairs, 1) * 60L + pair(pairs, 2);
        int end = at + length;
        boolean fraction = length == SECONDS_LENGTH && end < limit && (bytes[end] == '.' || bytes[end] == ',');
        // An invalid fraction is negative, and so makes the whole negative.
        return second << 40 | (fraction ? fraction(bytes, end + 1, limit) : length);
    }

    static int secondOfDay(long time) {
        return (int) (time >>> 40);
    }

    static int nanoOfSecond(long time) {
        return (int) (time >>> 8);
    }

    static int length(long time) {
        return (int) time & 0xFF;
    }

    /** Returns the value of two digits, or a negative number. */
    static int twoDigits(byte[] bytes, int at, int limit) {
        boolean digits = limit - at >= 2 && Numerals.isDigit(bytes[at]) && Numerals.isDigit(bytes[at + 1]);
        return digits ? (bytes[at] - '0') * 10 + bytes[at + 1] - '0' : INVALID;
    }

    private static long fraction(byte[] bytes, int at, int limit) {
        long word = Words.get(bytes, at, limit);
        int digits = Numerals.leadingDigits(word);
        if (digits == 0) {
            return INVALID;
        }
        long nanos = Numerals.valueOf(word, digits) * Numerals.powerOfTen(NANO_DIGITS - digits);
        if (digits == Long.BYTES) {
            word = Words.get(bytes, at + digits, limit);
            int more = Numerals.leadingDigits(word);
            nanos += more > 0 ? word & 0x0F : 0;
            digits += more;
        }
        return nanos << 8 | (SECONDS_LENGTH + 1 + digits);
    }

    private static long threePairs(long word, long template) {
        long digits = word ^ template;
        if ((((digits + TOLERANCE) | digits) & Words.HIGH_BITS) != 0) {
            return INVALID;
        }
        return digits * 10 + (digits >>> Byte.SIZE);
    }

    private static int pair(long pairs, int index) {
        return (int) (pairs >>> index * 3 * Byte.SIZE) & 0xFF;
    }
}
