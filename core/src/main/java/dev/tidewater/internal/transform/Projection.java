package dev.tidewater.internal.transform;

import dev.tidewater.PipelineException;
import dev.tidewater.Transform;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.internal.expression.SelectItem;
import dev.tidewater.spi.Stage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** The stage of the steps that only choose and compute columns. Columns that pass through are shared with the input. */
final class Projection implements Stage {
    private final List<SelectItem> items;
    private final Schema schema;

    Projection(Transform step, List<SelectItem> items) {
        if (items.isEmpty()) {
            throw new PipelineException("Cannot use \"" + step + "\": at least one column must remain");
        }
        Set<String> names = new HashSet<>();
        for (SelectItem item : items) {
            if (!names.add(item.field().name())) {
                throw new PipelineException("Cannot use \"" + step + "\": two columns would be named '"
                        + item.field().name() + "'");
            }
        }
        this.items = items;
        this.schema = schemaOf(items.stream().map(SelectItem::field).toList());
    }

    List<SelectItem> items() {
        return items;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public Batch apply(Batch input) {
        List<Column> columns = new ArrayList<>(items.size());
        for (SelectItem item : items) {
            columns.add(item.formula().evaluate(input));
        }
        return input.with(schema, columns);
    }

    // A column can be selected twice, or beside its own fields, so all are numbered afresh.
    static Schema schemaOf(List<Types.NestedField> fields) {
        Type struct = Types.StructType.of(fields);
        return new Schema(TypeUtil.assignFreshIds(struct, new AtomicInteger()::incrementAndGet)
                .asStructType()
                .fields());
    }
}
