package dev.tidewater.iceberg.internal.commit;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ManifestFileUtil;
import org.apache.iceberg.util.StructLikeSet;
import org.jspecify.annotations.Nullable;

/**
 * The rows of some partitions, also in files that were written when the table was partitioned another way. Iceberg's own
 * replacement of partitions passes those files over, and so leaves the old rows beside the new.
 */
final class PartitionScope implements Scope {
    private final TableMetadata table;
    private final PartitionSpec spec;
    private final StructLikeSet partitions;

    /** The least and the greatest value that a file's rows can have in a partition field. Null is below all others. */
    private record Range(@Nullable Object low, @Nullable Object high, Comparator<Object> order) {
        boolean holds(@Nullable Object value) {
            return order.compare(low, value) <= 0 && order.compare(value, high) <= 0;
        }

        boolean isOneValue() {
            return order.compare(low, high) == 0;
        }
    }

    PartitionScope(TableMetadata table, PartitionSpec spec) {
        this.table = table;
        this.spec = spec;
        this.partitions = StructLikeSet.create(spec.partitionType());
    }

    void add(StructLike partition) {
        partitions.add(partition);
    }

    @Override
    public boolean mayReach(ManifestFile manifest) {
        return manifest.partitionSpecId() != spec.specId()
                || ManifestFileUtil.canContainAny(manifest, partitions, table::spec);
    }

    @Override
    public Share of(ContentFile<?> file) {
        if (file.specId() == spec.specId()) {
            return partitions.contains(file.partition()) ? Share.ALL : Share.NONE;
        }
        List<@Nullable Range> ranges = new ArrayList<>();
        spec.fields().forEach(field -> ranges.add(range(field, file)));
        if (partitions.stream().noneMatch(partition -> isWithin(partition, ranges))) {
            return Share.NONE;
        }
        return ranges.stream().allMatch(range -> range != null && range.isOneValue()) ? Share.ALL : Share.UNKNOWN;
    }

    @Override
    public String toString() {
        return "of the partitions that are being replaced";
    }

    private static boolean isWithin(StructLike partition, List<@Nullable Range> ranges) {
        return IntStream.range(0, ranges.size()).allMatch(i -> {
            Range range = ranges.get(i);
            return range == null || range.holds(partition.get(i, Object.class));
        });
    }

    /** Returns null where any value is possible. */
    private @Nullable Range range(PartitionField field, ContentFile<?> file) {
        if (field.transform().isVoid()) {
            return new Range(null, null, Comparator.nullsFirst(Comparator.comparing(Object::toString)));
        }
        Type source = spec.schema().findType(field.sourceId());
        @SuppressWarnings("unchecked") // It takes the values of its source column.
        Function<Object, Object> transform = ((Transform<Object, Object>) field.transform()).bind(source);
        Comparator<Object> order = Comparator.nullsFirst(
                Comparators.forType(field.transform().getResultType(source).asPrimitiveType()));
        List<PartitionField> older = table.spec(file.specId()).fields();
        for (int i = 0; i < older.size(); i++) {
            PartitionField known = older.get(i);
            boolean same = known.transform().toString().equals(field.transform().toString());
            if (known.sourceId() == field.sourceId()
                    && (same || known.transform().isIdentity())) {
                Object stored = file.partition().get(i, Object.class);
                Object value = same || stored == null ? stored : transform.apply(stored);
                return new Range(value, value, order);
            }
        }
        Long nulls = statistic(file.nullValueCounts(), field);
        if (nulls != null && nulls == file.recordCount()) {
            return new Range(null, null, order);
        }
        ByteBuffer lower = statistic(file.lowerBounds(), field);
        ByteBuffer upper = statistic(file.upperBounds(), field);
        // Bounds leave out NaN, and order UUIDs otherwise than Java does.
        if (lower == null || upper == null || FilterScope.isFloating(source) || source.typeId() == Type.TypeID.UUID) {
            return null;
        }
        Object low = transform.apply(Conversions.fromByteBuffer(source, lower));
        Object high = transform.apply(Conversions.fromByteBuffer(source, upper));
        // Truncating the least numbers wraps round.
        boolean ordered = field.transform().preservesOrder() && order.compare(low, high) <= 0;
        return ordered || lower.equals(upper) ? new Range(nulls != null && nulls == 0 ? low : null, high, order) : null;
    }

    private static <T> @Nullable T statistic(@Nullable Map<Integer, T> byColumn, PartitionField field) {
        return byColumn == null ? null : byColumn.get(field.sourceId());
    }
}
