package dev.tidewater.internal.expression;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The arguments of one call, each checked as it is asked for. */
record Arguments(String function, List<Expression> all) {
    static final Type STRING = Types.StringType.get();
    static final Type INT = Types.IntegerType.get();
    static final Type LONG = Types.LongType.get();
    static final Type DOUBLE = Types.DoubleType.get();
    static final Type BOOLEAN = Types.BooleanType.get();

    int count() {
        return all.size();
    }

    Expression get(int index) {
        return all.get(index);
    }

    Expression string(int index) {
        return checked(index, "a string", STRING, STRING::equals);
    }

    /** A string, or this text where the call has no such argument. */
    Expression string(int index, String otherwise) {
        return index < count() ? string(index) : Constant.literal(otherwise);
    }

    List<Expression> strings() {
        return IntStream.range(0, count()).mapToObj(this::string).toList();
    }

    /** A whole number, as a {@code long}; kernels read it with {@link #whole(Column, int)}. */
    Expression whole(int index) {
        Predicate<Type> isWhole = type -> Family.of(type) == Family.EXACT && Decimals.scale(type) == 0;
        return Casts.to(LONG, checked(index, "a whole number", LONG, isWhole));
    }

    static long whole(Column column, int row) {
        return ((LongColumn) column).get(row);
    }

    /** A whole number that counts from 1, or from the end if negative; kernels read it with {@link #place}. */
    Expression place(int index) {
        Expression place = whole(index);
        if (place instanceof Constant constant && !constant.isNull()) {
            place(constant.value(), 0);
        }
        return place;
    }

    // Dialects disagree on what 0 means, so any guess would be wrong for someone.
    static long place(Column column, int row) {
        if (whole(column, row) == 0) {
            throw new BadRecordException("there is no position 0: the first is 1, and the last is -1");
        }
        return whole(column, row);
    }

    Expression number(int index) {
        return checked(index, "a number", INT, type -> Family.of(type).isNumber());
    }

    Expression instant(int index) {
        return checked(
                index,
                "a date or timestamp",
                Types.TimestampType.withZone(),
                type -> Family.of(type) == Family.INSTANT);
    }

    String literalText(int index) {
        String text = Constant.textOf(get(index));
        if (text == null) {
            throw wrong(index, "a string in quotes");
        }
        return text;
    }

    /** A whole number that is written out, or 0 where the call has no such argument. */
    long literalWholeOrZero(int index) {
        if (index >= count()) {
            return 0;
        }
        if (whole(index) instanceof Constant constant && !constant.isNull()) {
            return whole(constant.value(), 0);
        }
        throw wrong(index, "a literal");
    }

    PipelineException wrong(int index, String expected) {
        return new PipelineException("argument " + (index + 1) + " of " + function + " must be " + expected + ", and "
                + get(index).describe() + " is not");
    }

    private Expression checked(int index, String expected, Type ofNull, Predicate<Type> fits) {
        if (get(index).isUntypedNull()) {
            return Constant.of(ofNull, null);
        }
        if (!fits.test(get(index).type())) {
            throw wrong(index, expected);
        }
        return get(index);
    }
}
