package dev.tidewater.iceberg;

import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.column.JavaValues;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.Row;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** A table that Iceberg's own writers fill, and pipelines read. */
final class SourceTable implements AutoCloseable {
    static final Schema WORDS = Schemas.parse("id long, word string");

    final IcebergCatalog lake;
    final Table table;
    private final String name;
    private final CatalogConnection connection;
    private FileFormat format = FileFormat.PARQUET;

    SourceTable(Path directory, String name, Schema schema, PartitionSpec spec, Map<String, String> properties) {
        this(IcebergCatalog.local(directory), name, schema, spec, properties);
    }

    SourceTable(IcebergCatalog lake, String name, Schema schema, PartitionSpec spec, Map<String, String> properties) {
        this.lake = lake;
        this.name = "db." + name;
        connection = lake.open();
        SupportsNamespaces namespaces = (SupportsNamespaces) connection.catalog();
        if (!namespaces.namespaceExists(Namespace.of("db"))) {
            namespaces.createNamespace(Namespace.of("db"));
        }
        table = connection.catalog().createTable(TableIdentifier.of("db", name), schema, spec, properties);
    }

    static SourceTable of(Path directory, Schema schema) {
        return new SourceTable(directory, "t", schema, PartitionSpec.unpartitioned(), Map.of());
    }

    SourceTable in(FileFormat chosen) {
        format = chosen;
        return this;
    }

    /** A new reference, which has not looked up the schema yet. */
    IcebergTable source() {
        return lake.table(name);
    }

    Flow flow() {
        return flow(source());
    }

    static Flow flow(Source source) {
        return Pipeline.named("copy").read(source);
    }

    static List<List<Object>> read(Source source) {
        return read(flow(source));
    }

    static List<List<Object>> read(Flow flow) {
        MemorySink sink = MemorySink.create();
        run(flow, sink);
        return values(sink);
    }

    static RunResult run(Flow flow, Sink sink) {
        return EmbeddedEngine.create().parallelism(2).run(flow.write(sink));
    }

    static Discovery discover(Source source, SourcePosition stored) {
        try (SplitEnumerator enumerator = source.openEnumerator()) {
            return enumerator.discover(Optional.ofNullable(stored));
        }
    }

    /** Reads ranges as a task does, with no coordinator. */
    static List<Row> rowsOf(Source source, List<SplitRange> ranges) {
        List<Row> rows = new ArrayList<>();
        try (Task task = Task.handingOver(flow(source), batch -> {
            for (int i = 0; i < batch.size(); i++) {
                int row = i;
                Object[] values = batch.columns().stream()
                        .map(column -> JavaValues.get(column, row))
                        .toArray();
                rows.add(Row.of(batch.split(), batch.offsets().get(row), values));
            }
        })) {
            task.assign(ranges.stream()
                    .map(range -> new Assignment(range, range.to(), Map.of()))
                    .toList());
            while (!task.isDone()) {
                task.poll(Duration.ZERO);
            }
        }
        return rows;
    }

    static List<List<Object>> values(MemorySink sink) {
        return sink.rows().stream().map(Row::values).toList();
    }

    static List<Long> ids(MemorySink sink) {
        return ids(values(sink));
    }

    static List<Long> ids(List<List<Object>> rows) {
        return rows.stream().map(row -> (Long) row.get(0)).sorted().toList();
    }

    static List<Long> range(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }

    Record record(Object... values) {
        return Rows.struct(table.schema().asStruct(), values);
    }

    /** A file of {@link #WORDS} that is not yet in the table. */
    DataFile words(long from, long to) {
        return file(
                LongStream.range(from, to).mapToObj(id -> record(id, "w" + id)).toList());
    }

    /** Returns the snapshot's id. */
    long appendWords(long from, long to) {
        return append(words(from, to));
    }

    long append(Record... rows) {
        return append(file(List.of(rows)));
    }

    long append(DataFile... files) {
        AppendFiles append = table.newAppend();
        Stream.of(files).forEach(append::appendFile);
        append.commit();
        return current();
    }

    long current() {
        return table.currentSnapshot().snapshotId();
    }

    void expire(long... snapshots) {
        LongStream.of(snapshots)
                .forEach(id -> table.expireSnapshots().expireSnapshotId(id).commit());
    }

    /** Takes rows of one partition. */
    DataFile file(List<Record> rows) {
        DataWriter<Record> writer =
                writers().build().newDataWriter(outputs().newOutputFile(), table.spec(), partitionOf(rows.get(0)));
        try (writer) {
            rows.forEach(writer::write);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.toDataFile();
    }

    PartitionKey partitionOf(Record row) {
        PartitionKey key = new PartitionKey(table.spec(), table.schema());
        key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(row));
        return key;
    }

    /** Deletes by a deletion vector if the table is of format version 3, and else by a position delete file. */
    long deletePositions(DataFile file, long... positions) throws IOException {
        DeleteFile deletes;
        if (TableUtil.formatVersion(table) >= 3) {
            BaseDVFileWriter writer = new BaseDVFileWriter(
                    OutputFileFactory.builderFor(table, 0, 0)
                            .format(FileFormat.PUFFIN)
                            .build(),
                    path -> null);
            try (writer) {
                LongStream.of(positions)
                        .forEach(position -> writer.delete(file.location(), position, table.spec(), file.partition()));
            }
            deletes = writer.result().deleteFiles().get(0);
        } else {
            PositionDeleteWriter<Record> writer = writers()
                    .build()
                    .newPositionDeleteWriter(outputs().newOutputFile(), table.spec(), file.partition());
            try (writer) {
                LongStream.of(positions)
                        .forEach(position ->
                                writer.write(PositionDelete.<Record>create().set(file.location(), position)));
            }
            deletes = writer.toDeleteFile();
        }
        table.newRowDelta().addDeletes(deletes).commit();
        return current();
    }

    /** A file of equality deletes on one field, in the partition of the first row. The rows may have further fields. */
    DeleteFile equalityDeletes(String field, Schema rowSchema, Record... rows) throws IOException {
        PartitionKey partition = table.spec().isPartitioned() ? partitionOf(rows[0]) : null;
        EqualityDeleteWriter<Record> writer = writers()
                .equalityFieldIds(new int[] {table.schema().findField(field).fieldId()})
                .equalityDeleteRowSchema(rowSchema)
                .build()
                .newEqualityDeleteWriter(outputs().newOutputFile(), table.spec(), partition);
        try (writer) {
            writer.write(List.of(rows));
        }
        return writer.toDeleteFile();
    }

    void drop() {
        connection.catalog().dropTable(TableIdentifier.parse(name), false);
    }

    @Override
    public void close() {
        connection.close();
    }

    private GenericFileWriterFactory.Builder writers() {
        return new GenericFileWriterFactory.Builder(table)
                .dataFileFormat(format)
                .deleteFileFormat(format);
    }

    private OutputFileFactory outputs() {
        return OutputFileFactory.builderFor(table, 0, 0).format(format).build();
    }
}
