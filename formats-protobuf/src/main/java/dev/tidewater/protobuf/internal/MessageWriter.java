package dev.tidewater.protobuf.internal;

import dev.tidewater.column.Column;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a message's fields in the order of their numbers. */
final class MessageWriter {
    private final FieldWriter[] fields;
    private final int[] order;
    /** For each field in a oneof, the index of that oneof's first field; otherwise negative. */
    private final int[] oneofs;

    private final @Nullable FieldWriter[] cases;
    private final long[] casesSetIn;
    private long messages;

    MessageWriter(Writers writers, Message type, Place place) {
        this.fields = type.fields.stream()
                .map(field -> new FieldWriter(writers, field, place.child(field.name), false))
                .toArray(FieldWriter[]::new);
        this.order = IntStream.range(0, fields.length)
                .boxed()
                .sorted(Comparator.comparingInt(index -> type.fields.get(index).number))
                .mapToInt(Integer::intValue)
                .toArray();
        List<String> names = type.fields.stream()
                .map(field -> field.oneof == null ? "" : field.oneof)
                .toList();
        this.oneofs = names.stream()
                .mapToInt(name -> name.isEmpty() ? -1 : names.indexOf(name))
                .toArray();
        this.cases = new FieldWriter[fields.length];
        this.casesSetIn = new long[fields.length];
    }

    /** Takes a column for each field, in the order of their declaration. */
    void write(List<Column> columns, int row) {
        messages++;
        for (int index : order) {
            Column column = columns.get(index);
            if (oneofs[index] >= 0 && !column.isNull(row)) {
                setCase(oneofs[index], fields[index]);
            }
            fields[index].write(column, row);
        }
    }

    private void setCase(int oneof, FieldWriter field) {
        FieldWriter other = cases[oneof];
        if (other != null && casesSetIn[oneof] == messages) {
            throw field.place.is("set, and so is " + other.place + " of the same oneof");
        }
        cases[oneof] = field;
        casesSetIn[oneof] = messages;
    }
}
