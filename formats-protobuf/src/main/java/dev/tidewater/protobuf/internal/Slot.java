package dev.tidewater.protobuf.internal;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.MapColumn;
import dev.tidewater.column.RepeatedColumn;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Holds a field's value until its message ends, since a later value replaces it, adds to it or, in a oneof, clears it.
 * The elements of a list or a map need not wait.
 */
final class Slot {
    final Field field;
    final Place place;
    final int tag;
    /** Whether a value just replaces the one before. */
    final boolean isPlain;

    long bits;
    /** The number of the message that last had this field. Comparing it spares resetting every slot. */
    long message;

    private final @Nullable Column column;
    private final @Nullable ValueReader reader;
    private final @Nullable Oneof oneof;
    private final boolean repeats;
    private final @Nullable DistinctKeys distinctKeys;
    /** The parts of a message that came more than once. End to end, they read as their merger. */
    private @Nullable BytesColumn parts;

    private boolean isSplit;

    /** What the cases of one oneof share. */
    static final class Oneof {
        private @Nullable Slot last;
    }

    /** Without a column, the value is only held. */
    Slot(Field field, Place place, @Nullable Column column, @Nullable ValueReader reader, @Nullable Oneof oneof) {
        this.field = field;
        this.place = place;
        this.tag = Wire.tagOf(field.number, field.kind.wireType);
        this.column = column;
        this.reader = reader;
        this.oneof = oneof;
        this.repeats = field.label.repeats();
        this.isPlain = !repeats && oneof == null && !field.kind.isMessage();
        this.distinctKeys = column instanceof MapColumn map ? new DistinctKeys(map) : null;
    }

    void take(byte[] bytes, long value, long current) {
        if (repeats) {
            if (reader != null) {
                reader.append(bytes, value);
            }
            return;
        }
        if (oneof != null && oneof.last != this) {
            if (oneof.last != null) {
                oneof.last.message = 0;
            }
            oneof.last = this;
        }
        if (message == current && field.kind.isMessage()) {
            merge(bytes, value);
        } else {
            bits = value;
            message = current;
            isSplit = false;
        }
    }

    /** Gives the column its row for the message that has just ended. */
    void finish(byte[] bytes, long current) {
        if (column == null || reader == null) {
            return;
        }
        if (message == current) {
            reader.append(isSplit && parts != null ? parts.bytes() : bytes, bits);
        } else if (repeats) {
            if (distinctKeys != null) {
                distinctKeys.keepLastOfEach();
            }
            ((RepeatedColumn) column).endRow();
        } else if (field.hasDefault) {
            reader.append(field.defaultBytes, field.defaultBits);
        } else if (field.label == Label.REQUIRED) {
            throw place.is("missing, but required");
        } else {
            column.appendNull();
        }
    }

    private void merge(byte[] bytes, long value) {
        if (!isSplit) {
            isSplit = true;
            bits = addPart(bytes, bits, 0);
        }
        bits = addPart(bytes, value, Wire.to(bits));
    }

    private long addPart(byte[] bytes, long part, int at) {
        // A part that is cut off must not run on into the next.
        new Wire(place).checkFields(bytes, part);
        if (parts == null) {
            Types.BinaryType type = Types.BinaryType.get();
            parts = (BytesColumn) (column == null ? Column.of(type) : column.scratch(type));
        }
        return Wire.range(0, parts.writeAt(at, bytes, Wire.from(part), Wire.to(part)));
    }
}
