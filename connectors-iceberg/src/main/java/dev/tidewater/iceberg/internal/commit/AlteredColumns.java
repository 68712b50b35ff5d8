package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.PipelineException;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** The changes to a table's schema after which files that were planned before them must not be committed. */
final class AlteredColumns {
    private AlteredColumns() {}

    /** Files name a column by its id, so one that was dropped and added again would read as null in every new row. */
    static void requireStillFit(TableSettings settings, Schema input, Schema planned, Schema current) {
        if (planned.schemaId() == current.schemaId()) {
            return;
        }
        TypeUtil.indexByName(planned.asStruct()).forEach((name, id) -> {
            if (current.findField(id) == null && has(current, name) && has(input, name)) {
                throw new PipelineException("Column '" + name + "' of table " + settings + " was dropped and added"
                        + " again, and the pipeline has been writing the old one. Start it again to fill the new one.");
            }
        });
        Map<Integer, Integer> parents = TypeUtil.indexParents(current.asStruct());
        for (Types.NestedField field : TypeUtil.indexById(current.asStruct()).values()) {
            Types.NestedField before = planned.findField(field.fieldId());
            Integer parent = parents.get(field.fieldId());
            boolean mayBeNull = before == null
                    ? field.initialDefault() == null && (parent == null || planned.findField(parent) != null)
                    : before.isOptional();
            if (field.isRequired() && mayBeNull) {
                throw new PipelineException("Column '" + current.findColumnName(field.fieldId()) + "' of table "
                        + settings + " has become required, and the rows since the last commit may lack it. Start the"
                        + " pipeline again to check them.");
            }
        }
    }

    // Iceberg's own look-up refuses a schema with two names that differ only in case.
    private static boolean has(Schema schema, String name) {
        return TypeUtil.indexByName(schema.asStruct()).keySet().stream().anyMatch(name::equalsIgnoreCase);
    }
}
