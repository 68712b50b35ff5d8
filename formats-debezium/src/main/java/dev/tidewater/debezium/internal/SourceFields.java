package dev.tidewater.debezium.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.ValueParser;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The chosen fields of an event's {@code source} block. Its times are plain numbers, whose names give their unit. */
final class SourceFields {
    private static final String PREFIX = "_source_";
    private static final String MILLIS = "_ms";
    private static final String MICROS = "_us";
    private static final long MICROS_PER_MILLI = 1_000;

    private SourceFields() {}

    static void check(Types.NestedField field) {
        boolean isTime = field.type().equals(Types.TimestampType.withZone())
                && (field.name().endsWith(MILLIS) || field.name().endsWith(MICROS));
        if (field.type().isNestedType() || (ValueParser.isTemporal(field.type()) && !isTime)) {
            throw new IllegalArgumentException("The source field '" + field.name() + "' cannot be a "
                    + Schemas.describe(field.type()) + ". Such fields are numbers or text, and those that end in "
                    + MILLIS
                    + " or " + MICROS + " may be timestamptz.");
        }
    }

    static List<Types.NestedField> columns(Schema fields) {
        return fields.columns().stream()
                .map(field -> Types.NestedField.optional(field.fieldId(), PREFIX + field.name(), field.type()))
                .toList();
    }

    /** The block, as events have it. */
    static Types.StructType asWritten(Schema fields) {
        return Types.StructType.of(fields.columns().stream()
                .map(field -> Types.NestedField.optional(
                        field.fieldId(),
                        field.name(),
                        ValueParser.isTemporal(field.type()) ? Types.LongType.get() : field.type()))
                .toList());
    }

    static List<Mover> movers(@Nullable Column block, Target target) {
        return block instanceof StructColumn struct
                ? target.from(struct.type().asStructType().fields(), struct.fields(), "source.", SourceFields::leaf)
                : List.of();
    }

    private static Mover leaf(Column from, Column to, String path) {
        if (from.type().typeId() != Type.TypeID.LONG || to.type().typeId() != Type.TypeID.TIMESTAMP) {
            return Conversions.casting(from, to, path);
        }
        long factor = path.endsWith(MILLIS) ? MICROS_PER_MILLI : 1;
        return new Mover(from, to, path) {
            @Override
            void moveValue(int row) {
                long count = ((LongColumn) from).get(row);
                if (count * factor / factor != count) {
                    throw new BadRecordException("field '" + path + "' is " + count + ", which is out of range");
                }
                ((LongColumn) to).append(count * factor);
            }
        };
    }
}
