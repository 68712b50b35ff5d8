package dev.tidewater.singlestore.internal.read;

import dev.tidewater.singlestore.internal.sql.SqlFilter;
import dev.tidewater.singlestore.internal.sql.StoredColumn;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * The columns and rows that a scan asks the server for.
 *
 * @param key the column whose values are the offsets; null if the rows are read by one statement, in no order
 * @param limit null unless the pipeline counts its first rows
 */
public record Shape(
        List<StoredColumn> columns,
        Schema schema,
        @Nullable Key key,
        SqlFilter filter,
        @Nullable Long limit) implements Serializable {
    public Shape narrowed(Set<String> names, Expression condition) {
        SqlFilter both = filter.and(SqlFilter.of(condition, columns));
        return new Shape(
                columns.stream().filter(column -> names.contains(column.name())).toList(),
                new Schema(schema.columns().stream()
                        .filter(field -> names.contains(field.name()))
                        .toList()),
                key,
                both,
                limit);
    }

    public Shape limited(long rows) {
        return new Shape(columns, schema, key, filter, rows);
    }

    /** The key, if there is one, follows the columns. */
    String select(String from, long start, long end) {
        Stream<String> values = columns.stream().map(ColumnReaders::expression);
        String cut = limit == null || limit == Long.MAX_VALUE ? "" : " LIMIT " + limit;
        if (key == null) {
            return "SELECT " + values.collect(Collectors.joining(", ")) + " FROM " + from + filter.where() + cut;
        }
        return "SELECT " + Stream.concat(values, Stream.of(key.sql())).collect(Collectors.joining(", ")) + " FROM "
                + from + key.between(start, end).and(filter).where() + " ORDER BY " + (columns.size() + 1) + cut;
    }

    /** What follows the source's name in a plan. */
    @Override
    public String toString() {
        return ", columns " + columns.stream().map(StoredColumn::name).collect(Collectors.joining(", "))
                + (filter.keepsAll() ? "" : ", where " + filter.sql())
                + (limit == null || limit == Long.MAX_VALUE ? "" : ", limit " + limit);
    }
}
