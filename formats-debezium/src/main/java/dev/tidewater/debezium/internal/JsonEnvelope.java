package dev.tidewater.debezium.internal;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.spi.Decoder;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads what is around an event's rows. They stay text, since only the {@code op} says which of them matters. */
final class JsonEnvelope {
    private static final Schema MEMBERS = Schemas.parse("op string, status string, before string, after string");

    private final Decoder decoder;
    private final List<Column> members;

    JsonEnvelope(Schema source) {
        List<Types.NestedField> fields = new ArrayList<>(MEMBERS.columns());
        if (!source.columns().isEmpty()) {
            fields.add(Types.NestedField.optional(0, "source", SourceFields.asWritten(source)));
        }
        decoder = JsonEncoding.reading(new Schema(Layout.numbered(fields)));
        members = decoder.columns();
    }

    /** Returns the {@linkplain Operations operation}. */
    byte read(Unwrapper<?> payload) {
        decoder.clear();
        decoder.decode(payload.bytes, payload.from, payload.to - payload.from);
        return Operations.of(members.get(0), members.get(1));
    }

    /** The JSON of a row, as the only value of a column, or null. */
    @Nullable
    BytesColumn image(boolean before) {
        Column row = members.get(before ? 2 : 3);
        return row.isNull(0) ? null : (BytesColumn) row;
    }

    @Nullable
    Column source() {
        return members.size() > MEMBERS.columns().size() ? members.get(members.size() - 1) : null;
    }
}
