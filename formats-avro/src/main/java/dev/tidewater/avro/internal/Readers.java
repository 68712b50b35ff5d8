package dev.tidewater.avro.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.avro.internal.Node.Kind;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.MapColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.value.MapKeys;
import dev.tidewater.value.Utf8;
import dev.tidewater.value.ValueParser;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Compiles a plan, and the columns that it is to fill, into readers. */
final class Readers {
    private Readers() {}

    /** Without a column, the value is skipped. */
    static Reader of(Node node, @Nullable Column column) {
        return column == null ? in -> in.skip(node.schema(), 0) : new FieldReader(node, column);
    }

    /** Null for what {@link FieldReader} reads by itself. */
    static @Nullable Reader uncommon(Node node, Column column) {
        return switch (node.kind()) {
            case NULL -> in -> column.appendNull();
            case BOOLEAN, INT, LONG, FLOAT, DOUBLE, STRING, OPTION -> null;
            case BYTES -> bytes(node.schema(), (BytesColumn) column);
            case ENUM -> symbols(node.schema().getEnumSymbols(), (BytesColumn) column);
            case TIME -> new Times(node).reader((LongColumn) column);
            case SPELLED -> spelled(ValueParser.of(node.type()), column);
            case DECIMAL -> new Decimals(node).reader(column);
            case DECIMAL_TEXT -> new DecimalTexts(node.schema()).reader((BytesColumn) column);
            case RECURSION -> encoded(node.schema(), (BytesColumn) column);
            case ARRAY -> array(node.children().get(0), (ListColumn) column);
            case MAP -> map(node.children().get(0), (MapColumn) column);
            case RECORD, CHOICE, DURATION -> struct(node, (StructColumn) column);
        };
    }

    /** Reads a node whose type is a struct into its fields' columns. A null is a null in each. */
    static Reader ofFields(Node node, @Nullable Column[] columns) {
        if (node.kind() == Kind.RECORD) {
            return record(node, columns);
        }
        if (node.kind() == Kind.DURATION) {
            return in -> {
                for (Column column : columns) {
                    long unsigned = in.readFixed(Integer.BYTES);
                    if (column != null) {
                        ((LongColumn) column).append(unsigned);
                    }
                }
            };
        }
        return union(branches(node, columns));
    }

    /** Where the bytes of a value start, which is of a fixed size or else of -1. */
    static int takeBytes(Input in, int fixedSize) {
        return fixedSize < 0 ? in.takeSized() : in.take(fixedSize);
    }

    static int fixedSize(Schema schema) {
        return schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : -1;
    }

    private static Reader struct(Node node, StructColumn column) {
        Column[] columns = column.fields().toArray(new Column[0]);
        if (node.kind() != Kind.CHOICE) {
            return ending(ofFields(node, columns), column);
        }
        Reader[] branches = branches(node, columns);
        for (int i = 0; i < branches.length; i++) {
            branches[i] = i == node.nullBranch() ? in -> column.appendNull() : ending(branches[i], column);
        }
        return union(branches);
    }

    private static Reader ending(Reader fields, StructColumn column) {
        return in -> {
            fields.read(in);
            column.endRow();
        };
    }

    private static Reader record(Node node, @Nullable Column[] columns) {
        Reader[] fields = new Reader[columns.length];
        for (int i = 0; i < fields.length; i++) {
            fields[i] = of(node.children().get(i), columns[i]);
        }
        return in -> {
            int i = 0;
            try {
                for (; i < fields.length; i++) {
                    fields[i].read(in);
                }
            } catch (Misfit e) {
                throw e.within(node.schema().getFields().get(i).name());
            }
        };
    }

    private static Reader[] branches(Node union, @Nullable Column[] columns) {
        Reader[] branches = new Reader[union.children().size()];
        int field = 0;
        for (int i = 0; i < branches.length; i++) {
            Node branch = union.children().get(i);
            if (branch.kind() == Kind.NULL) {
                branches[i] = in -> appendNulls(columns, -1);
            } else if (union.kind() == Kind.OPTION) {
                branches[i] = ofFields(branch, columns);
            } else {
                int chosen = field++;
                Types.NestedField member = union.type().asStructType().fields().get(chosen);
                Reader reader = named(member.name(), of(branch, columns[chosen]));
                branches[i] = in -> {
                    reader.read(in);
                    appendNulls(columns, chosen);
                };
            }
        }
        return branches;
    }

    private static void appendNulls(@Nullable Column[] columns, int except) {
        for (int i = 0; i < columns.length; i++) {
            Column column = columns[i];
            if (i != except && column != null) {
                column.appendNull();
            }
        }
    }

    static Reader named(String name, Reader reader) {
        return in -> {
            try {
                reader.read(in);
            } catch (Misfit e) {
                throw e.within(name);
            }
        };
    }

    private static Reader union(Reader[] branches) {
        return in -> branches[in.readIndex(branches.length, "branch")].read(in);
    }

    private static Reader array(Node item, ListColumn column) {
        Reader element = of(item, column.elements());
        return in -> {
            in.readItems(element);
            column.endRow();
        };
    }

    private static Reader map(Node item, MapColumn column) {
        BytesColumn keys = (BytesColumn) column.keys();
        Reader value = of(item, column.values());
        Reader entry = in -> {
            FieldReader.readString(in, keys);
            value.read(in);
        };
        MapKeys distinct = new MapKeys();
        return in -> {
            int first = keys.size();
            in.readItems(entry);
            int repeated = distinct.repeatedRow(keys, first);
            if (repeated != MapKeys.NONE) {
                throw new Misfit(
                        "has the key " + Utf8.quote(keys.bytes(), keys.start(repeated), keys.end(repeated)) + " twice");
            }
            column.endRow();
        };
    }

    private static Reader bytes(Schema schema, BytesColumn column) {
        int fixedSize = fixedSize(schema);
        return in -> {
            int from = takeBytes(in, fixedSize);
            column.append(in.bytes, from, in.at - from);
        };
    }

    private static Reader symbols(List<String> names, BytesColumn column) {
        byte[][] symbols = names.stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
        return in -> {
            byte[] symbol = symbols[in.readIndex(symbols.length, "symbol")];
            column.append(symbol, 0, symbol.length);
        };
    }

    private static Reader spelled(ValueParser parser, Column column) {
        return in -> {
            int from = in.takeSized();
            try {
                parser.append(column, in.bytes, from, in.at);
            } catch (BadRecordException e) {
                throw new Misfit("is " + e.reason());
            }
        };
    }

    private static Reader encoded(Schema schema, BytesColumn column) {
        return in -> {
            int from = in.at;
            in.skip(schema, 0);
            column.append(in.bytes, from, in.at - from);
        };
    }
}
