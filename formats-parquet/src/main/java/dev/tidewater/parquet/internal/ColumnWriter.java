package dev.tidewater.parquet.internal;

import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.types.Types;

/** Takes one leaf's values and levels out of rows, and cuts them into pages that end where rows do. */
final class ColumnWriter {
    // The objects behind a column that holds nothing yet.
    private static final int FIXED_HEAP_BYTES = 512;

    private final Leaf leaf;
    private final Settings settings;
    private final Levels levels;
    private final Values values;
    private final Chunk chunk;
    // During a call, the columns from the top-level one down to the leaf.
    private final Column[] path;
    private int pageRows;
    // Whether the values hold just one, which stands for every row.
    private boolean isConstant;

    ColumnWriter(Leaf leaf, Workspace workspace) {
        this.leaf = leaf;
        this.settings = workspace.settings;
        this.levels = new Levels(leaf);
        this.values = Values.of(leaf);
        this.chunk = new Chunk(leaf, workspace);
        this.path = new Column[leaf.steps.length];
    }

    /** Makes this the value of all rows, whatever columns are given. */
    void repeat(String value) {
        if (leaf.maxDefinition > 0 || path.length > 1 || !leaf.type.equals(Types.StringType.get())) {
            throw new IllegalArgumentException(
                    "'" + leaf.name + "' is not a required string, so it cannot be constant");
        }
        Column single = Column.of(leaf.type);
        JavaValues.append(single, value);
        values.append(single, 0, 1);
        isConstant = true;
    }

    void append(List<Column> columns, int from, int to) throws IOException {
        if (isConstant) {
            for (pageRows += to - from; pageRows >= settings.pageRows; pageRows -= settings.pageRows) {
                chunk.addRun(values, settings.pageRows);
            }
            return;
        }
        Column source = findPath(columns, to);
        int start = from;
        while (start < to) {
            int limit = start + Math.min(to - start, settings.pageRows - pageRows);
            int end = endOfRowsThatFit(source, start, limit);
            levels.append(path, start, end);
            values.append(source, leafRow(start), leafRow(end));
            pageRows += end - start;
            if (end < limit || pageRows == settings.pageRows || pageBytes() >= settings.pageLimit(pageRows + 1L)) {
                endPage();
            }
            start = end;
        }
        Arrays.fill(path, null);
    }

    Chunk finish() throws IOException {
        if (pageRows > 0 && isConstant) {
            chunk.addRun(values, pageRows);
        } else if (pageRows > 0) {
            endPage();
        }
        chunk.finish();
        return chunk;
    }

    long estimatedLength() {
        return chunk.estimatedLength() + leaf.history.likelyStoredBytes(pageBytes());
    }

    long uncompressedLength() {
        return chunk.plainBytes() + pageBytes();
    }

    long retainedBytes() {
        return FIXED_HEAP_BYTES + levels.retainedBytes() + values.plain.array.length + chunk.retainedBytes();
    }

    private void endPage() throws IOException {
        chunk.addPage(levels, values, pageRows, pageBytes());
        pageRows = 0;
    }

    // Nulls and empty lists count for a byte each, so that a page of nothing else also ends.
    private long pageBytes() {
        return (long) values.length() + levels.count() - values.count;
    }

    private Column findPath(List<Column> columns, int rows) {
        List<Column> siblings = columns;
        int needed = rows;
        for (int depth = 0; depth < path.length; depth++) {
            int index = leaf.steps[depth].index();
            if (index >= siblings.size() || siblings.get(index).size() < needed) {
                throw mismatch("is missing, or has too few rows");
            }
            Column column = siblings.get(index);
            path[depth] = column;
            boolean repeats =
                    depth + 1 < path.length && leaf.steps[depth + 1].repetition() > leaf.steps[depth].repetition();
            if (repeats && column instanceof RepeatedColumn list) {
                siblings = list.children();
                needed = list.offsets()[needed];
            } else {
                siblings = !repeats && column instanceof StructColumn struct ? struct.fields() : List.of();
            }
        }
        Column source = path[path.length - 1];
        if (!source.type().equals(leaf.type)) {
            throw mismatch("is of type " + source.type() + ", not " + leaf.type);
        }
        return source;
    }

    private IllegalArgumentException mismatch(String problem) {
        return new IllegalArgumentException("The column given for '" + leaf.name + "' " + problem);
    }

    // Where a top-level row starts in the leaf's own column.
    private int leafRow(int row) {
        int position = row;
        if (leaf.maxRepetition > 0) {
            for (Column column : path) {
                if (column instanceof RepeatedColumn list) {
                    position = list.offsets()[position];
                }
            }
        }
        return position;
    }

    // An empty page takes one row however large it is.
    private int endOfRowsThatFit(Column source, int start, int limit) {
        int first = leafRow(start);
        int low = pageRows == 0 ? start + 1 : start;
        int high = limit;
        int probe = limit;
        while (low < high) {
            long bytes = pageBytes() + values.bytesFor(source, first, leafRow(probe));
            if (bytes <= settings.pageLimit((long) pageRows + probe - start)) {
                low = probe;
            } else {
                high = probe - 1;
            }
            probe = (low + high + 1) >>> 1;
        }
        return low;
    }
}
