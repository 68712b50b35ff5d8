package dev.tidewater.iceberg;

import static dev.tidewater.parquet.RandomTables.comparable;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.column.Batch;
import dev.tidewater.column.LongColumn;
import dev.tidewater.local.Directories;
import dev.tidewater.parquet.RandomTables;
import dev.tidewater.spi.SinkWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.NaNUtil;

/** Random nested schemas, partitioned at random, against Iceberg's own transforms and scan planning. */
class PartitionPropertiesTest {
    private static final List<String> TRANSFORMS =
            List.of("identity", "year", "month", "day", "hour", "bucket[5]", "truncate[1]", "truncate[3]", "void");
    private static final int ROWS = 24;

    @Property(seed = "1", tries = 50, shrinking = ShrinkingMode.OFF)
    void manifestsHoldIcebergsPartitionValuesAndFilteredScansLoseNoRow(@ForAll long seed) {
        Random random = new Random(seed);
        RandomTables tables = new RandomTables(seed);
        Schema schema = tables.schema(2);
        List<String> fields = new ArrayList<>();
        addPartitionFields(schema.columns().subList(1, schema.columns().size()), "", random, fields);
        Collections.shuffle(fields, random);
        String[] chosen = fields.stream().limit(1 + random.nextInt(4)).toArray(String[]::new);

        Path directory = Directories.temporary("partitions");
        IcebergCatalog lake = IcebergCatalog.local(directory);
        try (Run run = new Run(lake.table("db.t").partitionedBy(chosen), "events", schema);
                CatalogConnection connection = lake.open()) {
            Table table = connection.table("db.t");
            List<Record> rows = tables.rows(schema, ROWS).stream()
                    .filter(row -> hasAPartition(table, row))
                    .toList();
            // A budget of nothing sends rows by way of the disk.
            write(run, schema, rows, random.nextBoolean() ? 0 : Run.MEMORY, 1 + random.nextInt(ROWS));
            table.refresh();
            check(table, rows);
        } finally {
            Directories.delete(directory);
        }
    }

    private static void check(Table table, List<Record> rows) {
        // Iceberg's generic reader gives a number for a nanosecond timestamp that is an identity partition.
        boolean wholeRows = table.spec().identitySourceIds().stream()
                .noneMatch(id -> table.schema().findType(id).typeId() == Type.TypeID.TIMESTAMP_NANO);
        Function<Record, Object> content = row -> comparable(wholeRows ? row : row.get(0));
        assertThat(Rows.read(table).stream().map(content))
                .containsExactlyInAnyOrderElementsOf(rows.stream().map(content).toList());
        Map<Object, String> locationOfId = new HashMap<>();
        Schema idAndFile = new Schema(table.schema().findField("id"), MetadataColumns.FILE_PATH);
        for (Record row :
                Rows.toList(IcebergGenerics.read(table).project(idAndFile).build())) {
            locationOfId.put(row.get(0), row.get(1).toString());
        }
        Map<String, DataFile> files = new HashMap<>();
        Rows.files(table).forEach(file -> files.put(file.location(), file));

        for (Record row : rows) {
            String location = locationOfId.get(row.get(0));
            Expression filter = Expressions.alwaysTrue();
            for (int i = 0; i < table.spec().fields().size(); i++) {
                PartitionField field = table.spec().fields().get(i);
                assertThat(comparable(files.get(location).partition().get(i, Object.class)))
                        .as("%s of %s", field, row)
                        .isEqualTo(comparable(partitionValue(table, field, row)));
                filter = Expressions.and(filter, equalTo(table.schema(), field, sourceValue(table, field, row)));
            }
            if ((Long) row.get(0) % 6 == 0) {
                assertThat(Rows.toList(table.newScan().filter(filter).planFiles()))
                        .as("files where %s", filter)
                        .anyMatch(task -> task.file().location().equals(location));
            }
        }
    }

    private static void addPartitionFields(List<NestedField> columns, String prefix, Random random, List<String> to) {
        for (NestedField column : columns) {
            String path = prefix + "`" + column.name() + "`";
            if (column.type().isStructType()) {
                addPartitionFields(column.type().asStructType().fields(), path + ".", random, to);
            } else if (column.type().isPrimitiveType()) {
                List<String> allowed = TRANSFORMS.stream()
                        .filter(name -> Transforms.fromString(name).canTransform(column.type()))
                        .toList();
                String name = allowed.get(random.nextInt(allowed.size()));
                to.add((name.endsWith("]") ? name.replace("[", "(").replace("]", ", ") : name + "(") + path + ")");
            }
        }
    }

    private static void write(Run run, Schema schema, List<Record> rows, long budget, int batchSize) {
        try (SinkWriter writer = run.committer.writerFactory().open(() -> budget)) {
            for (int from = 0; from < rows.size(); from += batchSize) {
                List<Record> part = rows.subList(from, Math.min(rows.size(), from + batchSize));
                LongColumn offsets = new LongColumn();
                part.forEach(row -> offsets.append((Long) row.get(0)));
                writer.write(new Batch(schema, RandomTables.columns(schema, part), "events-0", offsets));
            }
            run.commit(writer.flush());
        }
    }

    /** A decimal that is truncated to more digits than its type has is a bad record. */
    private static boolean hasAPartition(Table table, Record row) {
        return table.spec().fields().stream()
                .noneMatch(field -> partitionValue(table, field, row) instanceof BigDecimal decimal
                        && decimal.precision() > ((DecimalType) table.schema().findType(field.sourceId())).precision());
    }

    @SuppressWarnings("unchecked")
    private static Object partitionValue(Table table, PartitionField field, Record row) {
        return ((Transform<Object, Object>) field.transform())
                .bind(table.schema().findType(field.sourceId()))
                .apply(sourceValue(table, field, row));
    }

    private static Object sourceValue(Table table, PartitionField field, Record row) {
        return find(table.schema().columns(), field.sourceId(), row);
    }

    private static Object find(List<NestedField> fields, int id, Record row) {
        StructLike internal = new InternalRecordWrapper(row.struct()).wrap(row);
        Object found = null;
        for (int i = 0; i < fields.size() && found == null; i++) {
            if (fields.get(i).fieldId() == id) {
                found = internal.get(i, Object.class);
            } else if (row.get(i) instanceof Record inner) {
                found = find(fields.get(i).type().asStructType().fields(), id, inner);
            }
        }
        return found;
    }

    private static Expression equalTo(Schema schema, PartitionField field, Object value) {
        String name = schema.findColumnName(field.sourceId());
        if (value == null) {
            return Expressions.isNull(name);
        }
        if (schema.findType(field.sourceId()).typeId() == Type.TypeID.TIMESTAMP_NANO) {
            return Expressions.predicate(Expression.Operation.EQ, name, Expressions.nanos((Long) value));
        }
        return NaNUtil.isNaN(value) ? Expressions.isNaN(name) : Expressions.equal(name, value);
    }
}
