package dev.tidewater.parquet.internal.read;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Allowance;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.parquet.ParquetScan;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.FileInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/** Reads fields by their ids, a column at a time. */
public final class IdScan implements ParquetScan {
    // A dictionary hides how wide rows are, so batches start small and grow.
    private static final int FIRST_BATCH_ROWS = 16;
    private static final int GROWTH = 8;

    private final FileInput file;
    private final Footer footer;
    private final Range range;
    private final ListIterator<RowGroup> groups;
    private final List<Types.NestedField> fields;
    private final List<Shape> shapes;
    private final List<Column> columns;
    private final Allowance allowance;
    private final List<Filler> fillers = new ArrayList<>();
    private int batchRows = FIRST_BATCH_ROWS;
    private int mostRows = FileDecoder.BATCH_ROWS;
    private long firstWanted;
    private long batchStart;
    private long row;
    private long groupEnd;

    private interface Filler {
        void fill(Column column, int rows) throws IOException;
    }

    private IdScan(FileInput file, Footer footer, Range range, List<Types.NestedField> fields, List<Shape> shapes) {
        this.file = file;
        this.footer = footer;
        this.range = range;
        this.firstWanted = range.firstRow();
        this.groups = footer.rowGroups().listIterator();
        this.fields = fields;
        this.shapes = shapes;
        this.columns = Columns.of(Types.StructType.of(fields));
        this.allowance = new Allowance(
                Types.StructType.of(fields), columns, 2 * GroupMemory.ROW_BYTES + FileDecoder.BATCH_BYTES);
    }

    public static Optional<ParquetScan> open(FileInput file, List<Types.NestedField> wanted, Range range) {
        Footer footer = Footer.read(file);
        Map<Integer, Shape> byLeafId = new HashMap<>();
        for (Shape shape : footer.root().fields()) {
            for (Shape.Primitive leaf : leavesOf(shape)) {
                if (!leaf.element().isSetField_id()) {
                    return Optional.empty();
                }
                byLeafId.put(leaf.element().field_id, shape);
            }
        }
        List<Types.NestedField> fields = new ArrayList<>();
        List<Shape> shapes = new ArrayList<>();
        for (Types.NestedField field : wanted) {
            Optional<Shape> shape = TypeUtil.indexById(Types.StructType.of(field)).keySet().stream()
                    .filter(byLeafId::containsKey)
                    .findAny()
                    .map(byLeafId::get);
            if (shape.isPresent() && matches(shape.get(), field)) {
                fields.add(field);
                shapes.add(shape.get());
            } else if (shape.isPresent() || field.type().isNestedType()) {
                return Optional.empty();
            }
        }
        return footer.hybridCalendar()
                ? Optional.empty()
                : Optional.of(new IdScan(file, footer, range, List.copyOf(fields), shapes));
    }

    @Override
    public List<Types.NestedField> fields() {
        return fields;
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public long firstRow() {
        return batchStart;
    }

    @Override
    public int next() {
        try {
            while (row < groupEnd || openNextGroup()) {
                long limit = row < firstWanted ? firstWanted : groupEnd;
                int rows = (int) Math.min(batchRows, limit - row);
                try {
                    fill(rows);
                } catch (Allowance.Exceeded e) {
                    retryWithFewerThan(rows);
                    continue;
                }
                batchStart = row;
                row += rows;
                if (batchStart >= firstWanted) {
                    mostRows = row == groupEnd ? FileDecoder.BATCH_ROWS : mostRows;
                    return rows;
                }
            }
            return 0;
        } catch (BadRecordException e) {
            throw Footer.refusal(file, e.reason());
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            throw Footer.damaged(file, e);
        }
    }

    private void fill(int rows) throws IOException {
        Columns.truncate(columns, 0);
        allowance.endBatch();
        allowance.beginRecord();
        for (int i = 0; i < columns.size(); i++) {
            fillers.get(i).fill(columns.get(i), rows);
        }
        long fitting = (long) FileDecoder.BATCH_BYTES * rows / Math.max(1, Columns.dataBytes(columns));
        batchRows = (int) Math.max(1, Math.min(fitting, Math.min(batchRows * GROWTH, mostRows)));
    }

    /** Pages cannot be unread, so the row group begins again. Its batches stay smaller, so that this is rare. */
    private void retryWithFewerThan(int rows) {
        BadRecordException tooLarge = allowance.refuse(0);
        if (rows == 1) {
            throw new BadRecordException("in row " + (row + 1) + ", " + tooLarge.reason());
        }
        mostRows = Math.max(1, rows / GROWTH);
        batchRows = Math.min(FIRST_BATCH_ROWS, mostRows);
        firstWanted = Math.max(firstWanted, row);
        groupEnd -= groups.previous().num_rows;
        row = groupEnd;
    }

    private boolean openNextGroup() throws IOException {
        fillers.clear();
        while (groups.hasNext()) {
            RowGroup group = groups.next();
            long start = groupEnd;
            groupEnd += group.num_rows;
            if (groupEnd > Math.max(start, firstWanted) && isInRange(group)) {
                row = start;
                GroupMemory memory = new GroupMemory(group);
                for (int i = 0; i < fields.size(); i++) {
                    fillers.add(filler(group, memory, shapes.get(i), fields.get(i)));
                }
                return true;
            }
            row = groupEnd;
        }
        return false;
    }

    private Filler filler(RowGroup group, GroupMemory memory, Shape shape, Types.NestedField field) throws IOException {
        if (shape instanceof Shape.Primitive leaf) {
            ColumnChunk chunk = group.columns.get(leaf.chunk());
            if (FlatChunk.canCopy(leaf, chunk.meta_data, field)) {
                return new FlatChunk(new ChunkPages(file, chunk, memory), leaf, field.type())::read;
            }
        }
        FieldReader reader = new Binder(file, footer, group, memory, true).field(field.name(), shape, field);
        return (column, rows) -> {
            for (int i = 0; i < rows; i++) {
                reader.read(column);
            }
        };
    }

    /** By its middle, as parquet-java decides, so that either reader finds the same rows in a range. */
    private boolean isInRange(RowGroup group) {
        ColumnMetaData first = group.columns.get(0).meta_data;
        long start = first.dictionary_page_offset > 0
                ? Math.min(first.dictionary_page_offset, first.data_page_offset)
                : first.data_page_offset;
        long size = group.columns.stream()
                .mapToLong(chunk -> chunk.meta_data.total_compressed_size)
                .sum();
        long middle = start + size / 2;
        return middle >= range.start() && middle - range.start() < range.length();
    }

    /** Within a nested field the binder goes by names, so they must lead to the same columns as the ids. */
    private static boolean matches(Shape shape, Types.NestedField field) {
        Type type = field.type();
        if (shape instanceof Shape.Primitive leaf) {
            return leaf.element().field_id == field.fieldId() && Conversions.canRead(leaf.type(), type);
        }
        List<Shape> children = childrenOf(shape);
        if (type.isPrimitiveType()
                || type.isStructType() != (shape instanceof Shape.Struct)
                || type.asNestedType().fields().size() != children.size()) {
            return false;
        }
        for (int i = 0; i < children.size(); i++) {
            Types.NestedField child = type.asNestedType().fields().get(i);
            if ((type.isStructType() && !child.name().equals(children.get(i).name()))
                    || !matches(children.get(i), child)) {
                return false;
            }
        }
        return true;
    }

    private static List<Shape.Primitive> leavesOf(Shape shape) {
        return shape instanceof Shape.Primitive leaf
                ? List.of(leaf)
                : childrenOf(shape).stream()
                        .flatMap(child -> leavesOf(child).stream())
                        .toList();
    }

    private static List<Shape> childrenOf(Shape shape) {
        return shape instanceof Shape.Struct struct ? struct.fields() : ((Shape.Repeated) shape).children();
    }
}
