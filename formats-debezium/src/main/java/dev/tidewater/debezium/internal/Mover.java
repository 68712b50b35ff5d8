package dev.tidewater.debezium.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.types.Types;

/** Appends values of a column, as an event has them, to the column of the rows that is to hold them. */
abstract class Mover {
    final Column from;
    final Column to;
    final String path;

    /** Makes the movers of all but structs, lists and maps. */
    @FunctionalInterface
    interface Leaves {
        Mover of(Column from, Column to, String path);
    }

    Mover(Column from, Column to, String path) {
        this.from = from;
        this.to = to;
        this.path = path;
    }

    static Mover of(Column from, Column to, String path, Leaves leaves) {
        if (from instanceof StructColumn source && to instanceof StructColumn target) {
            return new OfStruct(source, target, path, leaves);
        }
        if (from instanceof RepeatedColumn source && to.getClass() == from.getClass()) {
            return new OfRepeated(source, (RepeatedColumn) to, path, leaves);
        }
        return leaves.of(from, to, path);
    }

    final void move(int row) {
        if (from.isNull(row)) {
            to.appendNull();
        } else {
            moveValue(row);
        }
    }

    abstract void moveValue(int row);

    /** Takes a reason that reads on after "field 'x' is ". */
    final BadRecordException is(String reason) {
        return new BadRecordException("field '" + path + "' is " + reason);
    }

    final void requireValue(Types.NestedField child, Column column) {
        if (child.isRequired() && column.isNull(column.size() - 1)) {
            throw new BadRecordException("field '" + path + "." + child.name() + "' is null, and must have a value");
        }
    }

    private static final class OfStruct extends Mover {
        private final List<Types.NestedField> fields;
        private final List<Mover> movers;

        OfStruct(StructColumn from, StructColumn to, String path, Leaves leaves) {
            super(from, to, path);
            fields = to.type().asStructType().fields();
            movers = new Target(fields, to.fields())
                    .from(from.type().asStructType().fields(), from.fields(), path + ".", leaves);
        }

        @Override
        void moveValue(int row) {
            StructColumn struct = (StructColumn) to;
            for (Mover mover : movers) {
                mover.move(row);
            }
            for (int i = 0; i < fields.size(); i++) {
                Column column = struct.fields().get(i);
                if (column.size() == struct.size()) {
                    column.appendNull();
                }
                requireValue(fields.get(i), column);
            }
            struct.endRow();
        }
    }

    private static final class OfRepeated extends Mover {
        private final List<Types.NestedField> fields;
        private final List<Mover> movers = new ArrayList<>();

        OfRepeated(RepeatedColumn from, RepeatedColumn to, String path, Leaves leaves) {
            super(from, to, path);
            fields = to.type().asNestedType().fields();
            for (int i = 0; i < fields.size(); i++) {
                String child = path + "." + fields.get(i).name();
                movers.add(of(from.children().get(i), to.children().get(i), child, leaves));
            }
        }

        @Override
        void moveValue(int row) {
            RepeatedColumn source = (RepeatedColumn) from;
            for (int element = source.start(row); element < source.end(row); element++) {
                for (int i = 0; i < movers.size(); i++) {
                    movers.get(i).move(element);
                    requireValue(fields.get(i), movers.get(i).to);
                }
            }
            ((RepeatedColumn) to).endRow();
        }
    }
}
