package dev.tidewater.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.StructLike;

/** What protobuf-java reads, and what the columns hold, in one form that can be compared. */
final class Oracle {
    private Oracle() {}

    static List<Object> expected(Message message) {
        List<Object> row = new ArrayList<>();
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            if (field.isMapField()) {
                Map<Object, Object> map = new HashMap<>();
                for (Object element : (List<?>) message.getField(field)) {
                    List<Object> entry = field.getMessageType().getFields().stream()
                            .map(part -> expected(part, ((Message) element).getField(part)))
                            .toList();
                    map.put(entry.get(0), entry.get(1));
                }
                row.add(map);
            } else if (field.isRepeated()) {
                row.add(((List<?>) message.getField(field))
                        .stream().map(element -> expected(field, element)).toList());
            } else {
                boolean absent = field.hasPresence() && !message.hasField(field) && !field.hasDefaultValue();
                row.add(absent ? null : expected(field, message.getField(field)));
            }
        }
        return row.isEmpty() ? List.of(true) : row;
    }

    /** A type within itself, which the columns hold as bytes, is opened with protobuf-java. */
    static List<Object> actual(Descriptor type, List<Object> row) {
        if (type.getFields().isEmpty()) {
            return row;
        }
        return IntStream.range(0, row.size())
                .mapToObj(i -> actual(type.getFields().get(i), row.get(i)))
                .toList();
    }

    private static Object expected(FieldDescriptor field, Object value) {
        return switch (field.getType()) {
            case UINT32, FIXED32 -> Integer.toUnsignedLong((Integer) value);
            case UINT64, FIXED64 -> new BigDecimal(Long.toUnsignedString((Long) value));
            case BYTES -> ((ByteString) value).asReadOnlyByteBuffer();
            case ENUM -> {
                int number = ((EnumValueDescriptor) value).getNumber();
                EnumValueDescriptor known = field.getEnumType().findValueByNumber(number);
                yield known == null ? Integer.toString(number) : known.getName();
            }
            case MESSAGE -> expected((Message) value);
            default -> value;
        };
    }

    private static Object actual(FieldDescriptor field, Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(element -> actual(field, element)).toList();
        }
        if (value instanceof Map<?, ?> entries) {
            Map<Object, Object> map = new HashMap<>();
            entries.forEach(
                    (key, each) -> map.put(key, actual(field.getMessageType().findFieldByNumber(2), each)));
            return map;
        }
        if (value instanceof StructLike struct) {
            return actual(
                    field.getMessageType(),
                    IntStream.range(0, struct.size())
                            .mapToObj(i -> struct.get(i, Object.class))
                            .toList());
        }
        if (value instanceof ByteBuffer bytes && field.getType() == FieldDescriptor.Type.MESSAGE) {
            try {
                return expected(DynamicMessage.parseFrom(field.getMessageType(), ByteString.copyFrom(bytes)));
            } catch (InvalidProtocolBufferException e) {
                throw new AssertionError(e);
            }
        }
        return value;
    }
}
