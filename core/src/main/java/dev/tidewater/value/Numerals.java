package dev.tidewater.value;

/**
 * The grammar of numbers, in linear time: a sign, digits around an optional point, and an optional exponent.
 *
 * <p>A number's <em>shape</em> is where its last non-zero digit ends and the power of ten that this digit stands for,
 * packed into a long so that nothing is allocated.
 */
final class Numerals {
    /** The shape of text that is not a number. */
    static final long MALFORMED = Long.MIN_VALUE;

    /** Any number of up to this many digits fits a long. */
    static final int SAFE_DIGITS = 18;

    static final String OUT_OF_RANGE = "it is out of range";

    // Further from zero than any text is long, so that clamping an exponent changes no verdict.
    private static final long MAX_EXPONENT = 1L << 40;
    private static final int MAX_POWER = 1 << 30;
    private static final long[] POWERS_OF_TEN = new long[SAFE_DIGITS + 1];

    static {
        POWERS_OF_TEN[0] = 1;
        for (int i = 1; i < POWERS_OF_TEN.length; i++) {
            POWERS_OF_TEN[i] = POWERS_OF_TEN[i - 1] * 10;
        }
    }

    private Numerals() {}

    static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    static boolean isDigit(int b) {
        return b >= '0' && b <= '9';
    }

    /** How many of a word's bytes, from its first, are digits. */
    static int leadingDigits(long word) {
        long values = word ^ '0' * Words.EACH_BYTE;
        // A carry only leaves a byte that is no digit, so it cannot hide the first such byte.
        return Words.bytesBefore(((values + 0x76 * Words.EACH_BYTE) | values) & Words.HIGH_BITS);
    }

    /** The value of a word's first one to eight bytes, which are digits. */
    static long valueOf(long word, int digits) {
        long values = (word & 0x0F * Words.EACH_BYTE) << (Long.BYTES - digits) * Byte.SIZE;
        // Each product adds every lane, scaled, to the one after it.
        long pairs = (values * (10 << 8 | 1) >>> 8) & 0x00FF00FF00FF00FFL;
        long fours = (pairs * (100 << 16 | 1) >>> 16) & 0x0000FFFF0000FFFFL;
        return fours * (10_000L << 32 | 1) >>> 32;
    }

    static long shape(byte[] bytes, int from, int to) {
        int first = afterSign(bytes, from, to);
        int point = -1;
        int significantEnd = from;
        int at = first;
        for (; at < to; at++) {
            byte b = bytes[at];
            if (isDigit(b)) {
                significantEnd = b == '0' ? significantEnd : at + 1;
            } else if (b == '.' && point < 0) {
                point = at;
            } else {
                break;
            }
        }
        long exponent = at == to ? 0 : exponent(bytes, at, to);
        if (at - first == (point < 0 ? 0 : 1) || exponent == MALFORMED) {
            return MALFORMED;
        }
        if (significantEnd == from) {
            return from;
        }
        int wholeEnd = point < 0 ? at : point;
        long power = exponent + wholeEnd - significantEnd + (significantEnd > wholeEnd ? 1 : 0);
        return Math.max(-MAX_POWER, Math.min(MAX_POWER, power)) << Integer.SIZE | significantEnd;
    }

    /** Where the last non-zero digit ends. For zero, it is where the text starts. */
    static int significantEnd(long shape) {
        return (int) shape;
    }

    /** The power of ten that the last non-zero digit stands for. For zero, it is 0. */
    static int power(long shape) {
        return (int) (shape >> Integer.SIZE);
    }

    /**
     * Returns the number times ten to the scale, rounded down.
     *
     * @throws ArithmeticException if that does not fit a long
     */
    static long floor(byte[] bytes, int from, long shape, int scale) {
        int power = power(shape) + scale;
        int end = significantEnd(shape);
        for (int dropped = 0; dropped < -power && end > from; ) {
            dropped += isDigit(bytes[--end]) ? 1 : 0;
        }
        // Counts downwards, because there is one more negative long than there are positive ones.
        long negated = 0;
        for (int at = from; at < end; at++) {
            if (isDigit(bytes[at])) {
                negated = Math.subtractExact(Math.multiplyExact(negated, 10L), (long) (bytes[at] - '0'));
            }
        }
        for (int i = 0; i < power && negated != 0; i++) {
            negated = Math.multiplyExact(negated, 10L);
        }
        if (bytes[from] != '-') {
            return Math.negateExact(negated);
        }
        return isWhole(from, shape, scale) ? negated : Math.decrementExact(negated);
    }

    /** Whether the number times ten to the scale has no fraction. */
    static boolean isWhole(int from, long shape, int scale) {
        return power(shape) + scale >= 0 || significantEnd(shape) == from;
    }

    static int afterSign(byte[] bytes, int from, int to) {
        return from < to && (bytes[from] == '-' || bytes[from] == '+') ? from + 1 : from;
    }

    private static long exponent(byte[] bytes, int from, int to) {
        int first = afterSign(bytes, from + 1, to);
        if ((bytes[from] | 0x20) != 'e' || first == to) {
            return MALFORMED;
        }
        long exponent = 0;
        for (int at = first; at < to; at++) {
            if (!isDigit(bytes[at])) {
                return MALFORMED;
            }
            exponent = Math.min(MAX_EXPONENT, exponent * 10 + bytes[at] - '0');
        }
        return bytes[from + 1] == '-' ? -exponent : exponent;
    }
}
