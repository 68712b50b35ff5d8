package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.PipelineException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The rows of a commit that lack values, because a change kept them and its key had no row. They are refused only at the
 * end: a source that repeats old changes goes on to delete such a row again, and a snapshot to send it whole.
 */
final class IncompleteRows {
    private final Schema table;
    private final boolean areAllowed;
    private final Map<ByteBuffer, Gap> byKey = new LinkedHashMap<>();

    private record Gap(String split, long offset, BitSet columns) {}

    IncompleteRows(Schema table, boolean areAllowed) {
        this.table = table;
        this.areAllowed = areAllowed;
    }

    /** A change has kept these columns of a row that is not there. */
    void add(Slice key, BitSet keeps, String split, long offset) {
        BitSet columns = new BitSet();
        keeps.stream()
                .filter(column -> !areAllowed || table.columns().get(column).isRequired())
                .forEach(columns::set);
        if (!columns.isEmpty()) {
            byKey.put(ByteBuffer.wrap(key.copy()), new Gap(split, offset, columns));
        }
    }

    /** A change has given the key's row all but these columns. */
    void narrow(Slice key, BitSet keeps) {
        if (!byKey.isEmpty()) {
            byKey.computeIfPresent(viewOf(key), (unused, gap) -> {
                gap.columns.and(keeps);
                return gap.columns.isEmpty() ? null : gap;
            });
        }
    }

    /** The key's row is whole, or gone. */
    void remove(Slice key) {
        if (!byKey.isEmpty()) {
            byKey.remove(viewOf(key));
        }
    }

    void requireNone() {
        if (byKey.isEmpty()) {
            return;
        }
        Gap first = byKey.values().iterator().next();
        NestedField column = table.columns().get(first.columns.nextSetBit(0));
        throw new PipelineException("the change at " + first.split + ", offset " + first.offset
                + ", keeps the stored value of the " + (column.isRequired() ? "required " : "") + "column '"
                + column.name() + "', and its key has no row. Nothing of this commit was stored. Start the pipeline"
                + " again once the source has sent the whole row or its delete. To store null in its place, "
                + (column.isRequired() ? "make the column optional and " : "")
                + "add .allowIncompleteRows() to the table.");
    }

    private static ByteBuffer viewOf(Slice key) {
        return ByteBuffer.wrap(key.bytes, key.from, key.length);
    }
}
