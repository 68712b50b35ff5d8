package dev.tidewater.spark.internal.types;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.ValueParser;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Copies one field of Spark's rows into its column. A value that the column cannot hold as it is makes a bad record. */
public final class Appender {
    private final Column column;
    private final boolean required;
    private final String path;
    private final ObjIntConsumer<SpecializedGetters> values;

    private Appender(DataType type, NestedField field, Column column, String prefix) {
        this.column = column;
        required = field.isRequired();
        path = prefix + field.name();
        values = values(type);
    }

    /** Appends each field of a row to its column. */
    public static Consumer<InternalRow> ofRows(StructType type, Types.StructType struct, List<Column> columns) {
        return fields(type, struct, columns, "");
    }

    private static Consumer<InternalRow> fields(
            StructType type, Types.StructType struct, List<Column> columns, String prefix) {
        Appender[] fields = new Appender[columns.size()];
        for (int i = 0; i < fields.length; i++) {
            fields[i] =
                    new Appender(type.fields()[i].dataType(), struct.fields().get(i), columns.get(i), prefix);
        }
        return row -> {
            for (int i = 0; i < fields.length; i++) {
                fields[i].append(row, i);
            }
        };
    }

    private void append(SpecializedGetters from, int index) {
        if (!from.isNullAt(index)) {
            values.accept(from, index);
        } else if (required) {
            throw bad("null, which it may not be");
        } else {
            column.appendNull();
        }
    }

    private void appendAll(ArrayData elements) {
        for (int i = 0; i < elements.numElements(); i++) {
            append(elements, i);
        }
    }

    private ObjIntConsumer<SpecializedGetters> values(DataType type) {
        return switch (column.type().typeId()) {
            case BOOLEAN -> (from, i) -> ((BooleanColumn) column).append(from.getBoolean(i));
            case INTEGER, DATE -> integers(type, (IntColumn) column);
            case LONG, TIMESTAMP -> (from, i) -> ((LongColumn) column).append(from.getLong(i));
            case FLOAT -> (from, i) -> ((FloatColumn) column).append(from.getFloat(i));
            case DOUBLE -> (from, i) -> ((DoubleColumn) column).append(from.getDouble(i));
            case DECIMAL -> decimals((Types.DecimalType) column.type());
            case BINARY, FIXED -> (from, i) -> appendBytes(from.getBinary(i));
            case STRUCT -> structs((StructType) type, (StructColumn) column);
            case LIST -> lists((ArrayType) type, (RepeatedColumn) column);
            case MAP -> maps((MapType) type, (RepeatedColumn) column);
            default -> text(ValueParser.of(column.type()));
        };
    }

    private static ObjIntConsumer<SpecializedGetters> integers(DataType type, IntColumn ints) {
        if (type.equals(DataTypes.ByteType)) {
            return (from, i) -> ints.append(from.getByte(i));
        }
        if (type.equals(DataTypes.ShortType)) {
            return (from, i) -> ints.append(from.getShort(i));
        }
        return (from, i) -> ints.append(from.getInt(i));
    }

    private ObjIntConsumer<SpecializedGetters> decimals(Types.DecimalType type) {
        return (from, i) -> JavaValues.append(
                column, from.getDecimal(i, type.precision(), type.scale()).toJavaBigDecimal());
    }

    // A string goes through its parser too, because Spark's strings may hold any bytes.
    private ObjIntConsumer<SpecializedGetters> text(ValueParser parser) {
        return (from, i) -> {
            byte[] text = from.getUTF8String(i).getBytes();
            try {
                parser.append(column, text, 0, text.length);
            } catch (BadRecordException e) {
                throw bad(e.reason());
            }
        };
    }

    private void appendBytes(byte[] bytes) {
        if (column.type() instanceof Types.FixedType fixed && bytes.length != fixed.length()) {
            throw bad(bytes.length + " bytes, which is not a " + Schemas.describe(fixed));
        }
        ((BytesColumn) column).append(bytes, 0, bytes.length);
    }

    private ObjIntConsumer<SpecializedGetters> structs(StructType type, StructColumn struct) {
        Consumer<InternalRow> fields = fields(type, struct.type().asStructType(), struct.fields(), path + ".");
        return (from, i) -> {
            fields.accept(from.getStruct(i, type.size()));
            struct.endRow();
        };
    }

    private ObjIntConsumer<SpecializedGetters> lists(ArrayType type, RepeatedColumn list) {
        Appender elements = child(list, 0, type.elementType());
        return (from, i) -> {
            elements.appendAll(from.getArray(i));
            list.endRow();
        };
    }

    private ObjIntConsumer<SpecializedGetters> maps(MapType type, RepeatedColumn map) {
        Appender keys = child(map, 0, type.keyType());
        Appender mapped = child(map, 1, type.valueType());
        return (from, i) -> {
            MapData entries = from.getMap(i);
            keys.appendAll(entries.keyArray());
            mapped.appendAll(entries.valueArray());
            map.endRow();
        };
    }

    private Appender child(RepeatedColumn parent, int index, DataType type) {
        NestedField field = parent.type().asNestedType().fields().get(index);
        return new Appender(type, field, parent.children().get(index), path + ".");
    }

    private BadRecordException bad(String what) {
        return new BadRecordException("field '" + path + "' is " + what);
    }
}
