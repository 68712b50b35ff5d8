package dev.tidewater.iceberg.internal.write;

import dev.tidewater.column.Batch;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.BucketUtil;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.TruncateUtil;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the values of one partition field. Each row gets a cheap key, such that rows with one key have one value, and
 * Iceberg's own transform is asked once for each key.
 */
final class FieldCodes {
    static final int NULL = 0;

    private enum Keying {
        VALUE,
        TIME_RANGE,
        BUCKET,
        TRUNCATE,
        /** No key is cheaper than the transform itself. */
        NONE
    }

    private final String path;
    private final Type type;
    private final Function<@Nullable Object, @Nullable Object> transform;
    private final Keying keying;
    // The length of a time range, the number of buckets, or the width to truncate to.
    private final long size;

    private final List<@Nullable Object> values = new ArrayList<>();
    private final Map<@Nullable Object, Integer> codeByValue = new HashMap<>();
    private final LongIntMap codeByNumber = new LongIntMap();
    private final Map<ByteBuffer, Integer> codeByBytes = new HashMap<>();
    private long[] keys = new long[0];

    @SuppressWarnings("unchecked")
    FieldCodes(Transform<?, ?> transform, Type type, String path) {
        this.path = path;
        this.type = type;
        this.transform = ((Transform<Object, Object>) transform).bind(type);
        // Iceberg's transform classes are not public, and these names are fixed by its specification.
        String name = transform.toString();
        int bracket = name.indexOf('[');
        this.keying = keying(bracket < 0 ? name : name.substring(0, bracket), type);
        if (keying == Keying.TIME_RANGE) {
            TimeUnit unit = type.typeId() == TypeID.TIMESTAMP ? TimeUnit.MICROSECONDS : TimeUnit.NANOSECONDS;
            this.size = unit.convert(1, name.equals("hour") ? TimeUnit.HOURS : TimeUnit.DAYS);
        } else {
            this.size = bracket < 0 ? 0 : Long.parseLong(name.substring(bracket + 1, name.length() - 1));
        }
        values.add(null);
        codeByValue.put(null, NULL);
    }

    private static Keying keying(String transform, Type type) {
        return switch (transform) {
            case "identity" -> Keying.VALUE;
            case "year", "month", "day", "hour" -> type.typeId() == TypeID.DATE ? Keying.VALUE : Keying.TIME_RANGE;
            case "bucket" -> type.typeId() == TypeID.DECIMAL ? Keying.NONE : Keying.BUCKET;
            default ->
                type instanceof Types.DecimalType decimal && decimal.precision() > Column.MAX_LONG_DECIMAL_DIGITS
                        ? Keying.NONE
                        : Keying.TRUNCATE;
        };
    }

    @Nullable
    Object value(int code) {
        return values.get(code);
    }

    /** Sets each row's code. */
    void encode(Column column, Batch batch, int[] codes) {
        if (keying == Keying.NONE) {
            for (int row = 0; row < column.size(); row++) {
                codes[row] = column.isNull(row) ? NULL : codeOf(InternalValues.get(column, row), batch, row);
            }
        } else if (column instanceof BytesColumn bytes && keying != Keying.BUCKET) {
            encodeByPrefix(bytes, batch, codes);
        } else {
            if (keys.length < column.size()) {
                keys = new long[column.size() * 2];
            }
            loadKeys(column);
            reduceKeys(column.size());
            encodeByKey(column, batch, codes);
        }
    }

    private void loadKeys(Column column) {
        int rows = column.size();
        if (column instanceof LongColumn longs) {
            System.arraycopy(longs.values(), 0, keys, 0, rows);
        } else if (column instanceof IntColumn ints) {
            for (int row = 0; row < rows; row++) {
                keys[row] = ints.get(row);
            }
        } else if (column instanceof BytesColumn bytes) {
            // Iceberg hashes a string's UTF-8 and a UUID's big-endian bytes, which is how columns hold them.
            ByteBuffer value = ByteBuffer.wrap(bytes.bytes());
            for (int row = 0; row < rows; row++) {
                keys[row] = BucketUtil.hash(value.limit(bytes.end(row)).position(bytes.start(row)));
            }
        } else {
            for (int row = 0; row < rows; row++) {
                keys[row] = bits(column, row);
            }
        }
    }

    private static long bits(Column column, int row) {
        if (column instanceof BooleanColumn booleans) {
            return booleans.get(row) ? 1 : 0;
        }
        return column instanceof FloatColumn floats
                ? Float.floatToIntBits(floats.get(row))
                : Double.doubleToLongBits(((DoubleColumn) column).get(row));
    }

    private void reduceKeys(int rows) {
        if (keying == Keying.TIME_RANGE) {
            // A range's start stands for it. Iceberg misplaces one microsecond of each range before 1970, never that.
            long start = 0;
            for (int row = 0; row < rows; row++) {
                long time = keys[row];
                if (time < start || Long.compareUnsigned(time - start, size) >= 0) {
                    start = time - Math.floorMod(time, size);
                }
                // The start of the lowest range is too low for a long, so there each time stands for itself.
                keys[row] = Math.min(start, time);
            }
        } else if (keying == Keying.BUCKET) {
            for (int row = 0; row < rows; row++) {
                keys[row] = (hash(keys[row]) & Integer.MAX_VALUE) % (int) size;
            }
        } else if (keying == Keying.TRUNCATE) {
            boolean ints = type.typeId() == TypeID.INTEGER;
            for (int row = 0; row < rows; row++) {
                keys[row] = ints
                        ? TruncateUtil.truncateInt((int) size, (int) keys[row])
                        : TruncateUtil.truncateLong((int) size, keys[row]);
            }
        }
    }

    private int hash(long key) {
        return switch (type.typeId()) {
            case STRING, BINARY, FIXED, UUID -> (int) key;
            case TIMESTAMP_NANO -> BucketUtil.hash(DateTimeUtil.nanosToMicros(key));
            default -> BucketUtil.hash(key);
        };
    }

    private void encodeByKey(Column column, Batch batch, int[] codes) {
        for (int row = 0; row < column.size(); row++) {
            if (column.isNull(row)) {
                codes[row] = NULL;
                continue;
            }
            long key = keys[row];
            int code = codeByNumber.get(key);
            if (code == LongIntMap.ABSENT) {
                Object source = keying == Keying.TIME_RANGE ? Long.valueOf(key) : InternalValues.get(column, row);
                code = codeOf(source, batch, row);
                codeByNumber.add(key, code);
            }
            codes[row] = code;
        }
    }

    private void encodeByPrefix(BytesColumn column, Batch batch, int[] codes) {
        byte[] bytes = column.bytes();
        ByteBuffer prefix = ByteBuffer.wrap(bytes);
        for (int row = 0; row < column.size(); row++) {
            if (column.isNull(row)) {
                codes[row] = NULL;
                continue;
            }
            int start = column.start(row);
            int end = keying == Keying.TRUNCATE ? prefixEnd(bytes, start, column.end(row)) : column.end(row);
            Integer code = codeByBytes.get(prefix.limit(end).position(start));
            if (code == null) {
                code = codeOf(InternalValues.get(column, row), batch, row);
                codeByBytes.put(ByteBuffer.wrap(Arrays.copyOfRange(bytes, start, end)), code);
            }
            codes[row] = code;
        }
    }

    /** Strings are truncated by code points, each of which starts with a byte that is not 10xxxxxx. */
    private int prefixEnd(byte[] bytes, int start, int end) {
        if (type.typeId() != TypeID.STRING) {
            return (int) Math.min(end, start + size);
        }
        int codePoints = 0;
        for (int i = start; i < end; i++) {
            if ((bytes[i] & 0xC0) != 0x80 && codePoints++ == size) {
                return i;
            }
        }
        return end;
    }

    private int codeOf(@Nullable Object source, Batch batch, int row) {
        Object value = transform.apply(source);
        Integer code = codeByValue.get(value);
        if (code != null) {
            return code;
        }
        // Truncation rounds down, so -99 may become -100, which no manifest of a decimal(2,0) can hold.
        if (value instanceof BigDecimal decimal && decimal.precision() > ((Types.DecimalType) type).precision()) {
            throw batch.badRecord(
                    row, "field '" + path + "' is " + source + ", whose partition " + value + " is not a " + type);
        }
        codeByValue.put(value, values.size());
        values.add(value);
        return values.size() - 1;
    }
}
