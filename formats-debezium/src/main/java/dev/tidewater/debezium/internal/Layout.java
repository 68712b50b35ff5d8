package dev.tidewater.debezium.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.Changes;
import dev.tidewater.value.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * The columns of the rows: the table's, the source block's, and the change columns.
 *
 * @param table the table's columns, required where a user declared them so
 * @param key the indexes of those that are the messages' key, if the sink upserts and all of that key is there
 */
public record Layout(Knowledge known, List<Types.NestedField> table, List<Integer> key, Schema schema) {
    public static Layout of(Encoding encoding, Options options, Knowledge known) {
        List<Types.NestedField> table = known.rows().isEmpty() ? List.of() : encoding.columns(known.rows(), options);
        if (table.isEmpty()) {
            return new Layout(known, table, List.of(), new Schema());
        }
        List<Integer> key = options.upserts() && known.key() != null ? find(known.key(), table) : List.of();
        List<Types.NestedField> added = new ArrayList<>(SourceFields.columns(options.source()));
        added.addAll(Changes.fields(true));
        List<Types.NestedField> fields = new ArrayList<>();
        for (Types.NestedField field : table) {
            if (Names.indexOf(added, field.name()) != Names.ABSENT) {
                throw new PipelineException("The captured table has a column '" + field.name() + "', and that name is"
                        + " taken. Leave it out, with the connector's column.exclude.list or with columns(...).");
            }
            // A delete and a truncate have few values or none.
            fields.add(key.contains(fields.size()) ? field.asRequired() : field.asOptional());
        }
        fields.addAll(added);
        List<Types.NestedField> numbered = numbered(fields);
        Set<Integer> identifiers =
                key.stream().map(index -> numbered.get(index).fieldId()).collect(Collectors.toSet());
        return new Layout(known, table, key, new Schema(numbered, identifiers));
    }

    static List<Types.NestedField> numbered(List<Types.NestedField> fields) {
        return TypeUtil.assignFreshIds(Types.StructType.of(fields), new AtomicInteger()::incrementAndGet)
                .asStructType()
                .fields();
    }

    /** A part of a key is no key. */
    static List<Integer> find(List<String> names, List<Types.NestedField> table) {
        List<Integer> key =
                names.stream().map(name -> Names.indexOf(table, name)).toList();
        return key.stream()
                        .allMatch(index -> index != Names.ABSENT
                                && canIdentify(table.get(index).type()))
                ? key
                : List.of();
    }

    private static boolean canIdentify(Type type) {
        return type.isPrimitiveType() && type.typeId() != Type.TypeID.FLOAT && type.typeId() != Type.TypeID.DOUBLE;
    }
}
