package dev.tidewater.internal.expression;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.value.Schemas;
import java.math.BigDecimal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** One value for all rows. The repeated column is kept from batch to batch, so it costs nothing per row. */
final class Constant extends Expression {
    private final Column value;
    private final @Nullable BigDecimal number;
    private @Nullable Column repeated;

    private Constant(Type type, Column value, @Nullable BigDecimal number) {
        super(type);
        this.value = value;
        this.number = number;
    }

    /** Takes a column of one row. */
    Constant(Column value) {
        this(value.type(), value, null);
    }

    /** Takes a value as {@link JavaValues} has it. */
    static Constant of(Type type, @Nullable Object value) {
        return new Constant(single(type, value));
    }

    static Constant literal(@Nullable Object value) {
        if (value == null) {
            return new Constant(Types.UnknownType.get(), single(Types.BooleanType.get(), null), null);
        }
        if (value instanceof BigDecimal number) {
            Column column = narrowest(number);
            return new Constant(column.type(), column, number);
        }
        return of(value instanceof Boolean ? Types.BooleanType.get() : Types.StringType.get(), value);
    }

    /** A column of one row. */
    Column value() {
        return value;
    }

    boolean isNull() {
        return value.isNull(0);
    }

    /** A numeric literal's value as it was written, or null for any other expression. */
    static @Nullable BigDecimal numberOf(Expression expression) {
        return expression instanceof Constant constant ? constant.number : null;
    }

    /** A constant string's text, or null for any other expression. */
    static @Nullable String textOf(Expression expression) {
        return expression instanceof Constant constant && constant.type().typeId() == Type.TypeID.STRING
                ? (String) JavaValues.get(constant.value, 0)
                : null;
    }

    @Override
    Column evaluate(Rows rows) {
        if (repeated == null) {
            repeated = Column.of(value.type());
        }
        int missing = rows.size() - repeated.size();
        if (missing > 0) {
            repeated.appendRows(value, new int[missing], 0, missing);
        } else {
            repeated.truncate(rows.size());
        }
        return repeated;
    }

    @Override
    String describe() {
        return isNull() ? "NULL" : Spellings.quote(value, 0) + " (" + Schemas.describe(type()) + ")";
    }

    private static Column narrowest(BigDecimal number) {
        int scale = Math.max(number.scale(), 0);
        int precision = Math.max(Math.max(number.precision() - number.scale(), 0) + scale, 1);
        if (precision > Decimals.MAX_DIGITS) {
            double nearest = number.doubleValue();
            if (!Double.isFinite(nearest) || Floats.shortest(nearest, false).compareTo(number) != 0) {
                throw new PipelineException(number + " fits neither a decimal of 38 digits nor a double");
            }
            return single(Types.DoubleType.get(), nearest);
        }
        int bits = scale == 0 ? number.toBigInteger().bitLength() : Long.SIZE;
        if (bits < Integer.SIZE) {
            return single(Types.IntegerType.get(), number.intValue());
        }
        return bits < Long.SIZE
                ? single(Types.LongType.get(), number.longValue())
                : single(Types.DecimalType.of(precision, scale), number);
    }

    private static Column single(Type type, @Nullable Object value) {
        Column column = Column.of(type);
        JavaValues.append(column, value);
        return column;
    }
}
