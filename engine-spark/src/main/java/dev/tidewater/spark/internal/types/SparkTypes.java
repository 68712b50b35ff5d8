package dev.tidewater.spark.internal.types;

import dev.tidewater.PipelineException;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Converts schemas. A type that Spark lacks becomes text or bytes, and the field's metadata remembers what it was.
 * Spark keeps that for as long as the column is only selected, filtered, joined or renamed.
 */
public final class SparkTypes {
    private static final String ORIGINAL_TYPE = "tidewater.type";
    private static final Map<DataType, Type> PRIMITIVES = Map.ofEntries(
            Map.entry(DataTypes.BooleanType, Types.BooleanType.get()),
            Map.entry(DataTypes.ByteType, Types.IntegerType.get()),
            Map.entry(DataTypes.ShortType, Types.IntegerType.get()),
            Map.entry(DataTypes.IntegerType, Types.IntegerType.get()),
            Map.entry(DataTypes.LongType, Types.LongType.get()),
            Map.entry(DataTypes.FloatType, Types.FloatType.get()),
            Map.entry(DataTypes.DoubleType, Types.DoubleType.get()),
            Map.entry(DataTypes.DateType, Types.DateType.get()),
            Map.entry(DataTypes.TimestampType, Types.TimestampType.withZone()),
            Map.entry(DataTypes.TimestampNTZType, Types.TimestampType.withoutZone()),
            Map.entry(DataTypes.StringType, Types.StringType.get()),
            Map.entry(DataTypes.BinaryType, Types.BinaryType.get()));

    private SparkTypes() {}

    public static StructType toSpark(Schema schema) {
        return struct(schema.asStruct());
    }

    /** Every field is optional, as in a table that Spark creates from a query. */
    public static Schema toIceberg(StructType schema) {
        Type numbered = TypeUtil.assignFreshIds(struct(schema, ""), new AtomicInteger()::incrementAndGet);
        try {
            return new Schema(numbered.asStructType().fields());
        } catch (ValidationException e) {
            throw new PipelineException("Iceberg cannot hold the Dataset's columns: " + e.getMessage(), e);
        }
    }

    private static StructType struct(Types.StructType struct) {
        StructType converted = new StructType();
        for (Types.NestedField field : struct.fields()) {
            MetadataBuilder metadata = new MetadataBuilder();
            if (sparkLacks(field.type())) {
                metadata.putString(ORIGINAL_TYPE, Schemas.describe(field.type()));
            }
            converted = converted.add(field.name(), toSpark(field.type()), field.isOptional(), metadata.build());
        }
        return converted;
    }

    private static DataType toSpark(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> DataTypes.BooleanType;
            case INTEGER -> DataTypes.IntegerType;
            case LONG -> DataTypes.LongType;
            case FLOAT -> DataTypes.FloatType;
            case DOUBLE -> DataTypes.DoubleType;
            case DATE -> DataTypes.DateType;
            case TIMESTAMP ->
                ((Types.TimestampType) type).shouldAdjustToUTC() ? DataTypes.TimestampType : DataTypes.TimestampNTZType;
            case STRING, UUID, TIME, TIMESTAMP_NANO -> DataTypes.StringType;
            case BINARY, FIXED -> DataTypes.BinaryType;
            case DECIMAL -> new DecimalType(((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
            case STRUCT -> struct(type.asStructType());
            case LIST ->
                new ArrayType(
                        toSpark(type.asListType().elementType()),
                        type.asListType().isElementOptional());
            case MAP ->
                new MapType(
                        toSpark(type.asMapType().keyType()),
                        toSpark(type.asMapType().valueType()),
                        type.asMapType().isValueOptional());
            default -> throw new PipelineException("Spark has no form for the type " + type);
        };
    }

    // A struct's own fields remember for themselves.
    private static boolean sparkLacks(Type type) {
        return switch (type.typeId()) {
            case UUID, TIME, TIMESTAMP_NANO, FIXED -> true;
            case LIST, MAP -> type.asNestedType().fields().stream().anyMatch(child -> sparkLacks(child.type()));
            default -> false;
        };
    }

    private static Types.StructType struct(StructType struct, String prefix) {
        List<Types.NestedField> fields = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (StructField field : struct.fields()) {
            String path = prefix + field.name();
            if (!names.add(field.name())) {
                throw new PipelineException("The Dataset has two columns named '" + path + "'. Rename or drop one.");
            }
            fields.add(Types.NestedField.optional(fields.size(), field.name(), toIceberg(field, path)));
        }
        return Types.StructType.of(fields);
    }

    private static Type toIceberg(StructField field, String path) {
        if (field.metadata().contains(ORIGINAL_TYPE)) {
            Type original = Schemas.parseType(field.metadata().getString(ORIGINAL_TYPE));
            if (DataType.equalsIgnoreNullability(toSpark(original), field.dataType())) {
                return original;
            }
        }
        return toIceberg(field.dataType(), path);
    }

    private static Type toIceberg(DataType type, String path) {
        if (type instanceof DecimalType decimal && decimal.scale() >= 0) {
            return Types.DecimalType.of(decimal.precision(), decimal.scale());
        }
        if (type instanceof StructType struct) {
            return struct(struct, path + ".");
        }
        if (type instanceof ArrayType array) {
            return Types.ListType.ofOptional(0, toIceberg(array.elementType(), path + ".element"));
        }
        if (type instanceof MapType map) {
            return Types.MapType.ofOptional(
                    0, 1, toIceberg(map.keyType(), path + ".key"), toIceberg(map.valueType(), path + ".value"));
        }
        Type primitive = PRIMITIVES.get(type);
        if (primitive == null) {
            throw new PipelineException("The Dataset's column '" + path + "' is of type " + type.simpleString()
                    + ", which Iceberg does not have. Cast it in Spark.");
        }
        return primitive;
    }
}
