package dev.tidewater.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import java.util.Optional;

/** Runs a parser on text that stands between digits, so that reading past either end changes the value. */
final class Parsed {
    private static final String NEIGHBOUR = "777777777";

    private Parsed() {}

    static Object value(String type, String text) {
        return value(ValueParser.of(Schemas.parseType(type)), text);
    }

    static Object value(ValueParser parser, String text) {
        Column column = Column.of(parser.type);
        byte[] padded = (NEIGHBOUR + text + NEIGHBOUR).getBytes(UTF_8);
        try {
            parser.append(column, padded, NEIGHBOUR.length(), padded.length - NEIGHBOUR.length());
        } catch (BadRecordException e) {
            assertThat(column.size()).as("rows after refusing %s", text).isZero();
            throw e;
        }
        byte[] alone = text.getBytes(UTF_8);
        parser.append(column, alone, 0, alone.length);
        assertThat(column.size()).isEqualTo(2);
        assertThat(JavaValues.get(column, 1)).isEqualTo(JavaValues.get(column, 0));
        return JavaValues.get(column, 0);
    }

    static Optional<Object> attempt(String type, String text) {
        try {
            return Optional.of(value(type, text));
        } catch (BadRecordException e) {
            return Optional.empty();
        }
    }
}
