package dev.tidewater.kafka.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Changes;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Envelope;
import dev.tidewater.value.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;

/**
 * Puts deletes among the rows of a decoder of values. A tombstone says nothing but its key, so the key of every other
 * message is checked against its row: keys that mean something else are found out before one of them deletes.
 */
final class TombstoneDecoder implements Decoder {
    private static final int[] FIRST_ROW = {0};
    private static final String CURE = " If tombstones are not to delete rows, add .ignoreTombstones() to the topic.";

    private final Decoder values;
    private final List<Column> columns;
    private final int[] keyIndexes;
    private final boolean keyIsAnExtra;
    private final boolean byField;
    private final int kindIndex;
    private final KeyReader keys;
    // Decoded rows are copied in runs, which end at a tombstone or with the batch.
    private int[] sequence = {};
    private int decoded;
    private int copied;

    /**
     * @param keyIndexes the value's columns that the sink's key is computed from
     * @param keyIsAnExtra whether that key also takes a column that holds the message's key
     */
    TombstoneDecoder(Tombstones format, Schema schema, int[] keyIndexes, boolean keyIsAnExtra) {
        this.values = format.values().decoder();
        this.columns = Columns.of(schema.asStruct());
        this.keyIndexes = keyIndexes;
        this.keyIsAnExtra = keyIsAnExtra;
        this.byField = format.byField();
        this.kindIndex = Names.indexOf(schema.columns(), Changes.KIND);
        this.keys = new KeyReader(
                format.values(),
                format.keyFormat(),
                new Schema(Arrays.stream(keyIndexes)
                        .mapToObj(index -> schema.columns().get(index).asOptional())
                        .toList()));
    }

    @Override
    public void decode(byte[] bytes, int offset, int length) {
        values.decode(bytes, offset, length);
        decoded++;
    }

    @Override
    public boolean decode(byte[] bytes, int offset, int length, Envelope envelope) {
        if (!values.decode(bytes, offset, length, envelope)) {
            return false;
        }
        if (keyIndexes.length > 0 && envelope.key() != null) {
            try {
                checkKey(envelope);
            } catch (BadRecordException e) {
                copyDecoded();
                copied = ++decoded;
                throw e;
            }
        }
        decoded++;
        return true;
    }

    @Override
    public boolean decodeTombstone(Envelope envelope) {
        if (byField) {
            throw new BadRecordException("a tombstone has no field to choose its table by. Route by topic." + CURE);
        }
        if (columns.isEmpty()) {
            return false;
        }
        if (envelope.key() == null) {
            throw new BadRecordException("the message has neither a key nor a value, so it names no row." + CURE);
        }
        if (keyIndexes.length == 0 && !keyIsAnExtra) {
            throw new BadRecordException(
                    "the upsert key is not in the message's key, so a tombstone names no row." + CURE);
        }
        List<Column> key = keyIndexes.length == 0 ? List.of() : readKey(envelope);
        int lacking = firstLacking(key);
        if (lacking >= 0) {
            throw unreadable("it has no value for '" + keys.name(lacking) + "'");
        }
        copyDecoded();
        int next = 0;
        for (int i = 0; i < columns.size(); i++) {
            if (next < keyIndexes.length && keyIndexes[next] == i) {
                columns.get(i).appendRows(key.get(next++), FIRST_ROW, 0, 1);
            } else if (i == kindIndex) {
                Changes.Kind.DELETE.appendTo((BytesColumn) columns.get(i));
            } else {
                columns.get(i).appendNull();
            }
        }
        return true;
    }

    @Override
    public List<Column> columns() {
        copyDecoded();
        return columns;
    }

    @Override
    public long skippedFields() {
        return values.skippedFields();
    }

    @Override
    public boolean isFull() {
        return values.isFull();
    }

    @Override
    public void clear() {
        values.clear();
        Columns.truncate(columns, 0);
        decoded = 0;
        copied = 0;
    }

    private void checkKey(Envelope envelope) {
        List<Column> key = readKey(envelope);
        // A key of other fields can delete nothing, so only a tombstone with such a key is bad.
        if (firstLacking(key) >= 0) {
            return;
        }
        for (int i = 0; i < keyIndexes.length; i++) {
            Column column = values.columns().get(keyIndexes[i]);
            if (!column.isNull(decoded) && !isSame(column, decoded, key.get(i))) {
                throw new BadRecordException("the message's key gives '" + keys.name(i) + "' as "
                        + JavaValues.get(key.get(i), 0) + " and its value as " + JavaValues.get(column, decoded)
                        + ", so a tombstone would delete the wrong row. Upsert by what the key holds." + CURE);
            }
        }
    }

    private List<Column> readKey(Envelope envelope) {
        try {
            return keys.read(envelope);
        } catch (BadRecordException e) {
            throw unreadable(e.reason());
        }
    }

    private BadRecordException unreadable(String reason) {
        return new BadRecordException("a tombstone deletes by the message's key, which does not give " + keys + ": "
                + reason + (reason.endsWith(".") ? "" : ".")
                + " If keys are written in another way, add .keyFormat(...) to the topic." + CURE);
    }

    private static int firstLacking(List<Column> key) {
        for (int i = 0; i < key.size(); i++) {
            if (key.get(i).isNull(0)) {
                return i;
            }
        }
        return -1;
    }

    private static boolean isSame(Column column, int row, Column key) {
        if (column instanceof LongColumn longs) {
            return longs.get(row) == ((LongColumn) key).get(0);
        }
        if (column instanceof IntColumn ints) {
            return ints.get(row) == ((IntColumn) key).get(0);
        }
        if (column instanceof BytesColumn a && key instanceof BytesColumn b) {
            return Arrays.equals(a.bytes(), a.start(row), a.end(row), b.bytes(), b.start(0), b.end(0));
        }
        return Objects.equals(JavaValues.get(column, row), JavaValues.get(key, 0));
    }

    private void copyDecoded() {
        if (copied == decoded) {
            return;
        }
        if (sequence.length < decoded) {
            sequence = IntStream.range(0, 2 * decoded).toArray();
        }
        List<Column> rows = values.columns();
        Columns.appendRows(columns.subList(0, rows.size()), rows, sequence, copied, decoded);
        for (int row = copied; rows.size() < columns.size() && row < decoded; row++) {
            columns.get(kindIndex).appendNull();
        }
        copied = decoded;
    }
}
