package dev.tidewater.iceberg.internal.read;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;

/** Opens the data files of a table, with their deletes applied, in the schema that a source reads. */
final class DataFileOpener implements AutoCloseable {
    private final Schema schema;
    private final FileIO io;
    private final DeleteLoader deleteLoader;

    DataFileOpener(Schema schema, FileIO io) {
        this.schema = schema;
        this.io = io;
        this.deleteLoader = new Deletes.CachingLoader(io);
    }

    /** The piece's rows from this position in the file on. */
    Rows open(FileSplit.Piece piece, FileAccess access, long first) {
        FileScanTask task = piece.task();
        Schema read = withDeleteKeys(task, access);
        ReadBuilder<Record, ?> file = FormatModelRegistry.readBuilder(
                        task.file().format(), Record.class, io.newInputFile(task.file()))
                .project(read)
                .idToConstant(PartitionUtil.constantsMap(task, IdentityPartitionConverters::convertConstant))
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

    @Override
    public void close() {
        io.close();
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
