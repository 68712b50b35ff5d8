package dev.tidewater.internal.expression;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Column;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** The conversions that happen without a CAST. None of them changes a value. */
final class Coercion {
    /**
     * An operand of a comparison.
     *
     * @param error the sign of its difference from the literal that it stands for; no value of its type lies between
     */
    record Fitted(Expression expression, int error) {}

    private Coercion() {}

    /** Checks that an operand has a type, which a bare NULL takes on. */
    static Expression require(Expression operand, Type type, String role) {
        if (!operand.isUntypedNull() && !operand.type().equals(type)) {
            throw new PipelineException(role + " must be a " + type + ", and " + operand.describe() + " is not");
        }
        return Casts.to(type, operand);
    }

    /** Reads a literal as the type of what it is compared with, so that no row needs converting. */
    static Fitted fit(Expression operand, Expression other) {
        Type type = other.isUntypedNull() ? Types.BooleanType.get() : other.type();
        Family family = Family.of(type);
        BigDecimal number = Constant.numberOf(operand);
        if (number != null && family.isNumber() && !(other instanceof Constant)) {
            return family == Family.EXACT ? floor(number, type) : nearest(number, type);
        }
        if (operand.isUntypedNull()) {
            return new Fitted(Constant.of(type, null), 0);
        }
        return new Fitted(readAs(type, operand), 0);
    }

    /** Converts an operand to the {@link #commonType} that it took part in. */
    static Expression to(Type type, Expression operand) {
        BigDecimal number = Constant.numberOf(operand);
        // Nobody expects all the digits of a fraction to survive beside a double.
        if (number != null && number.scale() > 0 && Family.of(type) == Family.FLOATING) {
            return nearest(number, type).expression();
        }
        return Casts.to(type, readAs(type, operand));
    }

    /** The type that holds the values of all operands; that of a bare NULL if they all are one. */
    static Type commonType(List<Expression> operands) {
        List<Expression> typed =
                operands.stream().filter(operand -> !operand.isUntypedNull()).toList();
        if (typed.isEmpty()) {
            return Types.UnknownType.get();
        }
        Expression lead = typed.stream()
                .filter(operand -> Constant.textOf(operand) == null)
                .findFirst()
                .orElse(typed.get(0));
        if (typed.stream().allMatch(operand -> Family.of(operand.type()).isNumber())) {
            return commonNumber(typed);
        }
        Type common = lead.type();
        for (Expression operand : typed) {
            Type type = readAs(lead.type(), operand).type();
            Family family = Family.of(type);
            if (family != Family.of(common) || (family == Family.OTHER && !sameShape(type, common))) {
                throw new PipelineException(lead.describe() + " and " + operand.describe() + " have no common type");
            }
            if (family == Family.INSTANT) {
                common = commonInstant(common, type);
            } else if (family == Family.BINARY && !type.equals(common)) {
                common = Types.BinaryType.get();
            }
        }
        return common;
    }

    private static Type commonNumber(List<Expression> operands) {
        Set<Type.TypeID> types = EnumSet.noneOf(Type.TypeID.class);
        int wholeDigits = 0;
        int scale = 0;
        boolean allFitFloat = true;
        for (Expression operand : operands) {
            types.add(operand.type().typeId());
            wholeDigits = Math.max(wholeDigits, Decimals.wholeDigits(operand));
            scale = Math.max(scale, Decimals.scale(operand.type()));
            BigDecimal number = Constant.numberOf(operand);
            allFitFloat &= number == null
                    ? operand.type().typeId() == Type.TypeID.FLOAT
                    : Floats.compare(number.floatValue(), true, number) == 0;
        }
        if (types.contains(Type.TypeID.FLOAT) || types.contains(Type.TypeID.DOUBLE)) {
            return allFitFloat ? Types.FloatType.get() : Types.DoubleType.get();
        }
        if (types.contains(Type.TypeID.DECIMAL)) {
            return Decimals.type(wholeDigits, scale);
        }
        return types.contains(Type.TypeID.LONG) ? Types.LongType.get() : Types.IntegerType.get();
    }

    static Type commonInstant(Type a, Type b) {
        boolean zoned = hasZone(a) || hasZone(b);
        long ticks = Math.max(Family.ticksPerDay(a), Family.ticksPerDay(b));
        if (ticks > Family.MICROS_PER_DAY) {
            return zoned ? Types.TimestampNanoType.withZone() : Types.TimestampNanoType.withoutZone();
        }
        if (ticks == Family.MICROS_PER_DAY) {
            return zoned ? Types.TimestampType.withZone() : Types.TimestampType.withoutZone();
        }
        return a;
    }

    private static boolean hasZone(Type type) {
        return type.equals(Types.TimestampType.withZone()) || type.equals(Types.TimestampNanoType.withZone());
    }

    private static boolean sameShape(Type a, Type b) {
        return withoutIds(a).equals(withoutIds(b));
    }

    private static Type withoutIds(Type type) {
        return TypeUtil.assignFreshIds(type, new AtomicInteger()::incrementAndGet);
    }

    private static Expression readAs(Type type, Expression operand) {
        String text = Constant.textOf(operand);
        if (text == null || !Family.of(type).readsStringLiterals()) {
            return operand;
        }
        if (Family.of(type) == Family.INSTANT && type.typeId() != Type.TypeID.DATE && isDate(text)) {
            return Casts.to(type, Casts.to(Types.DateType.get(), operand));
        }
        return Casts.to(type, operand);
    }

    private static boolean isDate(String text) {
        return text.strip().matches("\\d{4}-\\d\\d-\\d\\d");
    }

    private static Fitted floor(BigDecimal number, Type type) {
        BigDecimal floor = number.max(Decimals.min(type))
                .min(Decimals.max(type))
                .setScale(Decimals.scale(type), RoundingMode.FLOOR);
        Column value = Column.of(type);
        Decimals.tryAppend(value, floor);
        return new Fitted(new Constant(value), floor.compareTo(number));
    }

    private static Fitted nearest(BigDecimal number, Type type) {
        boolean single = type.typeId() == Type.TypeID.FLOAT;
        double nearest = Floats.nearest(number, single);
        Column value = Column.of(type);
        Floats.append(value, nearest);
        return new Fitted(new Constant(value), Floats.compare(nearest, single, number));
    }
}
