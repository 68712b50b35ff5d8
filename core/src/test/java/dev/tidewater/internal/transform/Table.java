package dev.tidewater.internal.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tidewater.Transform;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.ValueParser;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;

/** A small batch written as text, for tests of expressions and transforms. Offsets count from 100. */
public final class Table {
    private final Batch batch;

    public Table(Batch batch) {
        this.batch = batch;
    }

    /** Each row is its values with {@code |} between them, and {@code null} for a null. */
    public static Table of(String schemaText, String... rows) {
        Schema schema = Schemas.parse(schemaText);
        List<Column> columns = Columns.of(schema.asStruct());
        for (String row : rows) {
            String[] cells = row.split("\\|", -1);
            for (int i = 0; i < cells.length; i++) {
                Column column = columns.get(i);
                byte[] text = cells[i].getBytes(UTF_8);
                if (cells[i].equals("null")) {
                    column.appendNull();
                } else {
                    ValueParser.of(column.type()).append(column, text, 0, text.length);
                }
            }
        }
        return of(schema, columns);
    }

    public static Table of(Schema schema, List<Column> columns) {
        LongColumn offsets = new LongColumn();
        for (int row = 0; row < columns.get(0).size(); row++) {
            offsets.append(100 + row);
        }
        return new Table(new Batch(schema, columns, "events-0", offsets));
    }

    public Batch batch() {
        return batch;
    }

    public Table apply(Transform transform) {
        return new Table(transform.bind(batch.schema()).apply(batch));
    }

    public Table select(String... expressions) {
        return apply(new Select(List.of(expressions)));
    }

    /** The expression's value in each row, with commas between. */
    public String compute(String expression) {
        return select(expression + " AS result").toString();
    }

    public String typeOf(String expression) {
        return Schemas.describe(select(expression + " AS result").batch.schema().findType("result"));
    }

    public String schema() {
        return Schemas.describe(batch.schema());
    }

    @Override
    public String toString() {
        return IntStream.range(0, batch.size())
                .mapToObj(row -> batch.columns().stream()
                        .map(column -> String.valueOf(JavaValues.get(column, row)))
                        .collect(joining("|")))
                .collect(joining(","));
    }
}
