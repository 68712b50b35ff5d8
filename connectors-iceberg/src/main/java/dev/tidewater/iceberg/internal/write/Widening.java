package dev.tidewater.iceberg.internal.write;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import java.math.BigDecimal;
import java.time.Duration;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The conversions between primitive types that never change a value. */
final class Widening {
    private static final int INT_DIGITS = 10;
    private static final int LONG_DIGITS = 19;
    private static final long NANOS_PER_MICRO = 1000;
    private static final long NANOS_PER_DAY = Duration.ofDays(1).toNanos();

    private Widening() {}

    /** Returns null if there is none. */
    static @Nullable Conversion between(Type from, Type to, String path) {
        if (from.equals(to) || (from.typeId() == TypeID.FIXED && to.typeId() == TypeID.BINARY)) {
            return Conversion.NONE;
        }
        // Flink has no UUID type, and holds one as its 16 bytes.
        if (from.equals(Types.FixedType.ofLength(16)) && to.typeId() == TypeID.UUID) {
            return (source, row, target) -> {
                BytesColumn fixed = (BytesColumn) source;
                ((BytesColumn) target).append(fixed.bytes(), fixed.start(row), 16);
            };
        }
        if (to instanceof Types.DecimalType decimal) {
            return toDecimal(from, decimal);
        }
        if (from.typeId() == TypeID.FLOAT && to.typeId() == TypeID.DOUBLE) {
            return (source, row, target) -> ((DoubleColumn) target).append(((FloatColumn) source).get(row));
        }
        if (from.typeId() == TypeID.INTEGER && to.typeId() == TypeID.DOUBLE) {
            return (source, row, target) -> ((DoubleColumn) target).append(((IntColumn) source).get(row));
        }
        long factor = unitsPerUnit(from, to);
        return factor == 0 ? null : scaling(factor, path);
    }

    private static long unitsPerUnit(Type from, Type to) {
        if (from.typeId() == TypeID.INTEGER && to.typeId() == TypeID.LONG) {
            return 1;
        }
        if (from.typeId() == TypeID.DATE && to.equals(Types.TimestampType.withoutZone())) {
            return NANOS_PER_DAY / NANOS_PER_MICRO;
        }
        if (from.typeId() == TypeID.DATE && to.equals(Types.TimestampNanoType.withoutZone())) {
            return NANOS_PER_DAY;
        }
        if (from instanceof Types.TimestampType micros
                && to instanceof Types.TimestampNanoType nanos
                && micros.shouldAdjustToUTC() == nanos.shouldAdjustToUTC()) {
            return NANOS_PER_MICRO;
        }
        return 0;
    }

    private static Conversion scaling(long factor, String path) {
        return (source, row, target) -> {
            long value = whole(source, row);
            if (Math.multiplyHigh(value, factor) != (value * factor) >> 63) {
                throw new ArithmeticException("field '" + path + "' is " + JavaValues.get(source, row)
                        + ", which is outside the range of the table's " + target.type());
            }
            ((LongColumn) target).append(value * factor);
        };
    }

    private static @Nullable Conversion toDecimal(Type from, Types.DecimalType to) {
        int wholeDigits = to.precision() - to.scale();
        if (from instanceof Types.DecimalType decimal) {
            if (decimal.scale() > to.scale() || decimal.precision() - decimal.scale() > wholeDigits) {
                return null;
            }
            if (to.precision() <= Column.MAX_LONG_DECIMAL_DIGITS) {
                long factor = BigDecimal.TEN.pow(to.scale() - decimal.scale()).longValueExact();
                return (source, row, target) -> ((LongColumn) target).append(whole(source, row) * factor);
            }
            return (source, row, target) -> JavaValues.append(target, JavaValues.get(source, row));
        }
        if ((from.typeId() == TypeID.INTEGER && wholeDigits >= INT_DIGITS)
                || (from.typeId() == TypeID.LONG && wholeDigits >= LONG_DIGITS)) {
            return (source, row, target) -> JavaValues.append(target, BigDecimal.valueOf(whole(source, row)));
        }
        return null;
    }

    private static long whole(Column source, int row) {
        return source instanceof IntColumn ints ? ints.get(row) : ((LongColumn) source).get(row);
    }
}
