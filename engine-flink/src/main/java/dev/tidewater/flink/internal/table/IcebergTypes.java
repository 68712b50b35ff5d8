package dev.tidewater.flink.internal.table;

import dev.tidewater.PipelineException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MultisetType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** The Iceberg type that holds every value of a Flink type. */
final class IcebergTypes {
    private static final int MICROSECOND_DIGITS = 6;

    private int lastId;

    private IcebergTypes() {}

    static Schema schemaOf(RowType row) {
        return new Schema(new IcebergTypes().struct(row, "").fields());
    }

    /** A multiset is a map from its elements to their counts. */
    static List<LogicalType> children(LogicalType type) {
        return type instanceof MultisetType multiset
                ? List.of(multiset.getElementType(), new IntType(false))
                : type.getChildren();
    }

    private Type of(LogicalType type, String path) {
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> Types.BooleanType.get();
            case TINYINT, SMALLINT, INTEGER -> Types.IntegerType.get();
            case BIGINT -> Types.LongType.get();
            case FLOAT -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            case DECIMAL ->
                Types.DecimalType.of(LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type));
            case CHAR, VARCHAR -> Types.StringType.get();
            case BINARY -> Types.FixedType.ofLength(LogicalTypeChecks.getLength(type));
            case VARBINARY -> Types.BinaryType.get();
            case DATE -> Types.DateType.get();
            case TIME_WITHOUT_TIME_ZONE -> Types.TimeType.get();
            case TIMESTAMP_WITHOUT_TIME_ZONE ->
                hasNanos(type) ? Types.TimestampNanoType.withoutZone() : Types.TimestampType.withoutZone();
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                hasNanos(type) ? Types.TimestampNanoType.withZone() : Types.TimestampType.withZone();
            case ARRAY -> list(children(type).get(0), path);
            case MAP, MULTISET -> map(children(type).get(0), children(type).get(1), path);
            case ROW, STRUCTURED_TYPE -> struct(type, path + ".");
            default ->
                throw new PipelineException("column '" + path + "' is of Flink's type " + type.asSummaryString()
                        + ", which has no Iceberg type that Tidewater writes. Cast it in the query.");
        };
    }

    private Types.StructType struct(LogicalType row, String prefix) {
        List<String> names = LogicalTypeChecks.getFieldNames(row);
        List<NestedField> fields = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            LogicalType type = row.getChildren().get(i);
            String name = names.get(i);
            int id = ++lastId;
            Type converted = of(type, prefix + name);
            fields.add(
                    type.isNullable()
                            ? NestedField.optional(id, name, converted)
                            : NestedField.required(id, name, converted));
        }
        return Types.StructType.of(fields);
    }

    private Type list(LogicalType element, String path) {
        int id = ++lastId;
        Type converted = of(element, path + ".element");
        return element.isNullable()
                ? Types.ListType.ofOptional(id, converted)
                : Types.ListType.ofRequired(id, converted);
    }

    private Type map(LogicalType key, LogicalType value, String path) {
        int keyId = ++lastId;
        int valueId = ++lastId;
        Type keys = of(key, path + ".key");
        Type values = of(value, path + ".value");
        return value.isNullable()
                ? Types.MapType.ofOptional(keyId, valueId, keys, values)
                : Types.MapType.ofRequired(keyId, valueId, keys, values);
    }

    private static boolean hasNanos(LogicalType timestamp) {
        return LogicalTypeChecks.getPrecision(timestamp) > MICROSECOND_DIGITS;
    }
}
