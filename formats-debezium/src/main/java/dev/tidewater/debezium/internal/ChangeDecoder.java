package dev.tidewater.debezium.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Allowance;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.ListColumn;
import dev.tidewater.spi.Changes.Kind;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.OutgrownSchemaException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a change of each event, however it is encoded. */
public final class ChangeDecoder implements Decoder {
    private final Options options;
    private final Layout layout;
    private final List<Column> columns;
    private final Allowance allowance;
    private final List<Column> keyColumns;
    private final int[] required;
    private final Encoding.Events events;
    private final Encoding.Keys keys;
    private final Placeholder placeholder;
    private final List<Mover> unchanged = new ArrayList<>();
    private long skippedFields;
    // The last message, if it was a delete.
    private @Nullable Origin lastDelete;

    private record Origin(String topic, int partition, ByteBuffer key) {
        static Origin of(Envelope envelope) {
            ByteBuffer key = Objects.requireNonNull(envelope.key());
            ByteBuffer copy = ByteBuffer.allocate(key.remaining()).put(key.duplicate());
            return new Origin(envelope.topic(), envelope.partition(), copy.flip());
        }
    }

    public ChangeDecoder(Encoding encoding, Options options, Layout layout) {
        this.options = options;
        this.layout = layout;
        columns = Columns.of(layout.schema().asStruct());
        allowance = new Allowance(layout.schema().asStruct(), columns, Allowance.RECORD_BYTES);
        keyColumns = layout.key().stream().map(columns::get).toList();
        int width = layout.table().size();
        required = IntStream.range(0, width)
                .filter(index ->
                        layout.table().get(index).isRequired() || layout.key().contains(index))
                .toArray();
        Target source = width == 0
                ? Target.NONE
                : new Target(options.source().columns(), columns.subList(width, columns.size()));
        events = encoding.events(layout.known().rows(), options, new Target(layout.table(), columns), source);
        keys = encoding.keys(
                options,
                new Target(layout.key().stream().map(layout.table()::get).toList(), keyColumns));
        placeholder = new Placeholder(options.placeholder());
    }

    @Override
    public void decode(byte[] bytes, int offset, int length) {
        if (!decode(bytes, offset, length, null)) {
            throw new BadRecordException("the message changes no row");
        }
    }

    @Override
    public boolean decode(byte[] bytes, int offset, int length, @Nullable Envelope envelope) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        lastDelete = null;
        byte op = events.read(bytes, offset, offset + length, envelope);
        if (op == Operations.NONE) {
            return false;
        }
        List<Mover> image = op == Operations.TRUNCATE ? List.of() : events.image(op == Operations.DELETE);
        if (columns.isEmpty()) {
            if (op == Operations.TRUNCATE || op == Operations.DELETE) {
                return false;
            }
            throw new BadRecordException("the event has no row, or one with no value from which to make a column");
        }
        boolean hasKey = envelope != null && checkKey(envelope);
        int row = size();
        allowance.beginRecord();
        try {
            unchanged.clear();
            Kind kind = switch (op) {
                case Operations.TRUNCATE -> Kind.TRUNCATE;
                case Operations.DELETE -> delete(image, hasKey);
                default -> set(op, image);
            };
            moveAll(events.source());
            endRow(kind, row);
        } catch (Allowance.Exceeded e) {
            throw allowance.refuse(row);
        } catch (BadRecordException e) {
            Columns.truncate(columns, row);
            throw e;
        }
        if (op == Operations.DELETE && hasKey) {
            lastDelete = Origin.of(Objects.requireNonNull(envelope));
        }
        skippedFields += op == Operations.TRUNCATE || image == null ? 0 : events.skippedFields();
        return true;
    }

    /**
     * It repeats the delete before it, which compaction may have removed. Where that delete is there, it is left out: it
     * has no ordering value, so it would remove a newer row to which the delete has rightly lost.
     */
    @Override
    public boolean decodeTombstone(Envelope envelope) {
        boolean repeats = lastDelete != null && envelope.key() != null && lastDelete.equals(Origin.of(envelope));
        lastDelete = null;
        if (repeats || !options.tombstones() || columns.isEmpty()) {
            return false;
        }
        if (layout.known().key() == null || !checkKey(envelope)) {
            throw new BadRecordException("the tombstone's key names no columns of the table, so it cannot delete a row."
                    + " To delete by delete events alone, add .ignoreTombstones() to the topic");
        }
        int row = size();
        allowance.beginRecord();
        try {
            unchanged.clear();
            moveAll(keys.image());
            endRow(Kind.DELETE, row);
        } catch (Allowance.Exceeded e) {
            throw allowance.refuse(row);
        } catch (BadRecordException e) {
            Columns.truncate(columns, row);
            throw new BadRecordException("in the key, " + e.reason());
        }
        return true;
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public long skippedFields() {
        return skippedFields;
    }

    @Override
    public boolean isFull() {
        return allowance.isFull();
    }

    @Override
    public void clear() {
        Columns.truncate(columns, 0);
        allowance.endBatch();
        skippedFields = 0;
    }

    /** Returns whether the message has a key that gives the key's columns. */
    private boolean checkKey(Envelope envelope) {
        if (!options.upserts() || envelope.key() == null) {
            return false;
        }
        List<String> known = layout.known().key();
        if (known == null) {
            throw new OutgrownSchemaException("the messages have keys now");
        }
        if (keyColumns.isEmpty()) {
            return false;
        }
        List<String> names = keys.names(envelope);
        if (!names.equals(known)) {
            throw new BadRecordException(
                    "the message's key has the fields " + names + ", and the table's key is " + known
                            + ". A table whose primary key has changed needs a new snapshot, into a new table under a new"
                            + " pipeline name; topics of several tables need Routes.byTopic");
        }
        return true;
    }

    private Kind set(byte op, @Nullable List<Mover> after) {
        if (after == null) {
            throw new BadRecordException("the event's op is '" + (char) op + "', and it has no 'after'");
        }
        for (int i = 0; i < after.size(); i++) {
            Mover mover = after.get(i);
            // A snapshot reads whole rows, so there the text is the value.
            if (op != Operations.SNAPSHOT && placeholder.isIn(mover.from)) {
                unchanged.add(mover);
            } else {
                mover.move(0);
            }
        }
        if (op == Operations.CREATE && options.upserts() && !unchanged.isEmpty()) {
            throw new BadRecordException(
                    "the event gives a row a new key without the value of '" + unchanged.get(0).path
                            + "', which went with the old key's row. Have the connector send whole rows (in PostgreSQL, with"
                            + " REPLICA IDENTITY FULL), and snapshot this row again");
        }
        return op == Operations.UPDATE ? Kind.UPDATE : Kind.INSERT;
    }

    /** Beside the key, 'before' may hold zeros and empty text that the row never had, which must not order a delete. */
    private Kind delete(@Nullable List<Mover> before, boolean hasKey) {
        if (before == null) {
            if (hasKey) {
                moveAll(keys.image());
            } else if (options.upserts()) {
                throw new BadRecordException("the delete has neither 'before' nor a key, so it names no row");
            }
            return Kind.DELETE;
        }
        for (Mover mover : before) {
            if ((keyColumns.isEmpty() || keyColumns.contains(mover.to)) && !placeholder.isIn(mover.from)) {
                mover.move(0);
            }
        }
        return Kind.DELETE;
    }

    private void endRow(Kind kind, int row) {
        int last = columns.size() - 1;
        for (int i = 0; i < last - 1; i++) {
            if (columns.get(i).size() == row) {
                columns.get(i).appendNull();
            }
        }
        for (int index : required) {
            if (columns.get(index).isNull(row) && needsValue(kind, columns.get(index))) {
                throw new BadRecordException(
                        "field '" + layout.table().get(index).name() + "' is null or missing, and must have a value");
            }
        }
        kind.appendTo((BytesColumn) columns.get(last - 1));
        ListColumn names = (ListColumn) columns.get(last);
        if (unchanged.isEmpty()) {
            names.appendNull();
            return;
        }
        for (Mover mover : unchanged) {
            byte[] name = mover.path.getBytes(UTF_8);
            ((BytesColumn) names.elements()).append(name, 0, name.length);
        }
        names.endRow();
    }

    private boolean needsValue(Kind kind, Column column) {
        return kind != Kind.TRUNCATE
                && (keyColumns.contains(column)
                        || (kind != Kind.DELETE && unchanged.stream().noneMatch(mover -> mover.to.equals(column))));
    }

    private int size() {
        return columns.get(0).size();
    }

    private static void moveAll(List<Mover> movers) {
        for (int i = 0; i < movers.size(); i++) {
            movers.get(i).move(0);
        }
    }
}
