package dev.tidewater.internal.expression;

import static dev.tidewater.internal.expression.Arguments.STRING;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Allowance;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The functions that build a new string. */
final class StringEdits {
    private static final int MAX_PADDED_LENGTH = 10_000;
    private static final int CASE_BIT = 0x20;

    private StringEdits() {}

    /** The {@code ||} operator. */
    static Expression concatenation(List<Expression> operands) {
        return new RowFunction(STRING, asStrings(operands), (in, row, out) -> {
            int length = 0;
            for (Column part : in) {
                length = Slice.of(part, row).addTo(out, length);
            }
            Slice.finish(out, length);
        });
    }

    /** {@code concat} and {@code concat_ws}, which leave nulls out. */
    static Expression joined(Expression separator, List<Expression> parts) {
        List<Expression> arguments = asStrings(parts);
        arguments.add(0, separator);
        return new RowFunction(STRING, arguments, 1, (in, row, out) -> {
            int length = 0;
            boolean first = true;
            for (int i = 1; i < in.length; i++) {
                if (!in[i].isNull(row)) {
                    length = first ? length : Slice.of(in[0], row).addTo(out, length);
                    length = Slice.of(in[i], row).addTo(out, length);
                    first = false;
                }
            }
            Slice.finish(out, length);
        });
    }

    static Expression changeCase(Arguments call) {
        boolean upper = call.function().equals("upper");
        return new RowFunction(STRING, call.strings(), (in, row, out) -> {
            if (!changeAsciiCase(Slice.of(in[0], row), upper ? 'a' : 'A', (BytesColumn) out)) {
                String text = Texts.get(in[0], row);
                Texts.append(out, upper ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT));
            }
        });
    }

    static Expression replace(Arguments call) {
        return new RowFunction(STRING, call.strings(), (in, row, out) -> {
            Slice text = Slice.of(in[0], row);
            Slice old = Slice.of(in[1], row);
            int length = 0;
            int from = text.start();
            int at = old.size() == 0 ? Slice.ABSENT : text.indexOf(old, from);
            while (at != Slice.ABSENT) {
                length = Slice.of(in[2], row).addTo(out, text.between(from, at).addTo(out, length));
                // Each match may add the whole replacement, so the result can be the square of the input.
                if (length - text.size() > Allowance.RECORD_BYTES) {
                    throw new BadRecordException("the text grows by more than " + (Allowance.RECORD_BYTES >> 20)
                            + " MiB, which is the limit in this heap");
                }
                from = at + old.size();
                at = text.indexOf(old, from);
            }
            Slice.finish(out, text.between(from, text.end()).addTo(out, length));
        });
    }

    static Expression pad(Arguments call) {
        boolean left = call.function().equals("lpad");
        return new RowFunction(STRING, List.of(call.string(0), call.whole(1), call.string(2, " ")), (in, row, out) -> {
            Slice text = Slice.of(in[0], row);
            long width = Arguments.whole(in[1], row);
            if (width < 0 || width > MAX_PADDED_LENGTH) {
                throw new BadRecordException("a width of " + width + " is not within 0 to " + MAX_PADDED_LENGTH);
            }
            int missing = (int) width - text.characters();
            if (missing < 0) {
                throw new BadRecordException(Spellings.quote(in[0], row) + " is longer than " + width
                        + " characters. To cut it, use left(text, " + width + ") first");
            }
            int length = fill(Slice.of(in[2], row), missing, out, left ? 0 : text.addTo(out, 0));
            Slice.finish(out, left ? text.addTo(out, length) : length);
        });
    }

    private static int fill(Slice padding, int characters, Column out, int lengthSoFar) {
        int each = padding.characters();
        if (each == 0 && characters > 0) {
            throw new BadRecordException("the padding is empty");
        }
        int length = lengthSoFar;
        for (int left = characters; left > 0; left -= each) {
            length = padding.between(padding.start(), padding.skip(padding.start(), left))
                    .addTo(out, length);
        }
        return length;
    }

    private static boolean changeAsciiCase(Slice text, char firstLetter, BytesColumn out) {
        byte[] source = text.bytes();
        byte[] target = out.reserve(text.size());
        int next = out.nextStart();
        for (int at = text.start(); at < text.end(); at++) {
            byte b = source[at];
            if (b < 0) {
                return false;
            }
            target[next++] = b >= firstLetter && b <= firstLetter + ('z' - 'a') ? (byte) (b ^ CASE_BIT) : b;
        }
        out.endRow(next);
        return true;
    }

    private static List<Expression> asStrings(List<Expression> values) {
        List<Expression> strings = new ArrayList<>(values);
        strings.replaceAll(value -> Casts.to(STRING, value));
        return strings;
    }
}
