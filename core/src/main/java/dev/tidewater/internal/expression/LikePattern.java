package dev.tidewater.internal.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import org.apache.iceberg.types.Types;

/**
 * A LIKE pattern over UTF-8. The pieces between its {@code %} signs are each matched as early as they can be, which
 * never needs undoing. A piece without {@code _} is found in linear time.
 */
final class LikePattern {
    private static final int NO_ESCAPE = -1;
    private static final int NO_MATCH = -1;
    // Never a byte of UTF-8.
    private static final byte ANY_CHARACTER = (byte) 0xFF;

    private final byte[] source;
    private final List<Piece> pieces = new ArrayList<>();

    private LikePattern(String pattern, int escape) {
        source = pattern.getBytes(UTF_8);
        ByteArrayOutputStream piece = new ByteArrayOutputStream();
        PrimitiveIterator.OfInt characters = pattern.codePoints().iterator();
        while (characters.hasNext()) {
            int character = characters.nextInt();
            if (character == escape) {
                if (!characters.hasNext()) {
                    throw new BadRecordException("the pattern '" + pattern + "' ends in its escape character");
                }
                piece.writeBytes(Character.toString(characters.nextInt()).getBytes(UTF_8));
            } else if (character == '%') {
                pieces.add(new Piece(piece.toByteArray()));
                piece.reset();
            } else if (character == '_') {
                piece.write(ANY_CHARACTER);
            } else {
                piece.writeBytes(Character.toString(character).getBytes(UTF_8));
            }
        }
        pieces.add(new Piece(piece.toByteArray()));
    }

    /** Takes the text, the pattern and perhaps an escape character. */
    static Expression like(List<Expression> operands) {
        List<Expression> strings = operands.subList(0, 2).stream()
                .map(operand -> Coercion.require(operand, Types.StringType.get(), "each side of LIKE"))
                .toList();
        int escape = operands.size() > 2 ? escape(operands.get(2)) : NO_ESCAPE;
        String literal = Constant.textOf(strings.get(1));
        return new RowFunction(Types.BooleanType.get(), strings, new RowFunction.Kernel() {
            private LikePattern last = new LikePattern(literal == null ? "" : literal, escape);

            @Override
            public void append(Column[] arguments, int row, Column output) {
                if (literal == null && !last.isFrom((BytesColumn) arguments[1], row)) {
                    last = new LikePattern(Spellings.of(arguments[1], row), escape);
                }
                BytesColumn text = (BytesColumn) arguments[0];
                ((BooleanColumn) output).append(last.matches(text.bytes(), text.start(row), text.end(row)));
            }
        });
    }

    private static int escape(Expression operand) {
        String text = Constant.textOf(operand);
        if (text == null || text.codePointCount(0, text.length()) != 1) {
            throw new PipelineException("ESCAPE takes one character in single quotes");
        }
        return text.codePointAt(0);
    }

    private boolean isFrom(BytesColumn patterns, int row) {
        return Arrays.equals(source, 0, source.length, patterns.bytes(), patterns.start(row), patterns.end(row));
    }

    private boolean matches(byte[] text, int from, int to) {
        int position = pieces.get(0).matchAt(text, from, to);
        int last = pieces.size() - 1;
        if (last == 0) {
            return position == to;
        }
        for (int i = 1; i < last && position != NO_MATCH; i++) {
            position = pieces.get(i).find(text, position, to);
        }
        return position != NO_MATCH && pieces.get(last).ends(text, position, to);
    }

    private static boolean continuesCharacter(byte value) {
        return (value & 0xC0) == 0x80;
    }

    /** Text between two {@code %} signs. Its searches return where the match ends, or {@link #NO_MATCH}. */
    private static final class Piece {
        private final byte[] bytes;
        // Knuth, Morris and Pratt's table: how much still matches after a mismatch at each length.
        private final int[] fallback;
        private int characters;
        private boolean hasWildcard;

        Piece(byte[] bytes) {
            this.bytes = bytes;
            this.fallback = new int[bytes.length + 1];
            for (int i = 0; i < bytes.length; i++) {
                characters += continuesCharacter(bytes[i]) ? 0 : 1;
                hasWildcard |= bytes[i] == ANY_CHARACTER;
                fallback[i + 1] = i == 0 ? 0 : advance(fallback[i], bytes[i]);
            }
        }

        int matchAt(byte[] text, int from, int to) {
            int position = from;
            for (byte expected : bytes) {
                if (position == to || (expected != ANY_CHARACTER && expected != text[position])) {
                    return NO_MATCH;
                }
                position++;
                while (expected == ANY_CHARACTER && position < to && continuesCharacter(text[position])) {
                    position++;
                }
            }
            return position;
        }

        int find(byte[] text, int from, int to) {
            if (hasWildcard) {
                for (int start = from; start < to; start++) {
                    int end = continuesCharacter(text[start]) ? NO_MATCH : matchAt(text, start, to);
                    if (end != NO_MATCH) {
                        return end;
                    }
                }
                return NO_MATCH;
            }
            int position = from;
            for (int matched = 0; matched < bytes.length; position++) {
                if (position == to) {
                    return NO_MATCH;
                }
                matched = advance(matched, text[position]);
            }
            return position;
        }

        boolean ends(byte[] text, int from, int to) {
            int start = to;
            for (int left = characters; left > 0 && start > from; ) {
                start--;
                left -= continuesCharacter(text[start]) ? 0 : 1;
            }
            return matchAt(text, start, to) == to;
        }

        private int advance(int matched, byte next) {
            int length = matched;
            while (length > 0 && bytes[length] != next) {
                length = fallback[length];
            }
            return bytes[length] == next ? length + 1 : 0;
        }
    }
}
