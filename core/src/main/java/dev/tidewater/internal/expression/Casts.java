package dev.tidewater.internal.expression;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.ValueParser;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Which types cast to which, and how. */
final class Casts {
    private static final String UNIT_ADVICE = ", because a number does not say what it counts. Give the field this"
            + " type in the format's schema, and declare its unit there: .epoch(field, ChronoUnit.MILLIS)";

    private Casts() {}

    /** A constant is cast here and now, so a literal that does not fit is an error at bind. */
    static Expression to(Type type, Expression operand) {
        if (operand.type().equals(type)) {
            return operand;
        }
        if (operand.isUntypedNull()) {
            return Constant.of(type, null);
        }
        Conversion conversion = conversion(operand.type(), type);
        if (!(operand instanceof Constant constant)) {
            return new RowFunction(type, List.of(operand), (in, row, out) -> conversion.append(in[0], row, out));
        }
        Column value = Column.of(type);
        if (constant.isNull()) {
            value.appendNull();
        } else {
            conversion.append(constant.value(), 0, value);
        }
        return new Constant(value);
    }

    static Conversion conversion(Type from, Type to) {
        if (from.equals(to)) {
            int[] only = new int[1];
            return (input, row, output) -> {
                only[0] = row;
                output.appendRows(input, only, 0, 1);
            };
        }
        Family source = Family.of(from);
        Family target = Family.of(to);
        if (from.isNestedType() && from.typeId() == to.typeId()) {
            return NestedCasts.between(from.asNestedType(), to.asNestedType());
        }
        if (target == Family.BINARY && (source == Family.STRING || source == Family.BINARY)) {
            return Casts::copyBytes;
        }
        if ((source == Family.STRING && target != Family.OTHER)
                || (source == Family.BINARY && target == Family.STRING)) {
            return parsing(ValueParser.of(to));
        }
        if (target == Family.STRING && source != Family.OTHER) {
            return Spellings.from(from);
        }
        if (source.isNumber() && target.isNumber()) {
            return NumberCasts.between(from, to);
        }
        if (source == Family.BOOLEAN && target.isNumber()) {
            return NumberCasts.fromBoolean(to);
        }
        if (source.isNumber() && target == Family.BOOLEAN) {
            return NumberCasts.toBoolean(from);
        }
        if (source == Family.INSTANT && target == Family.INSTANT) {
            return betweenInstants(Family.ticksPerDay(from), Family.ticksPerDay(to));
        }
        if (source == Family.INSTANT && target == Family.TIME && from.typeId() != Type.TypeID.DATE) {
            long ticks = Family.ticksPerDay(from);
            return (input, row, output) -> ((LongColumn) output)
                    .append(Math.floorMod(Decimals.unscaled(input, row), ticks) / (ticks / Family.MICROS_PER_DAY));
        }
        String advice = source.isNumber() && target == Family.INSTANT ? UNIT_ADVICE : "";
        throw new PipelineException(
                "there is no cast from " + Schemas.describe(from) + " to " + Schemas.describe(to) + advice);
    }

    static Conversion parsing(ValueParser parser) {
        return (input, row, output) -> {
            BytesColumn text = (BytesColumn) input;
            try {
                parser.append(output, text.bytes(), text.start(row), text.end(row));
            } catch (BadRecordException e) {
                throw new BadRecordException("the value is " + e.reason());
            }
        };
    }

    private static void copyBytes(Column input, int row, Column output) {
        BytesColumn bytes = (BytesColumn) input;
        int length = bytes.end(row) - bytes.start(row);
        if (output.type() instanceof Types.FixedType fixed && fixed.length() != length) {
            throw Conversion.doesNotFit(input, row, output);
        }
        ((BytesColumn) output).append(bytes.bytes(), bytes.start(row), length);
    }

    private static Conversion betweenInstants(long fromTicks, long toTicks) {
        boolean coarser = toTicks < fromTicks;
        long ratio = coarser ? fromTicks / toTicks : toTicks / fromTicks;
        return (input, row, output) -> {
            long value = Decimals.unscaled(input, row);
            if (!Decimals.tryAppend(output, coarser ? Math.floorDiv(value, ratio) : Decimals.multiply(value, ratio))) {
                throw Conversion.doesNotFit(input, row, output);
            }
        };
    }
}
