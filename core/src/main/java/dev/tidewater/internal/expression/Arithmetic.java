package dev.tidewater.internal.expression;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Column;
import dev.tidewater.value.Schemas;
import java.math.BigDecimal;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** {@code + - * / %} and signs. Overflow and division by zero are bad records. */
final class Arithmetic {
    private Arithmetic() {}

    static Expression of(char operator, List<Expression> operands) {
        for (Expression operand : operands) {
            if (!operand.isUntypedNull() && !Family.of(operand.type()).isNumber()) {
                throw new PipelineException(operator + " takes numbers, and " + operand.describe() + " is not one");
            }
        }
        Type common = Coercion.commonType(operands);
        if (common.typeId() == Type.TypeID.UNKNOWN) {
            return operands.get(0);
        }
        if (operands.size() == 1) {
            return operator == '+' ? operands.get(0) : negation(operands.get(0));
        }
        if (operator == '/' || Family.of(common) == Family.FLOATING) {
            Type type = operator == '/' ? Types.DoubleType.get() : common;
            List<Expression> converted =
                    operands.stream().map(operand -> Coercion.to(type, operand)).toList();
            return new RowFunction(type, converted, (in, row, out) -> floating(operator, in, row, out));
        }
        List<Expression> typed = operands.stream()
                .map(operand -> operand.isUntypedNull() ? Constant.of(common, null) : operand)
                .toList();
        Expression left = typed.get(0);
        Expression right = typed.get(1);
        boolean decimal = common.typeId() == Type.TypeID.DECIMAL;
        return exact(operator, left, right, decimal ? decimalResult(operator, left, right, common) : common);
    }

    private static Expression negation(Expression operand) {
        if (Family.of(operand.type()) == Family.EXACT) {
            return exact('-', Constant.literal(BigDecimal.ZERO), operand, operand.type());
        }
        return new RowFunction(
                operand.type(), List.of(operand), (in, row, out) -> Floats.append(out, -Floats.get(in[0], row)));
    }

    private static Type decimalResult(char operator, Expression left, Expression right, Type common) {
        return switch (operator) {
            case '*' ->
                Decimals.type(
                        Decimals.wholeDigits(left) + Decimals.wholeDigits(right),
                        Decimals.scale(left.type()) + Decimals.scale(right.type()));
            case '%' -> common;
            default -> Decimals.type(Decimals.wholeDigits(common) + 1, Decimals.scale(common));
        };
    }

    private static Expression exact(char operator, Expression left, Expression right, Type type) {
        int leftShift = operator == '*' ? 0 : Decimals.scale(type) - Decimals.scale(left.type());
        int rightShift = operator == '*' ? 0 : Decimals.scale(type) - Decimals.scale(right.type());
        return new RowFunction(type, List.of(left, right), (in, row, out) -> {
            long a = Decimals.shifted(in[0], row, leftShift);
            long b = Decimals.shifted(in[1], row, rightShift);
            if (operator == '%' && b == 0) {
                throw failure(operator, in, row, "divides by zero");
            }
            if (!Decimals.tryAppend(out, apply(operator, a, b))
                    && !Decimals.tryAppend(out, apply(operator, Decimals.get(in[0], row), Decimals.get(in[1], row)))) {
                throw failure(operator, in, row, "overflows " + Schemas.describe(type));
            }
        });
    }

    private static long apply(char operator, long a, long b) {
        if (a == Decimals.TOO_WIDE || b == Decimals.TOO_WIDE) {
            return Decimals.TOO_WIDE;
        }
        return switch (operator) {
            case '+' -> Decimals.add(a, b);
            case '-' -> Decimals.add(a, -b);
            case '*' -> Decimals.multiply(a, b);
            default -> a % b;
        };
    }

    private static BigDecimal apply(char operator, BigDecimal a, BigDecimal b) {
        return switch (operator) {
            case '+' -> a.add(b);
            case '-' -> a.subtract(b);
            case '*' -> a.multiply(b);
            default -> a.remainder(b);
        };
    }

    // A double has over twice a float's digits, so rounding its result to a float gives the float's own result.
    private static void floating(char operator, Column[] in, int row, Column out) {
        double a = Floats.get(in[0], row);
        double b = Floats.get(in[1], row);
        if (b == 0 && (operator == '/' || operator == '%')) {
            throw failure(operator, in, row, "divides by zero");
        }
        Floats.append(
                out,
                switch (operator) {
                    case '+' -> a + b;
                    case '-' -> a - b;
                    case '*' -> a * b;
                    case '/' -> a / b;
                    default -> a % b;
                });
        if (Double.isInfinite(Floats.get(out, row)) && Double.isFinite(a) && Double.isFinite(b)) {
            throw failure(operator, in, row, "overflows " + out.type());
        }
    }

    private static BadRecordException failure(char operator, Column[] in, int row, String what) {
        return new BadRecordException(
                Spellings.of(in[0], row) + " " + operator + " " + Spellings.of(in[1], row) + " " + what);
    }
}
