package dev.tidewater.iceberg.internal.write;

import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.StructColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Gives each row its partition's number. Partitions are numbered from zero, in the order in which they are met. */
public final class Partitioner {
    private final int fieldCount;
    private final List<Level> levels = new ArrayList<>();
    private int[] partitions = new int[0];
    private int[] codes = new int[0];

    /** Splits the partitions of the fields before it by one more field. */
    private static final class Level {
        final int position;
        final List<Integer> sourcePath;
        final FieldCodes field;
        final LongIntMap numbers = new LongIntMap();
        // For each number: the number at the level before in the high half, and this field's code in the low half.
        long[] pairs = new long[16];

        Level(int position, List<Integer> sourcePath, FieldCodes field) {
            this.position = position;
            this.sourcePath = sourcePath;
            this.field = field;
        }

        int numberOf(long pair) {
            int number = numbers.get(pair);
            if (number == LongIntMap.ABSENT) {
                number = numbers.size();
                numbers.add(pair, number);
                if (number == pairs.length) {
                    pairs = Arrays.copyOf(pairs, number * 2);
                }
                pairs[number] = pair;
            }
            return number;
        }
    }

    /** Starts with no partitions. */
    public Partitioner(PartitionSpec spec, Schema fileSchema) {
        this.fieldCount = spec.fields().size();
        for (int i = 0; i < fieldCount; i++) {
            PartitionField field = spec.fields().get(i);
            List<Integer> path = pathTo(field.sourceId(), fileSchema.asStruct());
            // Otherwise the value is null in every row.
            if (!field.transform().isVoid() && !path.isEmpty()) {
                int id = field.sourceId();
                levels.add(new Level(
                        i,
                        path,
                        new FieldCodes(field.transform(), fileSchema.findType(id), fileSchema.findColumnName(id))));
            }
        }
    }

    /** Whether all rows are in partition zero. */
    boolean isConstant() {
        return levels.isEmpty();
    }

    /** How many partitions have been met. */
    int count() {
        return isConstant() ? 1 : levels.get(levels.size() - 1).numbers.size();
    }

    /** Returns each row's partition, in an array that is valid until the next call. */
    public int[] assign(List<Column> columns, Batch batch) {
        int rows = batch.size();
        if (partitions.length < rows) {
            partitions = new int[rows * 2];
            codes = new int[rows * 2];
        }
        Arrays.fill(partitions, 0, rows, 0);
        for (Level level : levels) {
            Column source = columns.get(level.sourcePath.get(0));
            for (int index : level.sourcePath.subList(1, level.sourcePath.size())) {
                source = ((StructColumn) source).fields().get(index);
            }
            level.field.encode(source, batch, codes);
            for (int row = 0; row < rows; row++) {
                partitions[row] = level.numberOf((long) partitions[row] << 32 | codes[row]);
            }
        }
        return partitions;
    }

    StructLike values(int partition) {
        Values values = new Values(fieldCount);
        int number = partition;
        for (int i = levels.size() - 1; i >= 0; i--) {
            Level level = levels.get(i);
            long pair = level.pairs[number];
            values.set(level.position, level.field.value((int) pair));
            number = (int) (pair >>> 32);
        }
        return values;
    }

    private static List<Integer> pathTo(int fieldId, Type type) {
        List<NestedField> fields = type.isStructType() ? type.asStructType().fields() : List.of();
        List<Integer> path = new ArrayList<>();
        for (int i = 0; i < fields.size() && path.isEmpty(); i++) {
            path.addAll(pathTo(fieldId, fields.get(i).type()));
            if (!path.isEmpty() || fields.get(i).fieldId() == fieldId) {
                path.add(0, i);
            }
        }
        return path;
    }

    private static final class Values implements StructLike {
        private final @Nullable Object[] values;

        Values(int size) {
            this.values = new Object[size];
        }

        @Override
        public int size() {
            return values.length;
        }

        @Override
        public <T> @Nullable T get(int position, Class<T> type) {
            return type.cast(values[position]);
        }

        @Override
        public <T> void set(int position, @Nullable T value) {
            values[position] = value;
        }
    }
}
