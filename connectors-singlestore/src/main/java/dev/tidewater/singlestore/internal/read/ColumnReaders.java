package dev.tidewater.singlestore.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.singlestore.internal.sql.JsonColumn;
import dev.tidewater.singlestore.internal.sql.Sql;
import dev.tidewater.singlestore.internal.sql.StoredColumn;
import dev.tidewater.value.Utf8;
import dev.tidewater.value.ValueParser;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.BiConsumer;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Moves values from a result to columns. The driver's date classes are avoided, since they bend what does not fit. */
final class ColumnReaders {
    private ColumnReaders() {}

    interface Reader {
        /**
         * Appends a value of the current row, and returns about how many bytes it has.
         *
         * @throws BadRecordException with a reason that reads on after "column 'x' is "
         */
        int append(ResultSet row, int index, Column column) throws SQLException;
    }

    /** The server prints a float with six digits, and a double with all that it needs. */
    static String expression(StoredColumn column) {
        return Sql.name(column.name()) + (column.kind() == StoredColumn.Kind.FLOAT ? " * 1E0" : "");
    }

    static Reader of(Types.NestedField field, StoredColumn stored) {
        Type type = field.type();
        return switch (type.typeId()) {
            case BOOLEAN, INTEGER, LONG -> ColumnReaders::integer;
            case FLOAT, DOUBLE -> ColumnReaders::floatingPoint;
            case STRING ->
                stored.kind() == StoredColumn.Kind.TEXT ? ColumnReaders::bytes : text(ColumnReaders::appendBytes);
            case BINARY, FIXED -> ColumnReaders::bytes;
            case STRUCT, LIST, MAP -> text(new JsonColumn(field).decoder());
            default -> {
                ValueParser parser = ValueParser.of(type);
                yield text((bytes, column) -> parser.append(column, bytes, 0, bytes.length));
            }
        };
    }

    private static int integer(ResultSet row, int index, Column column) throws SQLException {
        long value = row.getLong(index);
        if (row.wasNull()) {
            column.appendNull();
        } else if (column instanceof LongColumn longs) {
            longs.append(value);
        } else if (column instanceof IntColumn ints) {
            ints.append(Math.toIntExact(value));
        } else if (value == 0 || value == 1) {
            ((BooleanColumn) column).append(value == 1);
        } else {
            throw new BadRecordException(value + ", which is not a boolean");
        }
        return Long.BYTES;
    }

    private static int floatingPoint(ResultSet row, int index, Column column) throws SQLException {
        double value = row.getDouble(index);
        if (row.wasNull()) {
            column.appendNull();
        } else if (column instanceof DoubleColumn doubles) {
            doubles.append(value);
        } else {
            ((FloatColumn) column).append((float) value);
        }
        return Double.BYTES;
    }

    private static int bytes(ResultSet row, int index, Column column) throws SQLException {
        return append(row.getBytes(index), column, ColumnReaders::appendBytes);
    }

    private static Reader text(BiConsumer<byte[], Column> parser) {
        return (row, index, column) -> {
            String text = row.getString(index);
            return append(text == null ? null : text.getBytes(UTF_8), column, parser);
        };
    }

    private static int append(byte @Nullable [] value, Column column, BiConsumer<byte[], Column> parser) {
        if (value == null) {
            column.appendNull();
            return 0;
        }
        parser.accept(value, column);
        return value.length;
    }

    private static void appendBytes(byte[] value, Column column) {
        Type type = column.type();
        boolean fits = type instanceof Types.FixedType fixed
                ? fixed.length() == value.length
                : type.typeId() != Type.TypeID.STRING || Utf8.validUntil(value, 0, value.length) == value.length;
        if (!fits) {
            throw new BadRecordException(Utf8.quote(value, 0, value.length) + ", which is not a valid " + type);
        }
        ((BytesColumn) column).append(value, 0, value.length);
    }
}
