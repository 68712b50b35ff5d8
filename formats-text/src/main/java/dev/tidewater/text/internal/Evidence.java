package dev.tidewater.text.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tidewater.column.Column;
import dev.tidewater.value.ValueParser;
import dev.tidewater.value.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * What values say about the type of their column, as bits that are joined with OR, in any order. A column gets a type
 * only if that type holds every value exactly and keeps different values apart; otherwise it is text.
 */
final class Evidence {
    static final long TEXT = 1;
    static final int SAFE_DOUBLE_DIGITS = 15;
    static final int MAX_EXPONENT = 280;

    private static final long NUMBER = 1 << 1;
    private static final long BOOLEAN = 1 << 2;
    private static final long DATE = 1 << 3;
    private static final long TIMESTAMP = 1 << 4;
    private static final long TIMESTAMPTZ = 1 << 5;
    private static final long KINDS = (1 << 6) - 1;

    private static final long NO_LONG = 1 << 6;
    private static final long NO_DOUBLE = 1 << 7;
    private static final long NO_NARROW_DECIMAL = 1 << 8;
    private static final long NO_DECIMAL = 1 << 9;
    /** As in 1.10, which a double would not tell from 1.1. */
    private static final long TRAILING_ZERO = 1 << 10;
    // Between semicolons, either mark may be the decimal one or group thousands.
    private static final long DOUBTFUL_POINT = 1 << 11;
    private static final long DOUBTFUL_COMMA = 1 << 12;
    private static final long GROUPS_NO_THOUSANDS = 1 << 13;
    // Only a writer that quotes every field has no better way to spell null than "".
    private static final long EMPTY_STRING = 1 << 14;
    private static final long UNQUOTED = 1 << 15;
    /** Above this bit there is one for each number of fraction digits that was seen. */
    private static final int SCALES = 16;

    private static final int LONG_DIGITS = 18;
    private static final int NARROW_DIGITS = 9;
    private static final int MAX_PRECISION = 38;
    private static final int MAX_SCALE = MAX_PRECISION - LONG_DIGITS;
    private static final int MAX_DOUBLE_DIGITS = 17;
    private static final int DATE_LENGTH = "2024-03-09".length();
    private static final int SECONDS_LENGTH = "2024-03-09T14:25:36".length();
    private static final int MICROS_LENGTH = "2024-03-09T14:25:36.123456".length();
    private static final long LOWER_CASE = 0x20 * Words.EACH_BYTE;
    private static final long TRUE = 0x65757274L | LOWER_CASE;
    private static final long FALSE = 0x65736C6166L | LOWER_CASE;
    private static final byte[] MAX_LONG = Long.toString(Long.MAX_VALUE).getBytes(US_ASCII);
    private static final double[] EXACT_POWERS_OF_TEN =
            DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

    private final boolean semicolons;
    private final boolean decimalComma;
    private final Trial dates = new Trial(Types.DateType.get());
    private final Trial timestamps = new Trial(Types.TimestampType.withZone());

    Evidence(char separator, boolean decimalComma) {
        this.semicolons = separator == ';' && !decimalComma;
        this.decimalComma = decimalComma;
    }

    static Type type(long evidence) {
        long kinds = (evidence & EMPTY_STRING) != 0 && (evidence & UNQUOTED) != 0 ? TEXT : evidence & KINDS;
        if (kinds == NUMBER) {
            return numberType(evidence);
        } else if (kinds == BOOLEAN) {
            return Types.BooleanType.get();
        } else if (kinds == DATE) {
            return Types.DateType.get();
        } else if (kinds == TIMESTAMP) {
            return Types.TimestampType.withoutZone();
        }
        return kinds == TIMESTAMPTZ ? Types.TimestampType.withZone() : Types.StringType.get();
    }

    /** Whether some values had a type, which others lacked or did not share. */
    static boolean isMixed(long evidence) {
        return (evidence & KINDS & ~TEXT) != 0 && type(evidence).equals(Types.StringType.get());
    }

    /** What one field says. A null says nothing. */
    long of(CsvRecord record, int field, byte[] bytes) {
        long found = ofText(bytes, record.start(field), record.end(field));
        if (record.quoting(field) == CsvRecord.Quoting.NONE) {
            return found == 0 ? 0 : found | UNQUOTED;
        }
        return found == 0 ? EMPTY_STRING : found;
    }

    /** Whether any field was more than empty. */
    static boolean hasValues(long evidence) {
        return (evidence & KINDS) != 0;
    }

    private long ofText(byte[] bytes, int start, int end) {
        int from = start;
        int to = end;
        while (from < to && CsvLines.isSpace(bytes[from])) {
            from++;
        }
        while (from < to && CsvLines.isSpace(bytes[to - 1])) {
            to--;
        }
        if (from == to) {
            return 0;
        }
        if (!isDigit(bytes[from]) && bytes[from] != '-') {
            long word = Words.get(bytes, from, to) | LOWER_CASE;
            return (to - from == "true".length() && word == TRUE) || (to - from == "false".length() && word == FALSE)
                    ? BOOLEAN
                    : TEXT;
        }
        return isDated(bytes, from, to) ? temporal(bytes, from, to) : number(bytes, from, to);
    }

    /** What the text of a JSON string is: a date or a timestamp by the same rules, and otherwise a string. */
    BaseType ofString(byte[] bytes, int from, int to) {
        return baseType(isDated(bytes, from, to) ? temporal(bytes, from, to) : TEXT);
    }

    /** The same for text that a parser of dates or timestamps has taken. */
    static BaseType ofParsed(byte[] bytes, int from, int to) {
        if (bytes[to - 1] == 'Z' && to - from <= MICROS_LENGTH + 1) {
            return BaseType.TIMESTAMPTZ;
        }
        return baseType(to - from == DATE_LENGTH ? DATE : timestamp(bytes, from, to));
    }

    private static BaseType baseType(long kind) {
        if (kind == TIMESTAMPTZ) {
            return BaseType.TIMESTAMPTZ;
        }
        return kind == TIMESTAMP ? BaseType.TIMESTAMP : kind == DATE ? BaseType.DATE : BaseType.STRING;
    }

    private static boolean isDated(byte[] bytes, int from, int to) {
        return to - from >= DATE_LENGTH && bytes[from + 4] == '-' && bytes[from + 7] == '-';
    }

    private static Type numberType(long evidence) {
        long doubts = evidence & (DOUBTFUL_POINT | DOUBTFUL_COMMA);
        if (Long.bitCount(doubts) > ((evidence & GROUPS_NO_THOUSANDS) == 0 ? 0 : 1)) {
            return Types.StringType.get();
        }
        if ((evidence & NO_LONG) == 0) {
            return Types.LongType.get();
        }
        if ((evidence & (NO_DOUBLE | TRAILING_ZERO)) == 0) {
            return Types.DoubleType.get();
        }
        long scales = evidence >>> SCALES;
        boolean keepsApart = (evidence & TRAILING_ZERO) == 0 || Long.bitCount(scales) == 1;
        if ((evidence & NO_DECIMAL) != 0 || !keepsApart) {
            return Types.StringType.get();
        }
        int scale = Long.SIZE - 1 - Long.numberOfLeadingZeros(scales);
        return Types.DecimalType.of((evidence & NO_NARROW_DECIMAL) == 0 ? LONG_DIGITS : MAX_PRECISION, scale);
    }

    private long number(byte[] bytes, int from, int to) {
        int first = bytes[from] == '-' ? from + 1 : from;
        int mark = digitsEnd(bytes, first, to);
        int whole = mark - first;
        if (whole == 0 || (bytes[first] == '0' && (whole > 1 || (mark == to && first > from)))) {
            return TEXT;
        }
        long found = NUMBER | (whole > NARROW_DIGITS ? NO_NARROW_DECIMAL : 0) | (whole > LONG_DIGITS ? NO_DECIMAL : 0);
        if (mark == to) {
            boolean fits = whole <= LONG_DIGITS || fitsLong(bytes, first, to);
            return fits ? found | (whole > SAFE_DOUBLE_DIGITS ? NO_DOUBLE : 0) : TEXT;
        }
        boolean marked = bytes[mark] == '.' ? !decimalComma : bytes[mark] == ',' && (decimalComma || semicolons);
        int end = marked ? digitsEnd(bytes, mark + 1, to) : mark;
        int scale = marked ? end - mark - 1 : 0;
        if (marked && scale == 0) {
            return TEXT;
        }
        found |= NO_LONG;
        if (marked && semicolons) {
            found |= bytes[mark] == '.' ? DOUBTFUL_POINT : DOUBTFUL_COMMA;
            found |= scale != 3 || whole > 3 || bytes[first] == '0' || end < to ? GROUPS_NO_THOUSANDS : 0;
        }
        if (end < to) {
            return hasExponent(bytes, first, end, to, scale) ? found | NO_DECIMAL : TEXT;
        }
        found |= scale > MAX_SCALE ? NO_DECIMAL : 1L << SCALES + scale;
        found |= scale > NARROW_DIGITS ? NO_NARROW_DECIMAL : 0;
        found |= scale > 1 && bytes[end - 1] == '0' ? TRAILING_ZERO : 0;
        return whole + scale <= SAFE_DOUBLE_DIGITS || survivesDouble(bytes, first, end, scale)
                ? found
                : found | NO_DOUBLE;
    }

    private static boolean fitsLong(byte[] bytes, int from, int to) {
        return to - from == MAX_LONG.length && Arrays.compare(bytes, from, to, MAX_LONG, 0, MAX_LONG.length) <= 0;
    }

    /** A bare 12E3 is as likely a code as a number, so there must be a fraction, or a sign in the exponent. */
    private static boolean hasExponent(byte[] bytes, int first, int end, int to, int scale) {
        boolean signed = end + 1 < to && (bytes[end + 1] == '-' || bytes[end + 1] == '+');
        int digits = end + (signed ? 2 : 1);
        if ((bytes[end] | 0x20) != 'e'
                || (scale == 0 && (!signed || end - first > 1))
                || digits >= to
                || to - digits > 3
                || digitsEnd(bytes, digits, to) != to) {
            return false;
        }
        int exponent = 0;
        for (int at = digits; at < to; at++) {
            exponent = exponent * 10 + bytes[at] - '0';
        }
        return survivesDouble(bytes, first, end, scale + (bytes[end + 1] == '-' ? exponent : -exponent));
    }

    /** Whether the double nearest to these digits, divided by a power of ten, rounds to the same digits again. */
    static boolean survivesDouble(byte[] bytes, int from, int to, int scale) {
        long digits = 0;
        int count = 0;
        for (int at = from; at < to && count <= MAX_DOUBLE_DIGITS; at++) {
            if (isDigit(bytes[at])) {
                digits = digits * 10 + bytes[at] - '0';
                count += digits > 0 ? 1 : 0;
            }
        }
        if (count > MAX_DOUBLE_DIGITS || Math.abs(scale) > MAX_EXPONENT) {
            return false;
        }
        if (count <= SAFE_DOUBLE_DIGITS) {
            return true;
        }
        if (scale < 0 || scale >= EXACT_POWERS_OF_TEN.length) {
            return survivesDouble(BigDecimal.valueOf(digits, scale));
        }
        // In units of the last digit: how far a near double is off, which fma gives exactly, and then the nearest.
        double power = EXACT_POWERS_OF_TEN[scale];
        double near = (double) digits / power;
        double product = near * power;
        long floor = (long) product;
        double error = (double) (digits - floor) - (product - (double) floor) - Math.fma(near, power, -product);
        double step = Math.ulp(near) * power;
        return Math.abs(error - Math.rint(error / step) * step) <= 0.5;
    }

    /** The same for a number of any size, slowly. */
    static boolean survivesDouble(BigDecimal exact) {
        double near = exact.doubleValue();
        return exact.precision() <= MAX_DOUBLE_DIGITS
                && Double.isFinite(near)
                && new BigDecimal(near)
                                .round(new MathContext(exact.precision()))
                                .compareTo(exact)
                        == 0;
    }

    private long temporal(byte[] bytes, int from, int to) {
        if (to - from == DATE_LENGTH) {
            return dates.takes(bytes, from, to) ? DATE : TEXT;
        }
        return timestamps.takes(bytes, from, to) ? timestamp(bytes, from, to) : TEXT;
    }

    /** Takes more than a date, which the parser has passed. It is text if it is finer than microseconds. */
    private static long timestamp(byte[] bytes, int from, int to) {
        if (bytes[from + DATE_LENGTH + (to - from > DATE_LENGTH + 3 ? 3 : 0)] != ':') {
            return TEXT;
        }
        int end = from + SECONDS_LENGTH;
        if (end > to || bytes[end - 3] != ':') {
            end -= ":36".length();
        } else if (end < to && (bytes[end] == '.' || bytes[end] == ',')) {
            end = digitsEnd(bytes, end + 1, to);
        }
        for (int at = from + MICROS_LENGTH; at < end; at++) {
            if (bytes[at] != '0') {
                return TEXT;
            }
        }
        return end == to ? TIMESTAMP : TIMESTAMPTZ;
    }

    static int digitsEnd(byte[] bytes, int from, int to) {
        int at = from;
        int digits;
        do {
            long values = Words.get(bytes, at, to) ^ '0' * Words.EACH_BYTE;
            // A byte above nine reaches its high bit with this sum, if it had not before.
            digits = Words.bytesBefore(((values + 0x76 * Words.EACH_BYTE) | values) & Words.HIGH_BITS);
            at += digits;
        } while (digits == Long.BYTES);
        return at;
    }

    private static boolean isDigit(byte b) {
        return b >= '0' && b <= '9';
    }

    /** Asks the parser that will read the value, so that the two cannot disagree. */
    private static final class Trial {
        private final ValueParser parser;
        private final Column scratch;

        Trial(Type type) {
            parser = ValueParser.of(type);
            scratch = Column.of(type);
        }

        boolean takes(byte[] bytes, int from, int to) {
            scratch.clear();
            return parser.appendPrefix(scratch, bytes, from, to) == to;
        }
    }
}
