package dev.tidewater.parquet.internal;

import dev.tidewater.column.Column;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;

/** The Parquet type and annotations of each of Iceberg's primitive types. */
final class PhysicalTypes {
    private static final int MAX_INT_DECIMAL_DIGITS = 9;
    private static final int UUID_BYTES = 16;

    private PhysicalTypes() {}

    /** Sets the element's type, or returns false if there is none to set. */
    static boolean describe(org.apache.iceberg.types.Type type, SchemaElement element) {
        switch (type.typeId()) {
            case BOOLEAN -> element.setType(Type.BOOLEAN);
            case INTEGER -> element.setType(Type.INT32);
            case LONG -> element.setType(Type.INT64);
            case FLOAT -> element.setType(Type.FLOAT);
            case DOUBLE -> element.setType(Type.DOUBLE);
            case BINARY -> element.setType(Type.BYTE_ARRAY);
            case STRING ->
                element.setType(Type.BYTE_ARRAY)
                        .setConverted_type(ConvertedType.UTF8)
                        .setLogicalType(LogicalType.STRING(new StringType()));
            case DATE ->
                element.setType(Type.INT32)
                        .setConverted_type(ConvertedType.DATE)
                        .setLogicalType(LogicalType.DATE(new DateType()));
            case TIME ->
                element.setType(Type.INT64)
                        .setConverted_type(ConvertedType.TIME_MICROS)
                        .setLogicalType(LogicalType.TIME(new TimeType(false, TimeUnit.MICROS(new MicroSeconds()))));
            case TIMESTAMP ->
                timestamp(
                                element,
                                ((Types.TimestampType) type).shouldAdjustToUTC(),
                                TimeUnit.MICROS(new MicroSeconds()))
                        .setConverted_type(ConvertedType.TIMESTAMP_MICROS);
            case TIMESTAMP_NANO ->
                timestamp(
                        element,
                        ((Types.TimestampNanoType) type).shouldAdjustToUTC(),
                        TimeUnit.NANOS(new NanoSeconds()));
            case UUID -> fixed(element, UUID_BYTES).setLogicalType(LogicalType.UUID(new UUIDType()));
            case FIXED -> {
                int length = ((Types.FixedType) type).length();
                fixed(element, length);
                return length > 0;
            }
            case DECIMAL -> decimal(element, (Types.DecimalType) type);
            default -> {
                return false;
            }
        }
        return true;
    }

    private static SchemaElement timestamp(SchemaElement element, boolean inUtc, TimeUnit unit) {
        return element.setType(Type.INT64).setLogicalType(LogicalType.TIMESTAMP(new TimestampType(inUtc, unit)));
    }

    private static SchemaElement fixed(SchemaElement element, int length) {
        return element.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(length);
    }

    private static void decimal(SchemaElement element, Types.DecimalType type) {
        if (type.precision() <= Column.MAX_LONG_DECIMAL_DIGITS) {
            element.setType(type.precision() <= MAX_INT_DECIMAL_DIGITS ? Type.INT32 : Type.INT64);
        } else {
            fixed(element, TypeUtil.decimalRequiredBytes(type.precision()));
        }
        element.setPrecision(type.precision())
                .setScale(type.scale())
                .setConverted_type(ConvertedType.DECIMAL)
                .setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())));
    }
}
