package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.Accessor;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The values by which a table's sort order compares rows. */
final class SortKeys implements Comparator<@Nullable Object[]> {
    private final Record row;
    private final InternalRecordWrapper internal;
    private final Set<Integer> columns = new HashSet<>();
    private final List<Function<StructLike, @Nullable Object>> values = new ArrayList<>();
    private final List<Comparator<@Nullable Object>> orders = new ArrayList<>();

    SortKeys(Schema schema, SortOrder order) {
        row = GenericRecord.create(schema);
        internal = new InternalRecordWrapper(schema.asStruct());
        for (SortField field : order.fields()) {
            for (int i = 0; i < schema.columns().size(); i++) {
                if (Types.StructType.of(schema.columns().get(i)).asSchema().findField(field.sourceId()) != null) {
                    columns.add(i);
                }
            }
            Type source = schema.findType(field.sourceId());
            Accessor<StructLike> accessor = schema.accessorForField(field.sourceId());
            Function<Object, Object> transform =
                    field.<Object, Object>transform().bind(source);
            values.add(struct -> transform.apply(accessor.get(struct)));
            Comparator<Object> ascending =
                    Comparators.forType(field.transform().getResultType(source).asPrimitiveType());
            Comparator<Object> directed = field.direction() == SortDirection.ASC ? ascending : ascending.reversed();
            orders.add(
                    field.nullOrder() == NullOrder.NULLS_FIRST
                            ? Comparator.nullsFirst(directed)
                            : Comparator.nullsLast(directed));
        }
    }

    int size() {
        return values.size();
    }

    @Nullable
    Object[] of(List<Column> batch, int index) {
        for (int column : columns) {
            row.set(column, JavaValues.get(batch.get(column), index));
        }
        StructLike struct = internal.wrap(row);
        @Nullable Object[] key = new Object[values.size()];
        for (int i = 0; i < key.length; i++) {
            key[i] = values.get(i).apply(struct);
        }
        return key;
    }

    @Override
    public int compare(@Nullable Object[] left, @Nullable Object[] right) {
        for (int i = 0; i < left.length; i++) {
            int order = orders.get(i).compare(left[i], right[i]);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
