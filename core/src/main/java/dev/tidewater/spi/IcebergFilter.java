package dev.tidewater.spi;

import dev.tidewater.internal.expression.IcebergTranslator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;

/**
 * A SQL condition as an Iceberg expression. The expression is true for every row that {@link dev.tidewater.Flow#filter}
 * keeps, under the same rules for nulls, NaN and -0.0. What Iceberg cannot say, such as a function call, counts as true.
 *
 * @param expression unbound, with the schema's own spelling of each name
 * @param isExact whether it is true for no other row. Delete or overwrite only by an exact filter.
 */
public record IcebergFilter(Expression expression, boolean isExact) {
    /**
     * Translates a condition.
     *
     * @throws dev.tidewater.PipelineException if it is not a valid condition over this schema
     */
    public static IcebergFilter of(String condition, Schema schema) {
        return IcebergTranslator.translate(condition, schema, schema::findColumnName);
    }
}
