package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Allowance;
import dev.tidewater.column.Column;
import dev.tidewater.column.StructColumn;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.OutgrownSchemaException;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.types.Types;

/** What every text format does around a message: it limits the size, and takes back the row of one that fails. */
abstract class MessageDecoder implements Decoder {
    final StructColumn rows;

    private final Declaration declaration;
    private final Allowance allowance;
    private long skippedFields;

    MessageDecoder(Declaration declaration) {
        this.rows = (StructColumn) Column.of(declaration.schema().asStruct());
        this.declaration = declaration;
        this.allowance = new Allowance(
                declaration.schema().asStruct(),
                rows.fields(),
                Math.max(Allowance.RECORD_BYTES, declaration.maxMessageBytes()));
    }

    @Override
    public final void decode(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        declaration.checkSize(length);
        int before = rows.size();
        allowance.beginRecord();
        try {
            skippedFields += appendRow(bytes, offset, offset + length);
        } catch (BadRecordException | OutgrownSchemaException e) {
            rows.truncate(before);
            throw e;
        } catch (Allowance.Exceeded e) {
            throw allowance.refuse(before);
        }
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
        rows.clear();
        allowance.endBatch();
        skippedFields = 0;
    }

    /** Appends one row to {@link #rows}, and returns how many fields outside the schema the message had. */
    abstract int appendRow(byte[] bytes, int from, int to);

    final Field topLevelField(Declaration declaration, int index) {
        Types.NestedField field = declaration.schema().columns().get(index);
        return new Field(declaration, field.name(), field, columns().get(index));
    }

    /** Names the cause of a failure if the message starts as those of another encoding do; otherwise is empty. */
    static String encodingAdvice(byte[] bytes, int from, int to) {
        if (to - from < 2) {
            return "";
        }
        int start = (bytes[from] & 0xFF) << Byte.SIZE | (bytes[from + 1] & 0xFF);
        if (start == 0xFFFE || start == 0xFEFF || (bytes[from] > 0 && bytes[from + 1] == 0)) {
            return ". The message looks like UTF-16, and must be UTF-8.";
        }
        return start == 0 ? ". The message starts with zero bytes, as a schema registry's framing does." : "";
    }
}
