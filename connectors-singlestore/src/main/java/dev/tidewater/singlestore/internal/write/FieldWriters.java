package dev.tidewater.singlestore.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.singlestore.internal.sql.StoredColumn;
import dev.tidewater.singlestore.internal.sql.StoredColumn.Kind;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.ValueWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Spells values as {@code LOAD DATA} reads them. Depending on its settings, the server rounds, clips or cuts a value
 * that does not fit, so each writer refuses those first.
 */
final class FieldWriters {
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final long FIRST_DAY = LocalDate.of(1000, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final int MICRO_DIGITS = 6;
    private static final int DATE_LENGTH = "2024-03-09".length();
    private static final int LONG_DIGITS = 18;

    private FieldWriters() {}

    /**
     * Returns a writer for one thread. That of a nested type takes its JSON text.
     *
     * @throws PipelineException if such a column cannot hold such values
     */
    static ValueWriter of(LoadPlan.Field field, long longestValue) {
        Type type = field.source().type();
        StoredColumn column = field.column();
        Kind kind = column.kind();
        boolean isText = kind == Kind.TEXT || kind == Kind.JSON;
        // FLOAT(7,2) rounds.
        boolean isFloating = (kind == Kind.FLOAT || kind == Kind.DOUBLE) && column.size() == 0;
        ValueWriter writer = switch (type.typeId()) {
            case BOOLEAN -> kind == Kind.INTEGER ? FieldWriters::bit : null;
            case INTEGER, LONG ->
                kind == Kind.INTEGER || kind == Kind.DECIMAL || isFloating ? integers(type, column) : null;
            case FLOAT, DOUBLE -> isFloating ? floatingPoint(column) : null;
            case DECIMAL -> kind == Kind.DECIMAL ? decimals((Types.DecimalType) type, column) : null;
            case DATE -> kind == Kind.DATE ? within(FIRST_DAY, LAST_DAY, 1, type, column) : null;
            case TIME -> kind == Kind.TIME ? within(0, MICROS_PER_DAY - 1, tick(column), type, column) : null;
            case TIMESTAMP -> kind == Kind.DATETIME ? timestamps(column) : null;
            case STRING -> isText || kind == Kind.ENUM ? new TextWriter(column, longestValue) : null;
            case STRUCT, LIST, MAP -> isText ? new TextWriter(column, longestValue) : null;
            case UUID -> kind == Kind.TEXT && (column.size() == 0 || column.size() >= 36) ? ValueWriter.of(type) : null;
            case BINARY, FIXED -> kind == Kind.BYTES ? bytes(type, column, longestValue) : null;
            default -> null;
        };
        if (writer == null) {
            throw new PipelineException("column '" + field.source().name() + "' is " + Schemas.describe(type)
                    + ", which the table's " + column.declared() + " cannot hold. Cast it or drop it.");
        }
        return column.autoIncrements() ? notZero(writer) : writer;
    }

    /** The most bytes that a column holds. For VARCHAR and CHAR, that is not the only limit. */
    static long capacity(StoredColumn column, long longestValue) {
        long own = switch (column.base()) {
            case "binary", "varbinary" -> column.size();
            case "tinytext", "tinyblob" -> (1 << 8) - 1;
            case "text", "blob" -> (1 << 16) - 1;
            case "mediumtext", "mediumblob" -> (1 << 24) - 1;
            default -> longestValue;
        };
        return Math.min(own, longestValue);
    }

    /** Its reason reads on after "column 'x' is ". */
    static BadRecordException misfit(Object value, StoredColumn column) {
        return new BadRecordException(value + ", which does not fit the table's " + column.declared());
    }

    private static ValueWriter notZero(ValueWriter writer) {
        return (values, row, text, at) -> {
            int end = writer.write(values, row, text, at);
            if (end == at + 1 && text.bytes()[at] == '0') {
                throw new BadRecordException("0, which the table's AUTO_INCREMENT would replace with another number");
            }
            return end;
        };
    }

    private static int bit(Column values, int row, BytesColumn text, int at) {
        text.reserveAt(at, 1)[at] = (byte) (((BooleanColumn) values).get(row) ? '1' : '0');
        return at + 1;
    }

    private static ValueWriter integers(Type type, StoredColumn column) {
        long greatest = switch (column.kind()) {
            case FLOAT -> 1L << 24;
            case DOUBLE -> 1L << 53;
            case DECIMAL -> {
                int digits = column.size() - column.scale();
                yield digits > LONG_DIGITS ? Long.MAX_VALUE : powerOfTen(digits) - 1;
            }
            default -> Long.MAX_VALUE >> Math.max(0, Long.SIZE - column.bits() - (column.isUnsigned() ? 1 : 0));
        };
        long least = column.kind() == Kind.INTEGER || greatest == Long.MAX_VALUE ? -greatest - 1 : -greatest;
        return within(column.isUnsigned() ? 0 : least, greatest, 1, type, column);
    }

    private static ValueWriter timestamps(StoredColumn column) {
        boolean narrow = column.base().equals("timestamp");
        ValueWriter iso = within(
                narrow ? TimeUnit.SECONDS.toMicros(1) : FIRST_DAY * MICROS_PER_DAY,
                narrow ? TimeUnit.SECONDS.toMicros(1L << 31) - 1 : (LAST_DAY + 1) * MICROS_PER_DAY - 1,
                tick(column),
                Types.TimestampType.withoutZone(),
                column);
        return (values, row, text, at) -> {
            int end = iso.write(values, row, text, at);
            text.bytes()[at + DATE_LENGTH] = ' ';
            return end;
        };
    }

    private static ValueWriter within(long least, long greatest, long step, Type type, StoredColumn column) {
        ValueWriter plain = ValueWriter.of(type);
        return (values, row, text, at) -> {
            long value = values instanceof LongColumn longs ? longs.get(row) : ((IntColumn) values).get(row);
            if (value < least || value > greatest || (step > 1 && value % step != 0)) {
                int end = plain.write(values, row, text, at);
                throw misfit(new String(text.bytes(), at, end - at, UTF_8), column);
            }
            return plain.write(values, row, text, at);
        };
    }

    // The server reads every number as a double, so a float is spelled as the double that it equals.
    private static ValueWriter floatingPoint(StoredColumn column) {
        ValueWriter plain = ValueWriter.of(Types.DoubleType.get());
        DoubleColumn widened = (DoubleColumn) Column.of(Types.DoubleType.get());
        boolean narrow = column.kind() == Kind.FLOAT;
        boolean unsigned = column.isUnsigned();
        return (values, row, text, at) -> {
            double value = values instanceof DoubleColumn doubles ? doubles.get(row) : ((FloatColumn) values).get(row);
            if (!Double.isFinite(value) || (narrow && (float) value != value) || (unsigned && value < 0)) {
                throw misfit(value, column);
            }
            widened.clear();
            widened.append(value);
            return plain.write(widened, 0, text, at);
        };
    }

    private static ValueWriter decimals(Types.DecimalType type, StoredColumn column) {
        int scale = column.scale();
        int wholeDigits = column.size() - scale;
        boolean unsigned = column.isUnsigned();
        if (type.scale() <= scale && type.precision() - type.scale() <= wholeDigits && !unsigned) {
            return ValueWriter.of(type);
        }
        BigDecimal tooLarge = BigDecimal.TEN.pow(wholeDigits);
        return (values, row, text, at) -> {
            BigDecimal value = (BigDecimal) Objects.requireNonNull(JavaValues.get(values, row));
            BigDecimal kept = value.setScale(scale, RoundingMode.DOWN);
            if (kept.compareTo(value) != 0 || kept.abs().compareTo(tooLarge) >= 0 || (unsigned && kept.signum() < 0)) {
                throw misfit(value.toPlainString(), column);
            }
            byte[] digits = kept.toPlainString().getBytes(UTF_8);
            return text.writeAt(at, digits, 0, digits.length);
        };
    }

    // BINARY(n) pads a shorter value. Base64 makes four bytes of three, and those must pass the server's limit too.
    private static ValueWriter bytes(Type type, StoredColumn column, long longestValue) {
        ValueWriter base64 = ValueWriter.of(type);
        long most = capacity(column, longestValue / 4 * 3);
        long least = column.base().equals("binary") ? most : 0;
        return (values, row, text, at) -> {
            int length = ((BytesColumn) values).end(row) - ((BytesColumn) values).start(row);
            if (length < least || length > most) {
                throw misfit(length + " bytes long", column);
            }
            return base64.write(values, row, text, at);
        };
    }

    /** The microseconds in the smallest step that a column keeps. */
    private static long tick(StoredColumn column) {
        return powerOfTen(MICRO_DIGITS - column.size());
    }

    private static long powerOfTen(int exponent) {
        return BigInteger.TEN.pow(exponent).longValueExact();
    }
}
