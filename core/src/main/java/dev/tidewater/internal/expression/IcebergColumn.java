package dev.tidewater.internal.expression;

import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.NaNUtil;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's predicates on one column, made to answer as ours do. In Iceberg a null is below every value and unequal to
 * it, -0.0 is below 0.0, and a file's bounds leave out NaN, which for us is above everything.
 *
 * @param name what Iceberg calls the column
 */
record IcebergColumn(String name, ColumnRef ref) {
    /**
     * A constant in the column's type.
     *
     * @param literal null for NULL
     * @param error as in {@link Coercion.Fitted}
     */
    record Value(@Nullable Literal<?> literal, int error) {}

    /** Returns null unless this is a constant that Iceberg can compare the column with. */
    @Nullable
    Value fit(dev.tidewater.internal.expression.Expression operand) {
        Coercion.Fitted fitted = Coercion.fit(operand, ref);
        if (!(fitted.expression() instanceof Constant constant)) {
            return null;
        }
        if (constant.isNull()) {
            return new Value(null, 0);
        }
        Literal<?> literal = Family.of(ref.type()) == Family.INSTANT ? instant(constant) : literal(constant);
        return literal == null ? null : new Value(literal, fitted.error());
    }

    Expression compare(String operator, Value value) {
        Literal<?> literal = value.literal();
        if (literal == null) {
            return Expressions.alwaysFalse();
        }
        int error = value.error();
        return switch (operator) {
            case "=" -> error == 0 ? equal(literal) : Expressions.alwaysFalse();
            case "<", "<=" -> below(literal, error == 0 ? operator.equals("<=") : error < 0);
            case ">", ">=" -> above(literal, error == 0 ? operator.equals(">=") : error > 0);
            default -> error == 0 ? unequal(literal) : Expressions.notNull(name);
        };
    }

    /** Whether {@link #in} takes the value. */
    boolean canList(Value value) {
        return value.literal() != null && value.error() == 0 && !isFloating() && !isNanos();
    }

    Expression in(boolean wanted, List<Value> members) {
        List<Object> values = members.stream()
                .<Object>map(member -> Objects.requireNonNull(member.literal()).value())
                .toList();
        return wanted ? Expressions.in(name, values) : notNullAnd(Expressions.notIn(name, values));
    }

    Expression startsWith(boolean wanted, String prefix) {
        return wanted ? Expressions.startsWith(name, prefix) : notNullAnd(Expressions.notStartsWith(name, prefix));
    }

    private Expression equal(Literal<?> literal) {
        return isZero(literal)
                ? Expressions.and(predicate(Operation.GT_EQ, zero(-0.0)), predicate(Operation.LT_EQ, zero(0.0)))
                : predicate(Operation.EQ, literal);
    }

    private Expression unequal(Literal<?> literal) {
        return isFloating()
                ? Expressions.or(below(literal, false), above(literal, false))
                : notNullAnd(predicate(Operation.NOT_EQ, literal));
    }

    private Expression below(Literal<?> literal, boolean orEqual) {
        Literal<?> bound = isZero(literal) ? zero(orEqual ? 0.0 : -0.0) : literal;
        return notNullAnd(predicate(orEqual ? Operation.LT_EQ : Operation.LT, bound));
    }

    private Expression above(Literal<?> literal, boolean orEqual) {
        // Truncating the least number to a partition value overflows.
        if (Set.<Object>of(Integer.MIN_VALUE, Long.MIN_VALUE).contains(literal.value())) {
            return orEqual ? Expressions.notNull(name) : unequal(literal);
        }
        Literal<?> bound = isZero(literal) ? zero(orEqual ? -0.0 : 0.0) : literal;
        Expression above = predicate(orEqual ? Operation.GT_EQ : Operation.GT, bound);
        return isFloating() ? Expressions.or(above, Expressions.isNaN(name)) : above;
    }

    private Expression predicate(Operation operation, Literal<?> literal) {
        return Expressions.predicate(operation, name, literal);
    }

    private Expression notNullAnd(Expression predicate) {
        return ref.field().isRequired() ? predicate : Expressions.and(Expressions.notNull(name), predicate);
    }

    private @Nullable Literal<?> literal(Constant constant) {
        Object value = JavaValues.get(constant.value(), 0);
        if (value == null || !constant.type().equals(ref.type())) {
            return null;
        }
        return switch (ref.type().typeId()) {
            case TIME -> Literal.of(((LongColumn) constant.value()).get(0));
            // Iceberg orders UUIDs as signed numbers, and files hold their bounds as unsigned bytes.
            case UUID -> null;
            case FIXED -> Literal.of(ByteBuffer.wrap((byte[]) value));
            default -> NaNUtil.isNaN(value) ? null : Expressions.lit(value);
        };
    }

    private @Nullable Literal<?> instant(Constant constant) {
        long ticks = Family.ticksPerDay(ref.type());
        long constantTicks = Family.ticksPerDay(constant.type());
        long value = constantTicks > ticks
                ? Decimals.TOO_WIDE
                : Decimals.multiply(Decimals.unscaled(constant.value(), 0), ticks / constantTicks);
        if (value == Decimals.TOO_WIDE) {
            return null;
        }
        if (ref.type().typeId() == Type.TypeID.DATE) {
            return Literal.of((int) value);
        }
        // Iceberg would take a plain number for microseconds.
        return isNanos() ? Expressions.nanos(value) : Literal.of(value);
    }

    private boolean isZero(Literal<?> literal) {
        return isFloating() && ((Number) literal.value()).doubleValue() == 0;
    }

    private Literal<?> zero(double signed) {
        return ref.type().typeId() == Type.TypeID.FLOAT ? Literal.of((float) signed) : Literal.of(signed);
    }

    private boolean isFloating() {
        return Family.of(ref.type()) == Family.FLOATING;
    }

    private boolean isNanos() {
        return ref.type().typeId() == Type.TypeID.TIMESTAMP_NANO;
    }
}
