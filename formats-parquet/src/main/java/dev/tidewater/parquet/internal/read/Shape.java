package dev.tidewater.parquet.internal.read;

import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.SchemaElement;

/** A field of a file, with the levels by which its values are told from nulls and from their neighbours. */
sealed interface Shape {
    String name();

    /** The definition level from which the field is not null. */
    int definition();

    /**
     * The type that holds its values. All fields in it are optional, and their ids mean nothing.
     *
     * @throws UnsupportedOperationException if there is none
     */
    Type type();

    /** A column of the file, with its index among the chunks of a row group. */
    record Primitive(String name, int definition, int repetition, int chunk, SchemaElement element) implements Shape {
        @Override
        public Type type() {
            return Stored.of(element).type();
        }
    }

    /** A group of fields. */
    record Struct(String name, int definition, List<Shape> fields) implements Shape {
        @Override
        public Type type() {
            return Types.StructType.of(fields.stream()
                    .map(field -> Types.NestedField.optional(0, field.name(), field.type()))
                    .toList());
        }
    }

    /** A list, with one child, or a map, with two. It is empty at its own definition level. */
    record Repeated(String name, int definition, int repetition, List<Shape> children) implements Shape {
        @Override
        public Type type() {
            return children.size() == 1
                    ? Types.ListType.ofOptional(0, children.get(0).type())
                    : Types.MapType.ofOptional(
                            0, 1, children.get(0).type(), children.get(1).type());
        }
    }
}
