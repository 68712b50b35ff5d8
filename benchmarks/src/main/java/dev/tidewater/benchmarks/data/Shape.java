package dev.tidewater.benchmarks.data;

import static java.util.stream.Collectors.joining;

import dev.tidewater.benchmarks.data.Values.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** A kind of JSON message: its schema, and how its values are drawn. */
public final class Shape {
    /** The column that every shape has, by whose buckets a table can be partitioned. */
    public static final String PARTITION_COLUMN = "user_id";

    /** The column of the time, by whose days a table can be partitioned. */
    public static final String TIME_COLUMN = "ts";

    /** How many days {@link #overAWeek} gives. */
    public static final int DAYS = 7;

    private final String name;
    private final Keys keys;
    private final List<Field> fields;
    private final List<Field> unread;
    private final Values rows;

    enum Keys {
        IN_ORDER,
        SHUFFLED_WITHOUT_NULLS,
        /** On indented lines, with the unread fields among them. */
        INDENTED
    }

    Shape(String name, Keys keys, List<Field> fields) {
        this(name, keys, fields, List.of());
    }

    /** The {@code unread} fields are in the messages, but not in the schema. */
    Shape(String name, Keys keys, List<Field> fields, List<Field> unread) {
        this.name = name;
        this.keys = keys;
        this.fields = fields;
        this.unread = unread;
        this.rows = Values.struct(fields);
    }

    /** This shape with times that go through seven days in so many rows. One without a time gains that column. */
    public Shape overAWeek(long rowsOfAWeek) {
        Field time = Values.field(TIME_COLUMN, Values.timestampsOfAWeek(rowsOfAWeek));
        List<Field> spread = new ArrayList<>(fields);
        spread.replaceAll(field -> field.name().equals(TIME_COLUMN) ? time : field);
        if (!spread.contains(time)) {
            spread.add(time);
        }
        return new Shape(name + "-week", keys, spread, unread);
    }

    /** The schema of a table of these messages. */
    public Schema schema() {
        Type numbered = TypeUtil.assignFreshIds(rows.type(), new AtomicInteger()::incrementAndGet);
        return new Schema(numbered.asStructType().fields());
    }

    /** The schema that is inferred from these messages, if they are flat: every whole number is a long. */
    public Schema inferredSchema() {
        return new Schema(schema().columns().stream()
                .map(column -> column.type().typeId() == Type.TypeID.INTEGER
                        ? NestedField.optional(column.fieldId(), column.name(), Types.LongType.get())
                        : column)
                .toList());
    }

    /** The names of the columns, as the first line of a CSV file. */
    public String csvHeader() {
        return schema().columns().stream().map(NestedField::name).collect(joining(","));
    }

    /** Writes a schema as Tidewater's formats take it, such as {@code id long, tags list<string>}. */
    public static String columnsOf(Schema schema) {
        return schema.columns().stream()
                .map(column -> column.name() + " " + typeName(column.type()))
                .collect(joining(", "));
    }

    private static String typeName(Type type) {
        return switch (type.typeId()) {
            case STRUCT ->
                type.asStructType().fields().stream()
                        .map(field -> field.name() + ":" + typeName(field.type()))
                        .collect(joining(",", "struct<", ">"));
            case LIST -> "list<" + typeName(type.asListType().elementType()) + ">";
            case MAP -> "map<string," + typeName(type.asMapType().valueType()) + ">";
            default -> type.toString();
        };
    }

    Keys keys() {
        return keys;
    }

    List<Field> unread() {
        return unread;
    }

    int placeOf(String column) {
        return fields.stream().map(Field::name).toList().indexOf(column);
    }

    Values rows() {
        return rows;
    }

    /** The shape's name. */
    @Override
    public String toString() {
        return name;
    }
}
