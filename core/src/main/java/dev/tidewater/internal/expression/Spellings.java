package dev.tidewater.internal.expression;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.JavaValues;
import java.math.BigDecimal;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.HexFormat;
import java.util.Objects;
import org.apache.iceberg.types.Type;

/** Values as text that a cast reads back to the same value. */
final class Spellings {
    private static final int MAX_LONG_LENGTH = 20;

    private Spellings() {}

    /** Spells a value of a primitive type that is not null. Bytes are given in hexadecimal, for errors. */
    static String of(Column column, int row) {
        Object value = Objects.requireNonNull(JavaValues.get(column, row));
        return switch (column.type().typeId()) {
            case FLOAT, DOUBLE -> Floats.spell(Floats.get(column, row), column instanceof FloatColumn);
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format((TemporalAccessor) value);
            case TIMESTAMP, TIMESTAMP_NANO -> DateTimeFormatter.ISO_DATE_TIME.format((TemporalAccessor) value);
            case BINARY, FIXED -> {
                BytesColumn bytes = (BytesColumn) column;
                yield HexFormat.of().formatHex(bytes.bytes(), bytes.start(row), bytes.end(row));
            }
            default -> value.toString();
        };
    }

    /** A value for an error: numbers as they are, and the rest in quotes. */
    static String quote(Column column, int row) {
        return Family.of(column.type()).isNumber() ? of(column, row) : Formula.quote(of(column, row));
    }

    static void append(Column input, int row, Column output) {
        BytesColumn text = (BytesColumn) output;
        Type.TypeID type = input.type().typeId();
        if (type == Type.TypeID.INTEGER || type == Type.TypeID.LONG) {
            text.endRow(NumberOutput.outputLong(
                    Decimals.unscaled(input, row), text.reserve(MAX_LONG_LENGTH), text.nextStart()));
        } else {
            JavaValues.append(text, of(input, row));
        }
    }
}
