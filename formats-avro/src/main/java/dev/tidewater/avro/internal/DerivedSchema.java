package dev.tidewater.avro.internal;

import dev.tidewater.PipelineException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The Avro schema for rows that come with none. */
final class DerivedSchema {
    private static final String NAMESPACE = "tidewater";

    private final Set<String> names = new HashSet<>();

    private DerivedSchema() {}

    static String of(org.apache.iceberg.Schema rows) {
        return new DerivedSchema().record(rows.columns(), "Row").toString();
    }

    private Schema record(List<Types.NestedField> columns, String name) {
        String recordName = unused(name);
        List<Schema.Field> fields = new ArrayList<>();
        for (Types.NestedField column : columns) {
            if (!column.name().matches("[A-Za-z_][A-Za-z0-9_]*")) {
                throw new PipelineException(
                        "Column '" + column.name() + "' cannot be written as Avro, whose names have "
                                + "only ASCII letters, digits and _, and start with no digit. Rename it.");
            }
            Object absent = column.isOptional() ? JsonProperties.NULL_VALUE : null;
            fields.add(new Schema.Field(column.name(), field(column, name), null, absent));
        }
        return Schema.createRecord(recordName, null, NAMESPACE, false, fields);
    }

    // Types are named by their paths, so that adding a column renames none, which a registry would refuse.
    private Schema field(Types.NestedField field, String parent) {
        Schema schema = value(field.type(), parent + "_" + field.name());
        return field.isOptional() ? Schema.createUnion(Schema.create(Schema.Type.NULL), schema) : schema;
    }

    private Schema value(Type type, String name) {
        return switch (type.typeId()) {
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case INTEGER -> Schema.create(Schema.Type.INT);
            case LONG -> Schema.create(Schema.Type.LONG);
            case FLOAT -> Schema.create(Schema.Type.FLOAT);
            case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case STRING -> Schema.create(Schema.Type.STRING);
            case BINARY -> Schema.create(Schema.Type.BYTES);
            case FIXED -> Schema.createFixed(unused(name), null, NAMESPACE, ((Types.FixedType) type).length());
            case UUID -> logical(Schema.Type.STRING, "uuid");
            case DATE -> logical(Schema.Type.INT, "date");
            case TIME -> logical(Schema.Type.LONG, "time-micros");
            case TIMESTAMP -> timestamp(((Types.TimestampType) type).shouldAdjustToUTC(), "micros");
            case TIMESTAMP_NANO -> timestamp(((Types.TimestampNanoType) type).shouldAdjustToUTC(), "nanos");
            case DECIMAL ->
                LogicalTypes.decimal(((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale())
                        .addToSchema(Schema.create(Schema.Type.BYTES));
            case STRUCT -> record(type.asStructType().fields(), name);
            case LIST -> Schema.createArray(field(type.asListType().fields().get(0), name));
            case MAP ->
                type.asMapType().keyType().typeId() == Type.TypeID.STRING
                        ? Schema.createMap(field(type.asMapType().fields().get(1), name))
                        : Schema.createArray(record(type.asMapType().fields(), name));
            default -> throw new PipelineException("Columns of type " + type + " cannot be written as Avro");
        };
    }

    private static Schema timestamp(boolean instant, String unit) {
        return logical(Schema.Type.LONG, (instant ? "" : "local-") + "timestamp-" + unit);
    }

    private static Schema logical(Schema.Type base, String name) {
        Schema schema = Schema.create(base);
        schema.addProp("logicalType", name);
        return schema;
    }

    private String unused(String name) {
        return names.add(name) ? name : unused(name + "_");
    }
}
