package dev.tidewater.avro.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.PipelineException;
import dev.tidewater.avro.internal.Node.Kind;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.MapColumn;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.registry.spi.Copier;
import dev.tidewater.value.Names;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.Utf8;
import dev.tidewater.value.ValueWriter;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Compiles a plan, and the columns that hold the rows, into writers. Fields find their columns by name. */
final class Writers {
    private static final Node TEXT = Node.leaf(Kind.STRING, Schema.create(Schema.Type.STRING), Types.StringType.get());

    private Writers() {}

    /** Throws a {@link PipelineException} if no value of the column could be written. */
    static Writer of(Node node, Type type, Column column, String path) {
        Writer present = present(node, type, column, path);
        int nullBranch = node.nullBranch();
        return (row, out) -> {
            if (!column.isNull(row)) {
                present.write(row, out);
            } else if (nullBranch >= 0) {
                out.writeLong(nullBranch);
            } else if (node.kind() != Kind.NULL) {
                throw new Misfit("is null, which its schema does not allow");
            }
        };
    }

    /** Writes a node whose type is a struct, from its fields' columns. */
    static Writer ofFields(Node node, List<Types.NestedField> fields, List<Column> columns, String path) {
        if (node.kind() == Kind.OPTION) {
            return indexed(node.optionIndex(), ofFields(node.optionValue(), fields, columns, path));
        }
        List<Types.NestedField> wanted = node.type().asStructType().fields();
        if (node.kind() == Kind.CHOICE) {
            return choice(node, wanted, fields, columns, path);
        }
        Writer[] writers = new Writer[wanted.size()];
        for (int i = 0; i < writers.length; i++) {
            String name = wanted.get(i).name();
            Node child = node.kind() == Kind.RECORD
                    ? node.children().get(i)
                    : Node.leaf(Kind.DURATION, node.schema(), Types.LongType.get());
            int index = Names.indexOf(fields, name);
            writers[i] = index == Names.ABSENT
                    ? absent(child, node.kind() == Kind.RECORD ? node.schema().getField(name) : null, path + name)
                    : named(name, of(child, fields.get(index).type(), columns.get(index), path + name + "."));
        }
        return (row, out) -> {
            for (Writer writer : writers) {
                writer.write(row, out);
            }
        };
    }

    static Writer named(String name, Writer writer) {
        return (row, out) -> {
            try {
                writer.write(row, out);
            } catch (Misfit e) {
                throw e.within(name);
            }
        };
    }

    private static Writer present(Node node, Type type, Column column, String path) {
        if (node.kind() == Kind.OPTION) {
            return indexed(node.optionIndex(), present(node.optionValue(), type, column, path));
        }
        if (node.kind() == Kind.NULL) {
            return (row, out) -> {
                throw new Misfit("has a value, and its schema allows only null");
            };
        }
        if (node.type().isPrimitiveType() && type.isPrimitiveType()) {
            return node.type().equals(type) ? primitive(node, column) : converted(node, column, path);
        }
        if (node.type().isStructType() && column instanceof StructColumn struct) {
            return ofFields(node, type.asStructType().fields(), struct.fields(), path);
        }
        if (node.kind() == Kind.ARRAY && column instanceof ListColumn list) {
            return items(list, of(node.children().get(0), type.asListType().elementType(), list.elements(), path));
        }
        if (node.kind() == Kind.MAP && column instanceof MapColumn map) {
            Writer key = of(TEXT, type.asMapType().keyType(), map.keys(), path);
            Writer value = of(node.children().get(0), type.asMapType().valueType(), map.values(), path);
            return items(map, (row, out) -> {
                key.write(row, out);
                value.write(row, out);
            });
        }
        if (node.kind() == Kind.ARRAY
                && node.children().get(0).kind() == Kind.RECORD
                && column instanceof MapColumn map) {
            return items(map, ofFields(node.children().get(0), type.asMapType().fields(), map.children(), path));
        }
        throw new PipelineException("Column '" + nameOf(path) + "' is " + Schemas.describe(type)
                + ", and the Avro schema needs " + Schemas.describe(node.type()));
    }

    private static Writer primitive(Node node, Column column) {
        return switch (node.kind()) {
            case BOOLEAN -> (row, out) -> out.writeFixed(((BooleanColumn) column).get(row) ? 1 : 0, 1);
            case INT -> (row, out) -> out.writeLong(((IntColumn) column).get(row));
            case LONG -> (row, out) -> out.writeLong(((LongColumn) column).get(row));
            case FLOAT ->
                (row, out) -> out.writeFixed(Float.floatToRawIntBits(((FloatColumn) column).get(row)), Float.BYTES);
            case DOUBLE ->
                (row, out) -> out.writeFixed(Double.doubleToRawLongBits(((DoubleColumn) column).get(row)), Long.BYTES);
            case STRING, BYTES -> bytes((BytesColumn) column, Readers.fixedSize(node.schema()));
            case ENUM -> symbol(node.schema(), (BytesColumn) column);
            case TIME -> new Times(node).writer((LongColumn) column);
            case SPELLED -> spelled(ValueWriter.of(node.type()), column);
            case DECIMAL -> new Decimals(node).writer(column);
            case DECIMAL_TEXT -> new DecimalTexts(node.schema()).writer((BytesColumn) column);
            case DURATION -> unsigned((LongColumn) column);
            case RECURSION -> encoded(node.schema(), (BytesColumn) column);
            default -> throw new IllegalArgumentException(node.kind() + " is not primitive");
        };
    }

    private static Writer converted(Node node, Column column, String path) {
        Column one = Column.of(node.type());
        Copier copier = Copier.ofPrimitive(column, one, nameOf(path));
        Writer writer = primitive(node, one);
        return (row, out) -> {
            one.clear();
            copier.copy(row);
            writer.write(0, out);
        };
    }

    private static Writer absent(Node node, Schema.@Nullable Field field, String name) {
        if (field != null && field.hasDefaultValue()) {
            byte[] bytes = Defaults.encoded(field);
            return (row, out) -> out.writeRaw(bytes, 0, bytes.length);
        }
        int nullBranch = node.nullBranch();
        if (nullBranch >= 0) {
            return (row, out) -> out.writeLong(nullBranch);
        }
        if (node.kind() == Kind.NULL
                || (node.kind() == Kind.RECORD && node.children().isEmpty())) {
            return (row, out) -> {};
        }
        throw new PipelineException(
                "The rows have no column '" + name + "', and the Avro schema has no default for it");
    }

    private static Writer choice(
            Node union,
            List<Types.NestedField> wanted,
            List<Types.NestedField> fields,
            List<Column> columns,
            String path) {
        int nullBranch = union.nullBranch();
        Writer[] branches = new Writer[fields.size()];
        for (int i = 0; i < branches.length; i++) {
            String name = fields.get(i).name();
            int member = Names.indexOf(wanted, name);
            if (member == Names.ABSENT) {
                throw new PipelineException("Column '" + path + name + "' is none of the Avro union's branches, "
                        + wanted.stream().map(Types.NestedField::name).toList());
            }
            int index = nullBranch >= 0 && member >= nullBranch ? member + 1 : member;
            Writer value =
                    present(union.children().get(index), fields.get(i).type(), columns.get(i), path + name + ".");
            branches[i] = named(name, indexed(index, value));
        }
        return (row, out) -> {
            int written = 0;
            for (int i = 0; i < branches.length; i++) {
                if (!columns.get(i).isNull(row)) {
                    branches[i].write(row, out);
                    written++;
                }
            }
            if (written == 0 && nullBranch >= 0) {
                out.writeLong(nullBranch);
            } else if (written != 1) {
                throw new Misfit("has " + written + " values, and a union has one");
            }
        };
    }

    private static Writer indexed(int index, Writer value) {
        return (row, out) -> {
            out.writeLong(index);
            value.write(row, out);
        };
    }

    private static Writer items(RepeatedColumn column, Writer item) {
        return (row, out) -> {
            if (column.end(row) > column.start(row)) {
                out.writeLong(column.end(row) - column.start(row));
                for (int i = column.start(row); i < column.end(row); i++) {
                    item.write(i, out);
                }
            }
            out.writeLong(0);
        };
    }

    private static Writer bytes(BytesColumn column, int fixedSize) {
        return (row, out) -> {
            int length = column.end(row) - column.start(row);
            if (fixedSize < 0) {
                out.writeLong(length);
            } else if (length != fixedSize) {
                throw new Misfit("has " + length + " bytes, not " + fixedSize);
            }
            out.writeRaw(column.bytes(), column.start(row), column.end(row));
        };
    }

    private static Writer symbol(Schema schema, BytesColumn column) {
        byte[][] symbols = schema.getEnumSymbols().stream()
                .map(name -> name.getBytes(UTF_8))
                .toArray(byte[][]::new);
        return (row, out) -> {
            for (int i = 0; i < symbols.length; i++) {
                if (Arrays.equals(
                        column.bytes(), column.start(row), column.end(row), symbols[i], 0, symbols[i].length)) {
                    out.writeLong(i);
                    return;
                }
            }
            throw new Misfit("is " + Utf8.quote(column.bytes(), column.start(row), column.end(row))
                    + ", which is not a symbol of " + schema.getFullName());
        };
    }

    private static Writer spelled(ValueWriter speller, Column column) {
        BytesColumn text = (BytesColumn) Column.of(Types.StringType.get());
        return (row, out) -> {
            int end = speller.write(column, row, text, 0);
            out.writeSized(text.bytes(), 0, end);
        };
    }

    private static Writer unsigned(LongColumn column) {
        return (row, out) -> {
            if (column.get(row) >>> Integer.SIZE != 0) {
                throw new Misfit("is " + column.get(row) + ", which is not an unsigned 32-bit number");
            }
            out.writeFixed(column.get(row), Integer.BYTES);
        };
    }

    private static Writer encoded(Schema schema, BytesColumn column) {
        Input check = new Input();
        return (row, out) -> {
            check.open(column.bytes(), column.start(row), column.end(row));
            check.skip(schema, 0);
            if (check.at != check.end) {
                throw new Misfit("is not one encoded " + schema.getFullName());
            }
            out.writeRaw(column.bytes(), column.start(row), column.end(row));
        };
    }

    /** A path ends with a dot, ready for the next name. */
    private static String nameOf(String path) {
        return path.substring(0, path.length() - 1);
    }
}
