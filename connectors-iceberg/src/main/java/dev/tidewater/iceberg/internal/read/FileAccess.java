package dev.tidewater.iceberg.internal.read;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SerializationUtil;
import org.jspecify.annotations.Nullable;

/** What a task needs, beside the schema, to read a table's files without the catalog. */
final class FileAccess implements Serializable {
    private static final long serialVersionUID = 1L;

    // Serialized, so that each reader has a FileIO of its own to close, which outlives the coordinator's catalog.
    private final byte[] io;
    private final @Nullable String nameMapping;
    private final Map<Integer, Types.NestedField> deleteKeyColumns = new HashMap<>();

    FileAccess(Table table, TableName name, List<FileScanTask> tasks) {
        io = SerializationUtil.serializeToBytes(name.catalog().filesOf(table, name.parts()));
        nameMapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        for (FileScanTask task : tasks) {
            for (DeleteFile deletes : task.deletes()) {
                if (deletes.content() == FileContent.EQUALITY_DELETES) {
                    deletes.equalityFieldIds()
                            .forEach(id -> deleteKeyColumns.computeIfAbsent(id, key -> columnHolding(key, table)));
                }
            }
        }
    }

    FileIO openIo() {
        return SerializationUtil.deserializeFromBytes(io);
    }

    boolean hasSameIo(FileAccess other) {
        return Arrays.equals(io, other.io);
    }

    @Nullable
    NameMapping nameMapping() {
        return nameMapping == null ? null : NameMappingParser.fromJson(nameMapping);
    }

    /** The top-level column that is, or leads to, a field of an equality delete. It has no other field. */
    Types.NestedField deleteKeyColumn(int fieldId) {
        return Objects.requireNonNull(deleteKeyColumns.get(fieldId));
    }

    // The field may since have been dropped, and its deletes still apply.
    private static Types.NestedField columnHolding(int fieldId, Table table) {
        return table.schemas().values().stream()
                .filter(schema -> schema.findField(fieldId) != null)
                .max(Comparator.comparingInt(Schema::schemaId))
                .map(schema ->
                        TypeUtil.select(schema, Set.of(fieldId)).columns().get(0))
                .orElseThrow(() -> new IllegalStateException(
                        "An equality delete names field " + fieldId + ", which none of the table's schemas has"));
    }
}
