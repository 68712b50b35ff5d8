package dev.tidewater.text.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;

/** Finds the types that hold a JSON number exactly, in time that is linear in its length. */
final class JsonNumbers {
    static final int MAX_DIGITS = 38;
    /** Of the decimal for fractions that a double would change. */
    static final int SCALE = 18;
    /** What {@link #holders} returns for a number that is past {@link #MAX_DIGITS}, and is no double. */
    static final int TOO_LONG = 0;

    private static final int SAFE_LONG_DIGITS = 18;
    private static final int MAX_POWER = 400;
    private static final long MAX_EXPONENT = 1L << 40;
    private static final int ANY_NUMBER =
            BaseType.LONG.bit() | BaseType.DOUBLE.bit() | BaseType.WHOLE_DECIMAL.bit() | BaseType.DECIMAL.bit();

    private JsonNumbers() {}

    /** Takes a token that has passed {@link JsonSyntax}, and returns the bits of its {@linkplain Shapes shape}. */
    static int holders(byte[] bytes, int from, int to) {
        int start = bytes[from] == '-' ? from + 1 : from;
        int point = Evidence.digitsEnd(bytes, start, to);
        if (point == start) {
            return BaseType.DOUBLE.bit();
        }
        int spelling = point == to ? Shapes.SPELLED_WHOLE : 0;
        if (point == to && to - start <= Evidence.SAFE_DOUBLE_DIGITS) {
            return ANY_NUMBER | spelling;
        }
        int end = point < to && bytes[point] == '.' ? Evidence.digitsEnd(bytes, point + 1, to) : point;
        int first = start;
        int last = end;
        while (first < last && bytes[first] <= '0') {
            first++;
        }
        while (first < last && bytes[last - 1] <= '0') {
            last--;
        }
        if (first == last) {
            return ANY_NUMBER;
        }
        // The number is these digits times ten to this power.
        int digits = last - first - (first < point && point < last ? 1 : 0);
        long power = exponent(bytes, end, to) + point - last + (last > point ? 1 : 0);
        if (digits > MAX_DIGITS || Math.abs(power) > MAX_POWER) {
            return TOO_LONG;
        }
        int whole = digits + (int) power;
        int holders = power >= 0 && whole <= MAX_DIGITS ? BaseType.WHOLE_DECIMAL.bit() : 0;
        holders |= power >= -SCALE && whole <= MAX_DIGITS - SCALE ? BaseType.DECIMAL.bit() : 0;
        if (power >= 0 && whole <= SAFE_LONG_DIGITS + 1) {
            boolean fits = whole <= SAFE_LONG_DIGITS || fitsLong(bytes, first, last, (int) power, start > from);
            holders |= fits ? BaseType.LONG.bit() : 0;
        }
        if (spelling == 0 && isDouble(bytes, first, last, (int) power)) {
            holders |= BaseType.DOUBLE.bit();
        }
        if (holders != 0) {
            return holders | spelling;
        }
        return Math.max(whole, 0) + Math.max(-power, 0) > MAX_DIGITS ? TOO_LONG : BaseType.JSON.bit();
    }

    /** Takes text that a double's parser has accepted. */
    static boolean keepsDigitsAsDouble(byte[] bytes, int from, int to) {
        if (to - from <= Evidence.SAFE_DOUBLE_DIGITS) {
            return true;
        }
        int first = bytes[from] == '-' ? from + 1 : from;
        boolean plain = Character.isDigit(bytes[first]) && Character.isDigit(bytes[to - 1]);
        if (plain && (holders(bytes, from, to) & BaseType.DOUBLE.bit()) != 0) {
            return true;
        }
        String text = new String(bytes, from, to - from, US_ASCII).strip();
        try {
            return text.length() <= MAX_POWER && Evidence.survivesDouble(new BigDecimal(text).stripTrailingZeros());
        } catch (NumberFormatException e) {
            // NaN or an infinity, with spaces around it.
            return true;
        }
    }

    private static boolean isDouble(byte[] bytes, int first, int last, int power) {
        if (Math.abs(power) <= Evidence.MAX_EXPONENT) {
            return Evidence.survivesDouble(bytes, first, last, -power);
        }
        String digits = new String(bytes, first, last - first, US_ASCII).replace(".", "");
        return Evidence.survivesDouble(new BigDecimal(digits).scaleByPowerOfTen(power));
    }

    /** For a number of nineteen digits, which 64 bits hold without a sign. */
    private static boolean fitsLong(byte[] bytes, int first, int last, int power, boolean negative) {
        long value = 0;
        for (int at = first; at < last; at++) {
            value = bytes[at] == '.' ? value : value * 10 + bytes[at] - '0';
        }
        for (int i = 0; i < power; i++) {
            value *= 10;
        }
        return value >= 0 || (negative && value == Long.MIN_VALUE);
    }

    private static long exponent(byte[] bytes, int from, int to) {
        long exponent = 0;
        for (int at = from + 1; at < to; at++) {
            exponent = bytes[at] < '0' ? 0 : Math.min(MAX_EXPONENT, exponent * 10 + bytes[at] - '0');
        }
        return from < to && bytes[from + 1] == '-' ? -exponent : exponent;
    }
}
