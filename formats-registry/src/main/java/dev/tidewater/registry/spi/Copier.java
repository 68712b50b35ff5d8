package dev.tidewater.registry.spi;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.value.ValueParser;
import dev.tidewater.value.ValueWriter;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Appends a row of one column to another, whose type may differ. */
@FunctionalInterface
public interface Copier {
    /** Appends this row. */
    void copy(int row);

    /** For values that are not null, of a primitive type. One that the target cannot hold is a bad record. */
    static Copier ofPrimitive(Column from, Column to, String path) {
        Type source = from.type();
        Type target = to.type();
        if (TypeUtil.isPromotionAllowed(source, target.asPrimitiveType())) {
            Copier direct = direct(from, to);
            if (direct != null) {
                return direct;
            }
        }
        if (from instanceof BytesColumn bytes
                && target.typeId() == TypeID.BINARY
                && source.typeId() != TypeID.DECIMAL) {
            return row -> ((BytesColumn) to).append(bytes.bytes(), bytes.start(row), bytes.end(row) - bytes.start(row));
        }
        // Everything else goes by way of text, whose parsers refuse what would be changed.
        ValueParser parser = ValueParser.of(target);
        boolean isText = source.typeId() == TypeID.BINARY && target.typeId() == TypeID.STRING;
        ValueWriter writer = ValueWriter.of(isText ? target : source);
        BytesColumn text = (BytesColumn) Column.of(Types.StringType.get());
        return row -> {
            int end = writer.write(from, row, text, 0);
            try {
                parser.append(to, text.bytes(), 0, end);
            } catch (BadRecordException e) {
                throw new BadRecordException("field '" + path + "' is " + e.reason());
            }
        };
    }

    private static @Nullable Copier direct(Column from, Column to) {
        if (from instanceof IntColumn ints) {
            return to instanceof LongColumn longs
                    ? row -> longs.append(ints.get(row))
                    : row -> ((IntColumn) to).append(ints.get(row));
        }
        if (from instanceof FloatColumn floats) {
            return to instanceof DoubleColumn doubles
                    ? row -> doubles.append(floats.get(row))
                    : row -> ((FloatColumn) to).append(floats.get(row));
        }
        if (from instanceof LongColumn longs) {
            return to instanceof LongColumn same ? row -> same.append(longs.get(row)) : null;
        }
        if (from instanceof DoubleColumn doubles) {
            return row -> ((DoubleColumn) to).append(doubles.get(row));
        }
        if (from instanceof BytesColumn bytes) {
            return row -> ((BytesColumn) to).append(bytes.bytes(), bytes.start(row), bytes.end(row) - bytes.start(row));
        }
        return row -> ((BooleanColumn) to).append(((BooleanColumn) from).get(row));
    }
}
