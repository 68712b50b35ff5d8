package dev.tidewater.iceberg.internal.upsert;

import com.github.luben.zstd.Zstd;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.iceberg.internal.write.ColumnBuffer;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Changes of one split, in source order, as a task hands them to the committer. */
final class ChangeBlock {
    /** A whole row, which is in a data file. */
    static final int ROW = 0;
    /** A row that keeps some stored values. */
    static final int PATCH = 1;

    static final int DELETE = 2;
    static final int TRUNCATE = 3;

    private static final int FAST_LEVEL = -1;

    final IntColumn kinds = (IntColumn) Column.of(Types.IntegerType.get());
    /** A whole row's ticket to its data file. For other changes, the offset. */
    final LongColumn tickets = new LongColumn();

    final BytesColumn keys = (BytesColumn) Column.of(Types.BinaryType.get());
    final BytesColumn orders = (BytesColumn) Column.of(Types.BinaryType.get());

    /** For each patch, and each delete or truncate that only marks rows: the bits of the columns that it keeps. */
    final BytesColumn kept = (BytesColumn) Column.of(Types.BinaryType.get());

    private final List<Column> changes = List.of(kinds, tickets, keys, orders);
    private final Schema fileSchema;
    private List<Column> partialRows = List.of();

    ChangeBlock(Schema fileSchema) {
        this.fileSchema = fileSchema;
    }

    static ChangeBlock decode(byte[] compressed, Schema fileSchema) {
        ChangeBlock block = new ChangeBlock(fileSchema);
        ColumnBuffer runs =
                new ColumnBuffer(Zstd.decompress(compressed, Math.toIntExact(Zstd.getFrameContentSize(compressed))));
        runs.take(block.changes);
        runs.take(List.of(block.kept));
        if (block.kept.size() > 0) {
            runs.take(block.partialRows());
        }
        return block;
    }

    byte[] encode() {
        ColumnBuffer runs = new ColumnBuffer(Math.toIntExact(bytes() + (long) Long.BYTES * kinds.size()));
        runs.put(changes);
        runs.put(List.of(kept));
        if (kept.size() > 0) {
            runs.put(partialRows);
        }
        byte[] plain = new byte[runs.bytes().position()];
        runs.bytes().get(0, plain);
        return Zstd.compress(plain, FAST_LEVEL);
    }

    /** The values of the changes in {@link #kept}. */
    List<Column> partialRows() {
        if (partialRows.isEmpty()) {
            partialRows = Columns.of(fileSchema.asStruct());
        }
        return partialRows;
    }

    long bytes() {
        return Columns.dataBytes(changes) + kept.dataBytes() + Columns.dataBytes(partialRows);
    }
}
