package dev.tidewater.iceberg.internal.read;

import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.iceberg.internal.write.InternalValues;
import dev.tidewater.parquet.ParquetScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/** Opens the data files of a table, with their deletes applied, in the schema that a source reads. */
final class DataFileOpener implements AutoCloseable {
    private final TableName table;
    private final Schema schema;
    private final FileIO io;
    private final DeleteLoader deleteLoader;

    DataFileOpener(TableName table, Schema schema, FileIO io) {
        this.table = table;
        this.schema = schema;
        this.io = io;
        this.deleteLoader = new Deletes.CachingLoader(io);
    }

    /** The piece's rows from this position in the file on. */
    Rows open(FileSplit.Piece piece, FileAccess access, long first) {
        return asColumns(piece, first).orElseGet(() -> asRecords(piece, access, first));
    }

    @Override
    public void close() {
        io.close();
    }

    /** Several times as fast as Iceberg's records, where field ids and row positions are all that it takes. */
    private Optional<Rows> asColumns(FileSplit.Piece piece, long first) {
        FileScanTask task = piece.task();
        DataFile file = task.file();
        if (file.format() != FileFormat.PARQUET
                || file.keyMetadata() != null
                || task.deletes().stream().anyMatch(deletes -> deletes.content() == FileContent.EQUALITY_DELETES)) {
            return Optional.empty();
        }
        Map<Integer, ?> constants = partitionValues(task, schema);
        // For row lineage Iceberg gives what a null stands for, and the file may hold other values.
        constants.remove(MetadataColumns.ROW_ID.fieldId());
        constants.remove(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId());
        List<Types.NestedField> stored = schema.columns().stream()
                .filter(column -> !constants.containsKey(column.fieldId()))
                .toList();
        return ParquetScan.open(
                        new TableFile(io.newInputFile(file), file.fileSizeInBytes(), table),
                        stored,
                        new ParquetScan.Range(piece.start(), piece.length(), first))
                .map(scan -> new ParquetRows(
                        schema,
                        scan,
                        constants,
                        task.deletes().isEmpty()
                                ? null
                                : deleteLoader.loadPositionDeletes(task.deletes(), file.location())));
    }

    private Rows asRecords(FileSplit.Piece piece, FileAccess access, long first) {
        FileScanTask task = piece.task();
        Schema read = withDeleteKeys(task, access);
        ReadBuilder<Record, ?> file = FormatModelRegistry.readBuilder(
                        task.file().format(), Record.class, io.newInputFile(task.file()))
                .project(read)
                .idToConstant(partitionValues(task, read))
                .split(piece.start(), piece.length())
                .reuseContainers();
        NameMapping mapping = access.nameMapping();
        if (mapping != null) {
            file = file.withNameMapping(mapping);
        }
        int position = read.columns().size() - 1;
        return new StructRows<>(
                new Deletes(task, read, io, deleteLoader).filter(file.build()),
                schema,
                row -> row.get(position, Long.class),
                first);
    }

    /** By field id, the values that the file's partition gives, as generic records hold them. */
    private static Map<Integer, @Nullable Object> partitionValues(FileScanTask task, Schema read) {
        Map<Integer, @Nullable Object> values = new HashMap<>();
        PartitionUtil.constantsMap(task).forEach((id, value) -> {
            Type type = read.findType(id);
            if (type != null) {
                Column column = Column.of(type);
                InternalValues.append(column, promoted(value, type));
                values.put(id, JavaValues.get(column, 0));
            }
        });
        return values;
    }

    // A scan of an older snapshot has the types of its time.
    private static @Nullable Object promoted(@Nullable Object value, Type type) {
        if (value instanceof Integer number && type.typeId() == Type.TypeID.LONG) {
            return number.longValue();
        }
        if (value instanceof Float number && type.typeId() == Type.TypeID.DOUBLE) {
            return number.doubleValue();
        }
        return value;
    }

    /** The source's fields, each struct followed by those that only the deletes need, and last the row's position. */
    private Schema withDeleteKeys(FileScanTask task, FileAccess access) {
        List<Types.NestedField> columns = schema.columns();
        for (DeleteFile deletes : task.deletes()) {
            if (deletes.content() == FileContent.EQUALITY_DELETES) {
                for (int fieldId : deletes.equalityFieldIds()) {
                    columns = merge(columns, access.deleteKeyColumn(fieldId));
                }
            }
        }
        return new Schema(Stream.concat(columns.stream(), Stream.of(MetadataColumns.ROW_POSITION))
                .toList());
    }

    private static List<Types.NestedField> merge(List<Types.NestedField> fields, Types.NestedField key) {
        List<Types.NestedField> merged = new ArrayList<>(fields);
        for (int i = 0; i < fields.size(); i++) {
            Types.NestedField field = fields.get(i);
            if (field.fieldId() == key.fieldId()) {
                if (field.type().isStructType()) {
                    Types.StructType both = Types.StructType.of(merge(
                            field.type().asStructType().fields(),
                            key.type().asStructType().fields().get(0)));
                    merged.set(i, Types.NestedField.from(field).ofType(both).build());
                }
                return merged;
            }
        }
        // A dropped column's name may have been given to another.
        merged.add(Types.NestedField.from(key)
                .withName("_delete_key_" + key.fieldId())
                .build());
        return merged;
    }
}
