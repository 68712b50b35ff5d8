package dev.tidewater.singlestore.internal.sql;

import dev.tidewater.PipelineException;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * Iceberg's types as SingleStore's, and back. Where several of Iceberg's share one, the column's comment says which it
 * was.
 */
public final class SqlTypes {
    private static final String NOTE = "tidewater:";
    private static final int LONGEST_COMMENT = 1024;
    private static final int GREATEST_SCALE = 30;
    private static final int GREATEST_ICEBERG_PRECISION = 38;
    private static final int LONGEST_BINARY = 255;
    private static final int DIGITS_OF_A_DOUBLE = 15;
    // Under the server's usual collation, the keys 'a' and 'A' would be one.
    private static final String UNICODE = " CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";
    // Some versions default to utf8, which lacks emoji.
    private static final String JSON = "JSON COLLATE utf8mb4_bin";

    private SqlTypes() {}

    /** The definition of a new column. */
    public static String define(Types.NestedField field, boolean nullable) {
        Type type = field.type();
        boolean ambiguous = type.isNestedType()
                || type.equals(Types.TimestampType.withZone())
                || type.typeId() == Type.TypeID.UUID
                || (type instanceof Types.FixedType fixed && fixed.length() > LONGEST_BINARY);
        String definition = Sql.name(field.name()) + " " + sqlType(field) + (nullable ? "" : " NOT NULL");
        String comment = NOTE + Schemas.describe(type);
        return ambiguous && comment.length() <= LONGEST_COMMENT
                ? definition + " COMMENT " + Sql.text(comment)
                : definition;
    }

    /** The schema in which these columns are read. */
    public static Schema schemaOf(List<StoredColumn> columns) {
        List<Types.NestedField> fields = new ArrayList<>();
        int[] lastId = {columns.size()};
        for (StoredColumn column : columns) {
            int id = fields.size() + 1;
            Type type = TypeUtil.assignFreshIds(typeOf(column), () -> ++lastId[0]);
            fields.add(
                    column.nullable()
                            ? Types.NestedField.optional(id, column.name(), type)
                            : Types.NestedField.required(id, column.name(), type));
        }
        return new Schema(fields);
    }

    private static String sqlType(Types.NestedField field) {
        Type type = field.type();
        return switch (type.typeId()) {
            case BOOLEAN -> "BOOL";
            case INTEGER -> "INT";
            case LONG -> "BIGINT";
            case FLOAT -> "FLOAT";
            case DOUBLE -> "DOUBLE";
            case DECIMAL -> {
                Types.DecimalType decimal = (Types.DecimalType) type;
                if (decimal.scale() > GREATEST_SCALE) {
                    throw refusal(field, "SingleStore keeps at most " + GREATEST_SCALE + " digits after the point");
                }
                yield "DECIMAL(" + decimal.precision() + "," + decimal.scale() + ")";
            }
            case DATE -> "DATE";
            case TIME -> "TIME(6)";
            case TIMESTAMP -> "DATETIME(6)";
            case TIMESTAMP_NANO -> throw refusal(field, "SingleStore keeps microseconds at most");
            case STRING -> "LONGTEXT" + UNICODE;
            case UUID -> "CHAR(36)" + UNICODE;
            case BINARY -> "LONGBLOB";
            case FIXED -> {
                int length = ((Types.FixedType) type).length();
                yield length > LONGEST_BINARY ? "LONGBLOB" : "BINARY(" + length + ")";
            }
            case STRUCT, LIST, MAP -> holdsLongDecimals(type) ? "LONGTEXT" + UNICODE : JSON;
            default -> throw refusal(field, "SingleStore has no such type");
        };
    }

    // The server may keep a number in JSON as a double.
    private static boolean holdsLongDecimals(Type type) {
        return type.isNestedType()
                ? type.asNestedType().fields().stream().anyMatch(field -> holdsLongDecimals(field.type()))
                : type instanceof Types.DecimalType decimal && decimal.precision() > DIGITS_OF_A_DOUBLE;
    }

    private static Type typeOf(StoredColumn column) {
        if (column.comment().startsWith(NOTE)) {
            return Schemas.parseType(column.comment().substring(NOTE.length()));
        }
        return switch (column.kind()) {
            case INTEGER -> integerType(column);
            case FLOAT -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            case DECIMAL -> Types.DecimalType.of(Math.min(column.size(), GREATEST_ICEBERG_PRECISION), column.scale());
            case DATE -> Types.DateType.get();
            case TIME -> Types.TimeType.get();
            case DATETIME -> Types.TimestampType.withoutZone();
            case TEXT, JSON, ENUM -> Types.StringType.get();
            case BYTES ->
                column.base().equals("binary") ? Types.FixedType.ofLength(column.size()) : Types.BinaryType.get();
            case OTHER ->
                switch (column.base()) {
                    case "year" -> Types.IntegerType.get();
                    case "set" -> Types.StringType.get();
                    case "bit" -> Types.BinaryType.get();
                    default ->
                        throw new PipelineException("column '" + column.name() + "' is " + column.declared()
                                + ", which Iceberg has no type for. Read a query that casts it or leaves it out.");
                };
        };
    }

    private static Type integerType(StoredColumn column) {
        if (column.bits() == Byte.SIZE && column.size() == 1) {
            return Types.BooleanType.get();
        }
        int signedBits = column.bits() + (column.isUnsigned() ? 1 : 0);
        if (signedBits > Long.SIZE) {
            return Types.DecimalType.of(20, 0);
        }
        return signedBits > Integer.SIZE ? Types.LongType.get() : Types.IntegerType.get();
    }

    private static PipelineException refusal(Types.NestedField field, String reason) {
        return new PipelineException("column '" + field.name() + "' is " + Schemas.describe(field.type()) + ", and "
                + reason + ". Cast it or drop it.");
    }
}
