package dev.tidewater.internal.expression;

import static dev.tidewater.internal.expression.Arguments.BOOLEAN;
import static dev.tidewater.internal.expression.Arguments.INT;
import static dev.tidewater.internal.expression.Arguments.STRING;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.ListColumn;
import java.util.List;
import org.apache.iceberg.types.Types;

/** The functions that find or take parts of a string. They count code points, and make no {@code String}. */
final class Substrings {
    private Substrings() {}

    static Expression length(Arguments call) {
        boolean inBytes = Family.of(call.get(0).type()) == Family.BINARY;
        return new RowFunction(INT, inBytes ? call.all() : call.strings(), (in, row, out) -> {
            Slice text = Slice.of(in[0], row);
            ((IntColumn) out).append(inBytes ? text.size() : text.characters());
        });
    }

    static Expression trim(Arguments call) {
        boolean left = !call.function().equals("rtrim");
        boolean right = !call.function().equals("ltrim");
        return new RowFunction(STRING, List.of(call.string(0), call.string(1, " ")), (in, row, out) -> {
            Slice text = Slice.of(in[0], row);
            Slice unwanted = Slice.of(in[1], row);
            int from = text.start();
            int to = text.end();
            while (left && from < to && holds(unwanted, text.between(from, text.skip(from, 1)))) {
                from = text.skip(from, 1);
            }
            while (right && from < to && holds(unwanted, text.between(text.before(to), to))) {
                to = text.before(to);
            }
            text.between(from, to).appendTo(out);
        });
    }

    static Expression substring(Arguments call) {
        Expression count = call.count() > 2 ? call.whole(2) : Constant.of(Arguments.LONG, Long.MAX_VALUE);
        return new RowFunction(STRING, List.of(call.string(0), call.place(1), count), (in, row, out) -> {
            Slice text = Slice.of(in[0], row);
            long place = Arguments.place(in[1], row);
            long length = Arguments.whole(in[2], row);
            if (length < 0) {
                throw new BadRecordException("a substring cannot have a length of " + length);
            }
            long skipped = place > 0 ? place - 1 : text.characters() + place;
            int from = text.skip(text.start(), skipped);
            text.between(from, text.skip(from, length + Math.min(skipped, 0))).appendTo(out);
        });
    }

    /** {@code left} and {@code right}. A negative count leaves that many out at the other end. */
    static Expression end(Arguments call) {
        boolean left = call.function().equals("left");
        return new RowFunction(STRING, List.of(call.string(0), call.whole(1)), (in, row, out) -> {
            Slice text = Slice.of(in[0], row);
            long count = Arguments.whole(in[1], row);
            long kept = count < 0 ? Math.max(0, text.characters() + count) : count;
            int cut = text.skip(text.start(), left ? kept : text.characters() - kept);
            text.between(left ? text.start() : cut, left ? cut : text.end()).appendTo(out);
        });
    }

    static Expression position(Arguments call) {
        return new RowFunction(INT, call.strings(), (in, row, out) -> {
            Slice text = Slice.of(in[1], row);
            int at = text.indexOf(Slice.of(in[0], row), text.start());
            ((IntColumn) out)
                    .append(
                            at == Slice.ABSENT
                                    ? 0
                                    : text.between(text.start(), at).characters() + 1);
        });
    }

    /** {@code starts_with} and {@code ends_with}. */
    static Expression hasEnd(Arguments call) {
        boolean left = call.function().equals("starts_with");
        return new RowFunction(BOOLEAN, call.strings(), (in, row, out) -> {
            Slice text = Slice.of(in[0], row);
            Slice part = Slice.of(in[1], row);
            ((BooleanColumn) out).append(text.has(part, left ? text.start() : text.end() - part.size()));
        });
    }

    /** An empty separator splits into characters. */
    static Expression split(Arguments call) {
        return new RowFunction(Types.ListType.ofOptional(1, STRING), call.strings(), (in, row, out) -> {
            ListColumn parts = (ListColumn) out;
            Slice text = Slice.of(in[0], row);
            Slice separator = Slice.of(in[1], row);
            int from = text.start();
            while (true) {
                int at = separator.size() == 0 ? text.skip(from, 1) : text.indexOf(separator, from);
                if (at == Slice.ABSENT || at == text.end()) {
                    break;
                }
                text.between(from, at).appendTo(parts.elements());
                from = at + separator.size();
            }
            text.between(from, text.end()).appendTo(parts.elements());
            parts.endRow();
        });
    }

    private static boolean holds(Slice text, Slice part) {
        return text.indexOf(part, text.start()) != Slice.ABSENT;
    }
}
