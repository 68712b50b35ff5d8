package dev.tidewater.column;

import dev.tidewater.BadRecordException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types;

/**
 * The heap that a decoder's columns may take. A few bytes of input can stand for any number of nulls, defaults or
 * repeated values, so the size of the input bounds neither a row nor a batch. Columns report here only when an array
 * grows, which costs appending nothing. One thread uses it.
 */
public final class Allowance {
    /** What one record may take in this JVM: a 32nd of the heap, as a power of two from 1 to 256 MiB. */
    public static final int RECORD_BYTES = recordBytesIn(Runtime.getRuntime().maxMemory());

    private static final int BATCH_BYTES = Math.min(RECORD_BYTES, 32 << 20);

    private final Types.StructType row;
    private final List<Column> columns;
    private final long recordBytes;
    // A decoder may forget the reader that a scratch column belongs to.
    private final Set<Column> scratch = Collections.newSetFromMap(new WeakHashMap<>());
    private long held;
    private long heldBeforeRecord;

    /** What an append throws in place of growing too far. The decoder answers with {@link #refuse}. */
    public static final class Exceeded extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private Exceeded() {
            super(null, null, false, false);
        }
    }

    /** Bounds the columns of a row's fields. A record whose values take up to this many bytes always fits. */
    public Allowance(Types.StructType row, List<Column> columns, long recordBytes) {
        this.row = row;
        this.columns = columns;
        this.recordBytes = recordBytes;
        columns.forEach(this::join);
        beginRecord();
    }

    /** Counts what is appended from now on as one record. */
    public void beginRecord() {
        heldBeforeRecord = held;
    }

    /** Whether the batch should end. */
    public boolean isFull() {
        return held >= BATCH_BYTES;
    }

    /** Call it once the columns are emptied. Those of a full batch give up their arrays, as the next may need others. */
    public void endBatch() {
        if (isFull()) {
            shrink();
        }
    }

    /** Takes back the record that threw {@link Exceeded}, keeping this many rows, and returns the error for it. */
    public BadRecordException refuse(int rows) {
        int largest = IntStream.range(0, columns.size())
                .boxed()
                .max(Comparator.comparingLong(i -> columns.get(i).retainedBytes()))
                .orElseThrow();
        boolean isCause = columns.get(largest).retainedBytes() > held / 2;
        Columns.truncate(columns, rows);
        shrink();
        return new BadRecordException(
                (isCause ? "field '" + row.fields().get(largest).name() + "'" : "the record") + " takes more than "
                        + (recordBytes >> 20) + " MiB when decoded, which is the limit in this heap."
                        + " To raise it, raise -Xmx.");
    }

    void addScratch(Column column) {
        scratch.add(column);
        join(column);
    }

    /** Arrays grow by half, so both the rows before and the record may hold half as much again as they need. */
    void take(long bytes) {
        if (held + bytes > (heldBeforeRecord + recordBytes) / 2 * 3) {
            throw new Exceeded();
        }
        held += bytes;
    }

    /** For growth that may not fail. */
    void note(long bytes) {
        held += bytes;
    }

    private void join(Column column) {
        column.drawOn(this);
        held += column.retainedBytes();
    }

    private void shrink() {
        columns.forEach(Column::shrink);
        held = Columns.retainedBytes(columns);
        for (Column column : scratch) {
            column.clear();
            column.shrink();
            held += column.retainedBytes();
        }
    }

    private static int recordBytesIn(long heap) {
        // Some collectors report a ninth less than -Xmx.
        return (int) Math.max(1 << 20, Math.min(256 << 20, Long.highestOneBit(heap / 25)));
    }
}
