package dev.tidewater.debezium.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.ColumnPicker;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.ValueParser;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Movers of primitive values. */
final class Conversions {
    private static final int[] FIRST_ROW = {0};

    private Conversions() {}

    /** For a learned column, which takes its own type and narrower ones. */
    static Mover widening(Column from, Column to, String path) {
        return Widening.holds(to.type(), from.type()) ? casting(from, to, path) : new Refusing(from, to, path);
    }

    /** For a declared column, which takes what SQL's {@code CAST} can make of a value. */
    static Mover casting(Column from, Column to, String path) {
        if (from.type().equals(to.type())) {
            return new Copying(from, to, path);
        }
        if (from.type().typeId() == Type.TypeID.INTEGER && to.type().typeId() == Type.TypeID.LONG) {
            return new Mover(from, to, path) {
                @Override
                void moveValue(int row) {
                    ((LongColumn) to).append(((IntColumn) from).get(row));
                }
            };
        }
        if (from.type().typeId() == Type.TypeID.STRING && hasNoZone(to.type())) {
            return new IsoText(from, to, path);
        }
        try {
            return new Casting(from, to, path);
        } catch (PipelineException noSuchCast) {
            return new Refusing(from, to, path);
        }
    }

    private static boolean hasNoZone(Type type) {
        return ValueParser.isTemporal(type)
                && !type.equals(Types.TimestampType.withZone())
                && !type.equals(Types.TimestampNanoType.withZone());
    }

    /** Under time.precision.mode=isostring, a connector ends even a date with a Z. */
    private static final class IsoText extends Mover {
        private final ValueParser parser;

        IsoText(Column from, Column to, String path) {
            super(from, to, path);
            parser = ValueParser.of(to.type());
        }

        @Override
        void moveValue(int row) {
            BytesColumn text = (BytesColumn) from;
            int end = text.end(row);
            boolean zoned = end > text.start(row) && text.bytes()[end - 1] == 'Z';
            try {
                parser.append(to, text.bytes(), text.start(row), zoned ? end - 1 : end);
            } catch (BadRecordException e) {
                throw is(e.reason());
            }
        }
    }

    private static final class Copying extends Mover {
        private final int[] one = {0};

        Copying(Column from, Column to, String path) {
            super(from, to, path);
        }

        @Override
        void moveValue(int row) {
            if (from instanceof LongColumn longs) {
                ((LongColumn) to).append(longs.get(row));
            } else if (from instanceof BytesColumn text) {
                ((BytesColumn) to).append(text.bytes(), text.start(row), text.end(row) - text.start(row));
            } else {
                one[0] = row;
                to.appendRows(from, one, 0, 1);
            }
        }
    }

    private static final class Casting extends Mover {
        private final Column value;
        private final Batch batch;
        private final ColumnPicker cast;

        Casting(Column from, Column to, String path) {
            super(from, to, path);
            Schema schema = new Schema(Layout.numbered(List.of(Types.NestedField.optional(0, "value", from.type()))));
            cast = new ColumnPicker(schema, "value", to.type(), path);
            value = Column.of(from.type());
            value.appendNull();
            LongColumn offsets = new LongColumn();
            offsets.append(0);
            batch = new Batch(schema, List.of(value), path, offsets);
        }

        @Override
        void moveValue(int row) {
            value.clear();
            value.appendRows(from, new int[] {row}, 0, 1);
            try {
                to.appendRows(cast.pick(batch), FIRST_ROW, 0, 1);
            } catch (BadRecordException e) {
                throw is("not a " + Schemas.describe(to.type()) + ": " + e.reason());
            }
        }
    }

    private static final class Refusing extends Mover {
        Refusing(Column from, Column to, String path) {
            super(from, to, path);
        }

        @Override
        void moveValue(int row) {
            throw is("of type " + Schemas.describe(from.type()) + " here, and its column is of type "
                    + Schemas.describe(to.type())
                    + ". Declare a type that holds both with columns(...), for a new table");
        }
    }
}
