package dev.tidewater.value;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import java.time.temporal.ChronoUnit;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Turns UTF-8 text into values of one primitive type. An ordinary, unambiguous spelling gives the right value; text
 * that would lose information, or could mean two things, is a bad record. White space around a value means nothing,
 * except in a string.
 *
 * <p>A parser has no state, so threads may share it.
 */
public abstract class ValueParser {
    /** What {@link #appendPrefix} returns when it appended nothing. */
    public static final int NO_PREFIX = -1;

    final Type type;

    ValueParser(Type type) {
        this.type = type;
    }

    /**
     * Returns the parser for a type's ordinary spellings. Those of {@code binary} and {@code fixed} are base64.
     *
     * @throws IllegalArgumentException for a type that is not primitive, or that no column holds
     */
    public static ValueParser of(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> new BooleanParser(type);
            case INTEGER, LONG -> new IntegerParser(type);
            case FLOAT, DOUBLE -> new FloatingPointParser(type);
            case DECIMAL -> new DecimalParser((Types.DecimalType) type);
            case DATE -> new DateParser(type);
            case TIME -> new TimeParser(type);
            case TIMESTAMP, TIMESTAMP_NANO -> new TimestampParser(type);
            case STRING -> new StringParser(type);
            case UUID -> new UuidParser(type);
            case BINARY, FIXED -> new Base64Parser(type);
            default -> throw new IllegalArgumentException("Text cannot be read as " + Schemas.describe(type));
        };
    }

    /**
     * Returns a parser that reads a number as a count of this unit since 1970 (since midnight, for a time), and other
     * text by the ordinary spellings.
     *
     * @param unit {@code SECONDS}, {@code MILLIS}, {@code MICROS}, {@code NANOS} or, for a date, {@code DAYS}
     * @throws IllegalArgumentException for another unit, or a type that is not a date, time or timestamp
     */
    public static ValueParser ofEpoch(Type type, ChronoUnit unit) {
        return new EpochParser(requireTemporal(type), unit);
    }

    /**
     * Returns a parser that reads only this {@link java.time.format.DateTimeFormatter} pattern: strictly, in English,
     * in any case.
     *
     * @throws IllegalArgumentException if the pattern cannot give a value of the type
     */
    public static ValueParser ofPattern(Type type, String pattern) {
        return new PatternParser(requireTemporal(type), pattern);
    }

    /** Whether this is a date, time or timestamp, for which an epoch unit or a pattern can be declared. */
    public static boolean isTemporal(Type type) {
        return switch (type.typeId()) {
            case DATE, TIME, TIMESTAMP, TIMESTAMP_NANO -> true;
            default -> false;
        };
    }

    /** Whether the text is a number, of any size: a sign, digits around an optional point, an optional exponent. */
    public static boolean isNumber(byte[] bytes, int from, int to) {
        return Numerals.shape(bytes, from, to) != Numerals.MALFORMED;
    }

    /**
     * Appends the value that {@code bytes[from]} to {@code bytes[to - 1]} spell to a column of this parser's type.
     *
     * @throws BadRecordException with a reason that reads on after "field 'x' is ", such as {@code "12,50", which is
     *     not a decimal(9,2)}; the column is then as it was
     */
    public void append(Column column, byte[] bytes, int from, int to) {
        int start = from;
        int end = to;
        while (start < end && isSpace(bytes[start])) {
            start++;
        }
        while (start < end && isSpace(bytes[end - 1])) {
            end--;
        }
        parse(column, bytes, start, end);
    }

    /**
     * Saves a decoder the search for a token's end. If the text starts with a value in its commonest spelling, appends
     * it and returns where it ends; otherwise returns {@link #NO_PREFIX}. A caller whose token does not end there
     * truncates the column. In either case {@link #append} has the last word.
     *
     * <p>A number that is taken is also a whole number token by JSON's grammar.
     */
    public int appendPrefix(Column column, byte[] bytes, int from, int limit) {
        return NO_PREFIX;
    }

    /** Does the work of {@link #append}, on text with no white space around it. */
    abstract void parse(Column column, byte[] bytes, int from, int to);

    /** Appends the value if {@link #appendPrefix} takes all of the text. */
    final boolean tookWhole(Column column, byte[] bytes, int from, int to) {
        int end = appendPrefix(column, bytes, from, to);
        if (end != to && end != NO_PREFIX) {
            column.truncate(column.size() - 1);
        }
        return end == to;
    }

    /** As {@link Numerals#floor}, with an overflow as a bad record. */
    final long floor(byte[] bytes, int from, int to, long shape, int scale) {
        try {
            return Numerals.floor(bytes, from, shape, scale);
        } catch (ArithmeticException e) {
            throw refuse(bytes, from, to, Numerals.OUT_OF_RANGE);
        }
    }

    final BadRecordException refuse(byte[] bytes, int from, int to) {
        return refuse(bytes, from, to, "");
    }

    final BadRecordException refuse(byte[] bytes, int from, int to, String cause) {
        String article = type.typeId() == Type.TypeID.INTEGER ? "an " : "a ";
        return new BadRecordException(Utf8.quote(bytes, from, to) + ", which is not " + article + Schemas.describe(type)
                + (cause.isEmpty() ? "" : ": " + cause));
    }

    /** Whether the text is this word, which is given in lower case, in any case. */
    static boolean spells(byte[] bytes, int from, int to, String word) {
        if (to - from != word.length()) {
            return false;
        }
        for (int i = 0; i < word.length(); i++) {
            if ((bytes[from + i] | 0x20) != word.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** Appends 128 bits, as a uuid or a wide decimal is held. */
    static void appendBigEndian(BytesColumn column, long high, long low) {
        byte[] target = column.reserve(2 * Long.BYTES);
        int start = column.nextStart();
        Words.set(target, start, Long.reverseBytes(high));
        Words.set(target, start + Long.BYTES, Long.reverseBytes(low));
        column.endRow(start + 2 * Long.BYTES);
    }

    private static boolean isSpace(byte b) {
        return b <= ' ' && (b == ' ' || b == '\t' || b == '\n' || b == '\r');
    }

    private static Type requireTemporal(Type type) {
        if (!isTemporal(type)) {
            throw new IllegalArgumentException(Schemas.describe(type) + " is not a date, time or timestamp");
        }
        return type;
    }
}
