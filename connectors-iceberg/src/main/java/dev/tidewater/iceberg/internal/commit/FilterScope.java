package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.IcebergFilter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.ManifestEvaluator;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.expressions.StrictMetricsEvaluator;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** The rows that match a condition. */
final class FilterScope implements Scope {
    private final String condition;
    private final TableMetadata table;
    private final Expression filter;
    private final Map<Integer, ResidualEvaluator> residualsBySpec = new HashMap<>();

    FilterScope(String condition, TableMetadata table) {
        IcebergFilter translated = IcebergFilter.of(condition, table.schema());
        if (!translated.isExact()) {
            throw new PipelineException("Iceberg cannot tell which files hold the rows where " + condition
                    + ". In overwriteWhere, compare columns with constants, joined by AND, OR and NOT.");
        }
        this.condition = condition;
        this.table = table;
        this.filter = translated.expression();
    }

    @Override
    public boolean mayReach(ManifestFile manifest) {
        return ManifestEvaluator.forRowFilter(filter, table.spec(manifest.partitionSpecId()), true)
                .eval(manifest);
    }

    @Override
    public Share of(ContentFile<?> file) {
        // What is left of the filter once the partition has had its say.
        Expression residual = residualsBySpec
                .computeIfAbsent(file.specId(), id -> ResidualEvaluator.of(table.spec(id), filter, true))
                .residualFor(file.partition());
        Schema schema = table.schema();
        if (!new InclusiveMetricsEvaluator(schema, residual, true).eval(file)) {
            return Share.NONE;
        }
        boolean proven = new StrictMetricsEvaluator(schema, residual, true).eval(file) && hasCounts(file, residual);
        return proven ? Share.ALL : Share.UNKNOWN;
    }

    @Override
    public String toString() {
        return "where " + condition;
    }

    /** Bounds leave out null and NaN, and Iceberg takes a column that has no count of them to hold none. */
    private boolean hasCounts(ContentFile<?> file, Expression residual) {
        Schema schema = table.schema();
        return Binder.boundReferences(schema.asStruct(), List.of(residual), true).stream()
                .allMatch(id -> has(file.nullValueCounts(), id)
                        && (has(file.nanValueCounts(), id) || !isFloating(schema.findType(id))));
    }

    private static boolean has(@Nullable Map<Integer, Long> counts, int column) {
        return counts != null && counts.containsKey(column);
    }

    static boolean isFloating(Type type) {
        return type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE;
    }
}
