package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.column.Batch;
import dev.tidewater.column.LongColumn;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.util.DeleteFileSet;

/** Changes to a table of orders, and what other users of Iceberg do to it. */
final class Orders {
    static final String COLUMNS = "id long, region string, note string, version long";
    static final Schema CHANGES = Schemas.parse(COLUMNS + ", _change string, _unchanged list<string>");

    private Orders() {}

    /** Partitioned by region. */
    static SourceTable create(IcebergCatalog lake, String name, int formatVersion) {
        Schema schema = Schemas.parse(COLUMNS);
        PartitionSpec spec = PartitionSpec.builderFor(schema).identity("region").build();
        return new SourceTable(lake, name, schema, spec, Map.of("format-version", Integer.toString(formatVersion)));
    }

    static List<Object> set(long id, String region, String note, long version) {
        return Rows.row(id, region, note, version, "update", null);
    }

    /** Keeps the note. */
    static List<Object> move(long id, String region, long version) {
        return Rows.row(id, region, null, version, "update", List.of("note"));
    }

    static List<Object> delete(long id, Long version) {
        return Rows.row(id, null, null, version, "delete", null);
    }

    static List<Object> truncate(Long version) {
        return Rows.row(null, null, null, version, "truncate", null);
    }

    static Batch batch(String split, long firstOffset, List<List<Object>> changes) {
        LongColumn offsets = new LongColumn();
        changes.forEach(change -> offsets.append(firstOffset + offsets.size()));
        return new Batch(CHANGES, Rows.batch(CHANGES, changes).columns(), split, offsets);
    }

    @SafeVarargs
    @SuppressWarnings("varargs")
    static Run.Commit prepare(Run run, List<Object>... changes) {
        // Far enough to pass the offsets of any batch.
        return run.prepare(run.stage(Rows.batch(CHANGES, List.of(changes))), 1000);
    }

    @SafeVarargs
    @SuppressWarnings("varargs")
    static long commit(Run run, List<Object>... changes) {
        return prepare(run, changes).send();
    }

    /** As Iceberg's reader finds them, by id. */
    static List<List<Object>> rows(Table table) {
        table.refresh();
        return values(table, Rows.read(table));
    }

    /** Without the position, which the reader adds to the rows of a file that has deletes. */
    static List<List<Object>> values(Table table, List<Record> records) {
        int columns = table.schema().columns().size();
        return records.stream()
                .map(row -> IntStream.range(0, columns).mapToObj(row::get).toList())
                .sorted(Comparator.comparingLong(row -> ((Number) row.get(0)).longValue()))
                .toList();
    }

    static List<FileScanTask> tasks(Table table) {
        table.refresh();
        return Rows.toList(table.newScan().planFiles());
    }

    /** Rewrites the live rows into one file for each region. */
    static void compact(SourceTable orders) {
        List<FileScanTask> tasks = tasks(orders.table);
        if (tasks.isEmpty()) {
            return;
        }
        RewriteFiles rewrite = orders.table.newRewrite().validateFromSnapshot(orders.current());
        DeleteFileSet deletes = DeleteFileSet.create();
        for (FileScanTask task : tasks) {
            rewrite.deleteFile(task.file());
            deletes.addAll(task.deletes());
        }
        deletes.forEach(rewrite::deleteFile);
        Rows.read(orders.table).stream()
                .collect(Collectors.groupingBy(row -> String.valueOf(row.getField("region"))))
                .values()
                .forEach(rows -> rewrite.addFile(orders.file(new ArrayList<>(rows))));
        rewrite.commit();
    }

    /** Holds as long as no one else deletes. */
    static void assertQuickToRead(Table table) {
        FileFormat format = TableUtil.formatVersion(table) == 2 ? FileFormat.PARQUET : FileFormat.PUFFIN;
        List<FileScanTask> tasks = tasks(table);
        for (FileScanTask task : tasks) {
            assertThat(task.deletes()).hasSizeLessThanOrEqualTo(1).allSatisfy(deletes -> {
                assertThat(deletes.content()).isEqualTo(FileContent.POSITION_DELETES);
                assertThat(deletes.format()).isEqualTo(format);
                assertThat(deletes.referencedDataFile()).isEqualTo(task.file().location());
                assertThat(deletes.recordCount()).isLessThan(task.file().recordCount());
            });
        }
        assertThat(table.currentSnapshot().summary())
                .as("no delete file outlives its use")
                .containsEntry(
                        "total-delete-files",
                        Integer.toString(tasks.stream()
                                .mapToInt(task -> task.deletes().size())
                                .sum()));
    }
}
