package dev.tidewater.protobuf.internal;

import dev.tidewater.column.Column;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads messages of one type at one place in the schema. One pass puts each value in its slot, and a second moves the
 * slots to the columns. So the order of the fields changes neither the result nor the speed.
 */
final class MessageReader implements ValueReader {
    private static final int TABLE_SIZE = 256;

    private final Readers readers;
    private final Wire wire;
    private final Slot[] slots;
    private final @Nullable Slot[] table = new Slot[TABLE_SIZE];
    private final Slot[] sorted;
    private final int[] sortedNumbers;
    private long messages;

    /** Takes each field's column, or null for a field that is skipped or that the caller reads by {@link #bits}. */
    MessageReader(Readers readers, Message type, Place place, @Nullable Column[] columns) {
        this.readers = readers;
        this.wire = new Wire(place);
        this.slots = new Slot[type.fields.size()];
        Map<String, Slot.Oneof> oneofs = new HashMap<>();
        for (int i = 0; i < slots.length; i++) {
            Field field = type.fields.get(i);
            Place inner = readers.placeOf(field, place);
            Column column = columns[i];
            slots[i] = new Slot(
                    field,
                    inner,
                    column,
                    column == null ? null : readers.of(field, inner, column),
                    field.oneof == null ? null : oneofs.computeIfAbsent(field.oneof, name -> new Slot.Oneof()));
            if (field.number < TABLE_SIZE) {
                table[field.number] = slots[i];
            }
        }
        this.sorted = slots.clone();
        Arrays.sort(sorted, Comparator.comparingInt(slot -> slot.field.number));
        this.sortedNumbers =
                Arrays.stream(sorted).mapToInt(slot -> slot.field.number).toArray();
    }

    /** Appends one value to each field's column. */
    @Override
    public void append(byte[] bytes, long range) {
        scan(bytes, range);
        for (Slot slot : slots) {
            slot.finish(bytes, messages);
        }
    }

    void scan(byte[] bytes, long range) {
        long message = ++messages;
        int limit = Wire.to(range);
        int at = Wire.from(range);
        while (at < limit) {
            int tag = wire.tag(bytes, at, limit);
            long bits = wire.value(tag, bytes, wire.end, limit);
            at = wire.end;
            Slot slot = slotOf(Wire.numberOf(tag));
            if (slot == null) {
                readers.skippedFields++;
            } else if (slot.tag != tag) {
                takePacked(slot, tag, bytes, bits);
            } else if (slot.isPlain) {
                slot.bits = bits;
                slot.message = message;
            } else {
                slot.take(bytes, bits, message);
            }
        }
    }

    /** What the last message had in the field at this index, or zero. */
    long bits(int index) {
        Slot slot = slots[index];
        return slot.message == messages ? slot.bits : 0;
    }

    private @Nullable Slot slotOf(int number) {
        if (number < TABLE_SIZE) {
            return table[number];
        }
        int index = Arrays.binarySearch(sortedNumbers, number);
        return index < 0 ? null : sorted[index];
    }

    /** Protobuf's own parsers skip a field of the wrong wire type, which would store a zero in place of its value. */
    private void takePacked(Slot slot, int tag, byte[] bytes, long range) {
        Field field = slot.field;
        if (Wire.typeOf(tag) != Wire.DELIMITED || !field.label.repeats() || !field.kind.isPackable()) {
            throw slot.place.is(Wire.describe(Wire.typeOf(tag)) + ", but is declared as " + field.kind.keyword()
                    + ", which is " + Wire.describe(field.kind.wireType) + ". The message may be of another type.");
        }
        int limit = Wire.to(range);
        for (int at = Wire.from(range); at < limit; at = wire.end) {
            slot.take(bytes, wire.value(slot.tag, bytes, at, limit), messages);
        }
    }
}
