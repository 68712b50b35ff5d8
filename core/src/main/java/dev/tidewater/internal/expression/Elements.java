package dev.tidewater.internal.expression;

import dev.tidewater.PipelineException;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.MapColumn;
import dev.tidewater.column.OffsetColumn;
import dev.tidewater.column.StructColumn;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Reaches into lists, maps and computed structs. What is not there is null. */
final class Elements {
    private Elements() {}

    /** {@code list[i]} and {@code map[key]}. */
    static Expression at(Arguments call) {
        return collection(call).type().isListType() ? ofList(call) : ofMap(call);
    }

    static Expression size(Arguments call) {
        return new RowFunction(Arguments.INT, List.of(collection(call)), (in, row, out) -> {
            OffsetColumn runs = (OffsetColumn) in[0];
            ((IntColumn) out).append(runs.end(row) - runs.start(row));
        });
    }

    /** The {@code .name} after a closing bracket. */
    static Expression field(Expression struct, String name) {
        if (!struct.type().isStructType()) {
            throw new PipelineException(struct.describe() + " is not a struct, so it has no field '" + name + "'");
        }
        List<Types.NestedField> fields = struct.type().asStructType().fields();
        int index = Formula.indexOf(fields, name);
        return new Expression(fields.get(index).type()) {
            @Override
            Column evaluate(Rows rows) {
                return ((StructColumn) struct.evaluate(rows)).fields().get(index);
            }
        };
    }

    private static Expression collection(Arguments call) {
        if (!call.get(0).type().isListType() && !call.get(0).type().isMapType()) {
            throw call.wrong(0, "a list or a map");
        }
        return call.get(0);
    }

    private static Expression ofList(Arguments call) {
        Type type = call.get(0).type().asListType().elementType();
        Conversion copy = Casts.conversion(type, type);
        return new RowFunction(type, List.of(call.get(0), call.place(1)), (in, row, out) -> {
            ListColumn list = (ListColumn) in[0];
            long place = Arguments.place(in[1], row);
            int size = list.end(row) - list.start(row);
            long index = place > 0 ? place - 1 : size + place;
            if (index < 0 || index >= size) {
                out.appendNull();
            } else {
                copy.append(list.elements(), list.start(row) + (int) index, out);
            }
        });
    }

    private static Expression ofMap(Arguments call) {
        Types.MapType type = call.get(0).type().asMapType();
        Expression anyKey = Constant.of(type.keyType(), null);
        Expression key = call.get(1);
        if (type.keyType().isNestedType()) {
            throw call.wrong(0, "a map with keys of a primitive type");
        }
        // Refuses a key that would need a CAST, such as a number for a string.
        Coercion.commonType(List.of(anyKey, key));
        Conversion copy = Casts.conversion(type.valueType(), type.valueType());
        return new RowFunction(
                type.valueType(), List.of(call.get(0), Coercion.to(type.keyType(), key)), (in, row, out) -> {
                    MapColumn map = (MapColumn) in[0];
                    for (int entry = map.start(row); entry < map.end(row); entry++) {
                        if (same(map.keys(), entry, in[1], row)) {
                            copy.append(map.values(), entry, out);
                            return;
                        }
                    }
                    out.appendNull();
                });
    }

    private static boolean same(Column keys, int entry, Column wanted, int row) {
        if (keys instanceof BytesColumn a && wanted instanceof BytesColumn b) {
            return Arrays.equals(a.bytes(), a.start(entry), a.end(entry), b.bytes(), b.start(row), b.end(row));
        }
        return switch (Family.of(keys.type())) {
            case BOOLEAN -> ((BooleanColumn) keys).get(entry) == ((BooleanColumn) wanted).get(row);
            case FLOATING -> Floats.compare(Floats.get(keys, entry), Floats.get(wanted, row)) == 0;
            default -> Decimals.unscaled(keys, entry) == Decimals.unscaled(wanted, row);
        };
    }
}
