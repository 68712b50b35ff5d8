package dev.tidewater.avro.internal;

import dev.tidewater.column.LongColumn;
import java.util.concurrent.TimeUnit;
import org.apache.avro.Schema;
import org.apache.iceberg.types.Type;

/** Times and timestamps, between their encoded unit and their column's. Neither way rounds or wraps. */
final class Times {
    private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);

    private final long scale;
    private final boolean isTimeOfDay;
    private final boolean isInt;

    Times(Node node) {
        this.scale = node.scale();
        this.isTimeOfDay = node.type().typeId() == Type.TypeID.TIME;
        this.isInt = node.schema().getType() == Schema.Type.INT;
    }

    Reader reader(LongColumn column) {
        return in -> {
            long encoded = isInt ? in.readInt() : in.readLong();
            long value = convert(encoded, scale);
            if (isTimeOfDay && (value < 0 || value >= MICROS_PER_DAY)) {
                throw new Misfit("is " + encoded + ", which is not a time of day");
            }
            column.append(value);
        };
    }

    Writer writer(LongColumn column) {
        return (row, out) -> {
            long encoded = convert(column.get(row), scale == 1 ? 1 : -scale);
            if (isInt && encoded != (int) encoded) {
                throw new Misfit("is " + encoded + ", which is not an int");
            }
            out.writeLong(encoded);
        };
    }

    private static long convert(long count, long factor) {
        if (factor < 0) {
            if (count % factor != 0) {
                throw new Misfit("is " + count + ", whose last three digits would be lost in a coarser unit");
            }
            return count / -factor;
        }
        long product = count * factor;
        if (Math.multiplyHigh(count, factor) != product >> (Long.SIZE - 1)) {
            throw new Misfit("is " + count + ", which is out of a timestamp's range");
        }
        return product;
    }
}
