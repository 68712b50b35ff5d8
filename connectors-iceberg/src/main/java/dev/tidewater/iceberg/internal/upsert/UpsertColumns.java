package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.Changes;
import dev.tidewater.spi.Upsert;
import dev.tidewater.value.Names;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The part that each column of an upsert's input plays.
 *
 * @param stored what the table must hold: the input without the columns that describe changes, and with the mark of
 *     soft deletes last. Its keys are required, and are its identifier fields if Iceberg allows it.
 */
public record UpsertColumns(
        Schema input,
        Schema stored,
        List<String> keys,
        @Nullable String orderedBy,
        @Nullable String softDeleteColumn,
        boolean allowsIncompleteRows)
        implements Serializable {

    /** Throws a {@link PipelineException} that names a column which cannot play its part. */
    public static UpsertColumns of(Upsert upsert, Schema input) {
        List<NestedField> fields = new ArrayList<>(input.columns());
        if (new Changes(input).arePresent()) {
            fields.removeIf(field -> Changes.isReserved(field.name()));
        }
        List<String> keys = new ArrayList<>();
        Set<Integer> identifiers = new HashSet<>();
        boolean mayIdentify = true;
        for (String name : keyNames(upsert, input)) {
            int index = find(fields, name, "key");
            NestedField key = fields.get(index);
            if (!identifiers.add(key.fieldId())) {
                throw new PipelineException("the key names column '" + key.name() + "' twice");
            }
            keys.add(key.name());
            fields.set(index, key.asRequired());
            mayIdentify &= key.type().typeId() != TypeID.FLOAT && key.type().typeId() != TypeID.DOUBLE;
        }
        String order = upsert.orderedBy();
        if (order != null) {
            order = fields.get(find(fields, order, "ordering")).name();
        }
        String mark = upsert.softDeleteColumn();
        if (mark != null) {
            if (Names.indexOf(input.columns(), mark) != Names.ABSENT) {
                throw new PipelineException("the input has a column '" + mark + "', and softDeletes adds one of that"
                        + " name. Choose another name, or leave the column out in the pipeline.");
            }
            fields.add(NestedField.optional(input.highestFieldId() + 1, mark, Types.BooleanType.get()));
        }
        return new UpsertColumns(
                input,
                new Schema(fields, mayIdentify ? identifiers : Set.of()),
                List.copyOf(keys),
                order,
                mark,
                upsert.allowsIncompleteRows());
    }

    /** The columns that a table gains even if it does not otherwise evolve. */
    public Schema added() {
        return softDeleteColumn == null
                ? new Schema()
                : new Schema(stored.columns().get(stored.columns().size() - 1));
    }

    /** The ids that the key's columns, and after them the ordering column, have in a table. */
    List<Integer> indexedIds(Schema table) {
        List<String> names = new ArrayList<>(keys);
        if (orderedBy != null) {
            names.add(orderedBy);
        }
        return names.stream()
                .map(name -> table.columns().get(Names.indexOf(table.columns(), name)))
                .map(NestedField::fieldId)
                .toList();
    }

    private static List<String> keyNames(Upsert upsert, Schema input) {
        List<String> names = upsert.keysOf(input);
        if (names.isEmpty()) {
            throw new PipelineException(
                    "upsert() names no key, and the source has none of its own. Name the columns: upsert(\"id\").");
        }
        return names;
    }

    private static int find(List<NestedField> fields, String name, String part) {
        int index = Names.indexOf(fields, name);
        if (index == Names.ABSENT) {
            throw new PipelineException("the " + part + " column '" + name + "' is not among the input's top-level"
                    + " columns, " + fields.stream().map(NestedField::name).toList());
        }
        if (!fields.get(index).type().isPrimitiveType()) {
            throw new PipelineException("the " + part + " column '" + name + "' is a struct, list or map. Make columns"
                    + " of the values in it, and name those.");
        }
        return index;
    }
}
