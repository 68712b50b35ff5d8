package dev.tidewater.protobuf.internal;

import java.util.StringJoiner;

/** What a message within another becomes: a struct, or for a well-known type the one value that it stands for. */
enum Shape {
    STRUCT,
    /** The value of its only field. */
    WRAPPER,
    TIMESTAMP,
    DURATION,
    DATE,
    TIME,
    DECIMAL,
    JSON;

    private static final String GOOGLE = "google.protobuf.";

    /** A type that has a well-known name but other fields is a struct like any other. */
    static Shape of(Message type) {
        return switch (type.name.startsWith(GOOGLE) ? type.name.substring(GOOGLE.length() - 1) : type.name) {
            case ".DoubleValue",
                    ".FloatValue",
                    ".Int64Value",
                    ".UInt64Value",
                    ".Int32Value",
                    ".UInt32Value",
                    ".BoolValue",
                    ".StringValue",
                    ".BytesValue",
                    ".FieldMask" ->
                type.fields.size() == 1 && !type.fields.get(0).kind.isMessage() ? WRAPPER : STRUCT;
            case ".Timestamp" -> TIMESTAMP.ifItHas(type, "1 int64, 2 int32");
            case ".Duration" -> DURATION.ifItHas(type, "1 int64, 2 int32");
            case ".Struct", ".ListValue" -> JSON.ifItHas(type, "1 repeated message");
            case ".Value" -> JSON.ifItHas(type, "1 enum, 2 double, 3 string, 4 bool, 5 message, 6 message");
            case "google.type.Date" -> DATE.ifItHas(type, "1 int32, 2 int32, 3 int32");
            case "google.type.TimeOfDay" -> TIME.ifItHas(type, "1 int32, 2 int32, 3 int32, 4 int32");
            case "confluent.type.Decimal" -> DECIMAL.ifItHas(type, "1 bytes, 2 uint32, 3 int32");
            default -> STRUCT;
        };
    }

    private Shape ifItHas(Message type, String fields) {
        StringJoiner found = new StringJoiner(", ");
        for (Field field : type.fields) {
            found.add(field.number + (field.label.repeats() ? " repeated " : " ") + field.kind.keyword());
        }
        return found.toString().equals(fields) ? this : STRUCT;
    }
}
