package dev.tidewater.iceberg.internal.read;

import dev.tidewater.Source;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitReader;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;

/**
 * A table's rows, once its schema is known.
 *
 * @param whole the schema in which the filter's names have their meaning
 * @param projected the columns to read
 * @param filter files that hold no match are left out
 */
record Scan(TableName name, ReadOptions options, Shape whole, Shape projected, Expression filter) implements Source {
    @Override
    public Schema schema() {
        return projected.schema();
    }

    @Override
    public SplitEnumerator openEnumerator() {
        projected.requireSupportedTypes(name);
        return new TableEnumerator(this);
    }

    @Override
    public SplitReader openReader() {
        return new TableReader(name, schema());
    }

    @Override
    public SourcePosition compact(SourcePosition position) {
        return Progress.of(position).compacted();
    }

    @Override
    public String toString() {
        return "Iceberg table " + name + options
                + projected.describeAsPartOf(whole)
                + (filter.op() == Expression.Operation.TRUE
                        ? ""
                        : ", only files that may hold " + FilterText.of(filter));
    }
}
