package dev.tidewater.iceberg;

import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;

/** Makes batches, and reads tables back with Iceberg's own reader. */
final class Rows {
    static final long FIRST_OFFSET = 100;

    private Rows() {}

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    static Record struct(Type type, Object... values) {
        Record record = GenericRecord.create(type.asStructType());
        for (int i = 0; i < values.length; i++) {
            record.set(i, values[i]);
        }
        return record;
    }

    static Batch batch(Schema schema, List<List<Object>> rows) {
        List<Column> columns = Columns.of(schema.asStruct());
        LongColumn offsets = new LongColumn();
        for (List<Object> row : rows) {
            offsets.append(FIRST_OFFSET + offsets.size());
            for (int i = 0; i < columns.size(); i++) {
                JavaValues.append(columns.get(i), row.get(i));
            }
        }
        return new Batch(schema, columns, "events-0", offsets);
    }

    static List<Record> read(Table table) {
        return read(table, Expressions.alwaysTrue());
    }

    static List<Record> read(Table table, Expression filter) {
        return toList(IcebergGenerics.read(table).where(filter).build());
    }

    static List<DataFile> files(Table table) {
        return toList(table.newScan().includeColumnStats().planFiles()).stream()
                .map(FileScanTask::file)
                .toList();
    }

    static List<Path> filesUnder(Path directory, String suffix) {
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.filter(path -> path.toString().endsWith(suffix)).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> List<T> toList(CloseableIterable<T> items) {
        try (items) {
            List<T> list = new ArrayList<>();
            items.forEach(list::add);
            return list;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
