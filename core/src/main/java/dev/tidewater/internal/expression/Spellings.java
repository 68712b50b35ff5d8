package dev.tidewater.internal.expression;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.value.ValueWriter;
import java.util.HexFormat;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Values as text that a cast reads back to the same value. */
public final class Spellings {
    private Spellings() {}

    /** Spells a value of a primitive type that is not null. Bytes are given in hexadecimal, for errors. */
    public static String of(Column column, int row) {
        if (Family.of(column.type()) == Family.BINARY) {
            BytesColumn bytes = (BytesColumn) column;
            return HexFormat.of().formatHex(bytes.bytes(), bytes.start(row), bytes.end(row));
        }
        Column text = Column.of(Types.StringType.get());
        from(column.type()).append(column, row, text);
        return String.valueOf(JavaValues.get(text, 0));
    }

    /** A value for an error: numbers as they are, and the rest in quotes. */
    public static String quote(Column column, int row) {
        return Family.of(column.type()).isNumber() ? of(column, row) : Formula.quote(of(column, row));
    }

    /** The cast from a primitive type to a string. */
    static Conversion from(Type type) {
        ValueWriter writer = ValueWriter.of(type);
        return (input, row, output) -> {
            BytesColumn text = (BytesColumn) output;
            text.endRow(writer.write(input, row, text, text.nextStart()));
        };
    }
}
