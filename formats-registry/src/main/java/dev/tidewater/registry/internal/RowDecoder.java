package dev.tidewater.registry.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Allowance;
import dev.tidewater.column.Column;
import dev.tidewater.column.StructColumn;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Envelope;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds the target's columns, and takes back what a message that fails has appended. */
abstract class RowDecoder implements Decoder {
    final StructColumn rows;

    private final Allowance allowance;
    private long skippedFields;

    RowDecoder(Target target) {
        this.rows = (StructColumn) Column.of(target.schema().asStruct());
        this.allowance = new Allowance(target.schema().asStruct(), rows.fields(), Allowance.RECORD_BYTES);
    }

    /** Appends a value to each column, and returns how many fields were skipped. */
    abstract int read(byte[] bytes, int from, int to, @Nullable Envelope envelope);

    @Override
    public final void decode(byte[] bytes, int offset, int length) {
        decode(bytes, offset, length, null);
    }

    @Override
    public final boolean decode(byte[] bytes, int offset, int length, @Nullable Envelope envelope) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        allowance.beginRecord();
        try {
            skippedFields += read(bytes, offset, offset + length, envelope);
        } catch (BadRecordException e) {
            rows.truncate(rows.size());
            throw e;
        } catch (Allowance.Exceeded e) {
            throw allowance.refuse(rows.size());
        }
        rows.endRow();
        return true;
    }

    @Override
    public final List<Column> columns() {
        return rows.fields();
    }

    @Override
    public final long skippedFields() {
        return skippedFields;
    }

    @Override
    public final boolean isFull() {
        return allowance.isFull();
    }

    @Override
    public final void clear() {
        skippedFields = 0;
        rows.clear();
        allowance.endBatch();
    }
}
