package dev.tidewater.benchmarks.consumer;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** Turns Jackson's trees into Iceberg's generic records. For one thread. */
final class JsonRecords {
    // Copying a blank record skips the shared cache that GenericRecord.create consults for every row.
    private final Map<StructType, GenericRecord> blanks = new IdentityHashMap<>();

    Record record(StructType type, JsonNode object) {
        Record record = blanks.computeIfAbsent(type, GenericRecord::create).copy();
        List<NestedField> fields = type.fields();
        for (int i = 0; i < fields.size(); i++) {
            record.set(i, value(fields.get(i).type(), object.path(fields.get(i).name())));
        }
        return record;
    }

    private @Nullable Object value(Type type, JsonNode node) {
        if (node.isNull() || node.isMissingNode()) {
            return null;
        }
        return switch (type.typeId()) {
            case STRING -> node.textValue();
            case LONG -> node.longValue();
            case INTEGER -> node.intValue();
            case DOUBLE -> node.doubleValue();
            case BOOLEAN -> node.booleanValue();
            case TIMESTAMP -> OffsetDateTime.parse(node.textValue());
            case STRUCT -> record(type.asStructType(), node);
            case LIST -> list(type.asListType().elementType(), node);
            case MAP -> map(type.asMapType().valueType(), node);
            default -> throw new IllegalArgumentException("No conversion to " + type);
        };
    }

    private List<@Nullable Object> list(Type elementType, JsonNode array) {
        List<@Nullable Object> list = new ArrayList<>(array.size());
        array.forEach(element -> list.add(value(elementType, element)));
        return list;
    }

    private Map<String, @Nullable Object> map(Type valueType, JsonNode object) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        object.properties().forEach(entry -> map.put(entry.getKey(), value(valueType, entry.getValue())));
        return map;
    }
}
