package dev.tidewater.kafka.internal;

import dev.tidewater.Format;
import dev.tidewater.PipelineException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** The columns of a row: those of the message's value, then the extra ones in the order that they were asked for. */
record RowLayout(Format format, List<ExtraColumn> extras) {
    Schema schema() {
        Schema payload = format.schema();
        List<Types.NestedField> fields = new ArrayList<>(payload.columns());
        AtomicInteger lastId = new AtomicInteger(payload.highestFieldId());
        for (ExtraColumn extra : extras) {
            if (isWaiting(extra.type())) {
                continue;
            }
            for (Types.NestedField taken : fields) {
                // Ignoring case, because that is how a table's columns may be matched.
                if (taken.name().equalsIgnoreCase(extra.name())) {
                    throw new PipelineException("The Kafka source cannot add the column '" + extra.name()
                            + "': the rows already have '" + taken.name() + "'. Choose another name, as in"
                            + " .withMetadata(Metadata.OFFSET, \"name\") or .withKey(\"name\").");
                }
            }
            int id = lastId.incrementAndGet();
            fields.add(Types.NestedField.optional(
                    id, extra.name(), TypeUtil.assignFreshIds(extra.type(), lastId::incrementAndGet)));
        }
        return new Schema(fields, payload.identifierFieldIds());
    }

    /** Whether this is the type of a key whose format has yet to learn a field. It has no column until then. */
    static boolean isWaiting(Type type) {
        return type.isStructType() && type.asStructType().fields().isEmpty();
    }
}
