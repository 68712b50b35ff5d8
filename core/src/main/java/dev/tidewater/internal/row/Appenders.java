package dev.tidewater.internal.row;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.MapColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.internal.expression.Conversion;
import dev.tidewater.internal.expression.Family;
import dev.tidewater.internal.expression.Texts;
import dev.tidewater.value.Schemas;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Collection;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Makes the appenders that put Java values into columns: exactly, or not at all. */
final class Appenders {
    private static final int NANOS_PER_MICRO = 1_000;
    private static final long MICROS_PER_SECOND = 1_000_000;

    /** Appends a value that is not null. */
    @FunctionalInterface
    interface Appender {
        void append(Column column, Object value);
    }

    /** A field of a struct, a list's elements, or a map's keys or values. */
    record Field(String name, boolean required, Appender appender) {
        Field(Types.NestedField field, String name) {
            this(name, field.isRequired(), of(field.type(), name));
        }

        void append(Column column, @Nullable Object value) {
            if (value == null) {
                if (required) {
                    throw new BadRecordException("'" + name + "' cannot be null");
                }
                column.appendNull();
                return;
            }
            appender.append(column, value);
        }
    }

    private Appenders() {}

    static Appender of(Type type, String name) {
        Appender appender = type.isNestedType() ? nested(type.asNestedType(), name) : primitive(type);
        return (column, value) -> {
            try {
                appender.append(column, value);
            } catch (ClassCastException e) {
                throw new PipelineException(
                        "'" + name + "' is of type " + Schemas.describe(type) + ", which cannot hold a "
                                + value.getClass().getName(),
                        e);
            } catch (ArithmeticException | DateTimeException e) {
                String shown = value instanceof byte[] bytes ? bytes.length + " bytes" : value.toString();
                throw new BadRecordException(
                        "'" + name + "' is " + shown + ", which does not fit " + Schemas.describe(type) + " exactly"
                                + (value instanceof Temporal ? ". Is truncatedTo(ChronoUnit.MICROS) missing?" : ""));
            }
        };
    }

    private static Appender nested(Type.NestedType type, String name) {
        if (type.isStructType()) {
            RowAppender fields = new RowAppender(type.asStructType(), name + ".");
            return (column, value) -> {
                fields.append(((StructColumn) column).fields(), value);
                ((StructColumn) column).endRow();
            };
        }
        Field first = part(type.fields().get(0), name);
        if (type.isListType()) {
            return (column, value) -> {
                ListColumn list = (ListColumn) column;
                for (Object element : (Collection<?>) value) {
                    first.append(list.elements(), element);
                }
                list.endRow();
            };
        }
        Field second = part(type.fields().get(1), name);
        return (column, value) -> {
            MapColumn map = (MapColumn) column;
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                first.append(map.keys(), entry.getKey());
                second.append(map.values(), entry.getValue());
            }
            map.endRow();
        };
    }

    private static Field part(Types.NestedField field, String parent) {
        return new Field(field, parent + "." + field.name());
    }

    private static Appender primitive(Type type) {
        return switch (Family.of(type)) {
            case STRING ->
                (column, value) ->
                        Texts.append(column, value instanceof Enum<?> constant ? constant.name() : (String) value);
            case EXACT, FLOATING -> number(type);
            case BINARY -> Appenders::bytes;
            case INSTANT -> type.equals(Types.TimestampType.withZone()) ? Appenders::micros : Appenders::instant;
            default -> JavaValues::append;
        };
    }

    private static Appender number(Type type) {
        Class<?> own = switch (type.typeId()) {
            case INTEGER -> Integer.class;
            case LONG -> Long.class;
            case FLOAT -> Float.class;
            case DOUBLE -> Double.class;
            default -> BigDecimal.class;
        };
        return (column, value) -> {
            if (own.isInstance(value)) {
                JavaValues.append(column, value);
            } else if (own == Long.class && value instanceof Integer small) {
                ((LongColumn) column).append(small);
            } else {
                convert((Number) value, column);
            }
        };
    }

    private static void convert(Number number, Column column) {
        boolean floating = number instanceof Double || number instanceof Float;
        try {
            Conversion.appendNumber(floating ? number : new BigDecimal(number.toString()), column);
        } catch (PipelineException e) {
            throw new ArithmeticException(e.getMessage());
        }
    }

    private static void bytes(Column column, Object value) {
        byte[] bytes = value instanceof ByteBuffer buffer ? ByteBuffers.toByteArray(buffer) : (byte[]) value;
        if (column.type() instanceof Types.FixedType) {
            JavaValues.append(column, bytes);
        } else {
            ((BytesColumn) column).append(bytes, 0, bytes.length);
        }
    }

    private static void micros(Column column, Object value) {
        if (value instanceof Instant instant
                && instant.getNano() % NANOS_PER_MICRO == 0
                && Math.abs(instant.getEpochSecond()) < Long.MAX_VALUE / MICROS_PER_SECOND) {
            ((LongColumn) column)
                    .append(instant.getEpochSecond() * MICROS_PER_SECOND + instant.getNano() / NANOS_PER_MICRO);
        } else {
            instant(column, value);
        }
    }

    private static void instant(Column column, Object value) {
        // Iceberg's own conversion would wrap around.
        if (value instanceof LocalDate date && (int) date.toEpochDay() != date.toEpochDay()) {
            throw new ArithmeticException();
        }
        JavaValues.append(column, value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value);
    }
}
