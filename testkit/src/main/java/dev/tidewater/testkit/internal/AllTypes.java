package dev.tidewater.testkit.internal;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A column of every supported type, with a row of values and a row of nulls. */
public final class AllTypes {
    private static final Types.StructType POINT = Types.StructType.of(
            required(101, "x", Types.IntegerType.get()),
            optional(102, "tags", Types.ListType.ofOptional(103, Types.StringType.get())));
    private static final LocalDateTime MICROS = LocalDateTime.parse("1969-12-31T23:59:59.999999");
    private static final LocalDateTime NANOS = LocalDateTime.parse("2024-02-29T12:00:00.000000001");
    private static final List<Sample> SAMPLES = List.of(
            new Sample(Types.BooleanType.get(), true),
            new Sample(Types.IntegerType.get(), Integer.MIN_VALUE),
            new Sample(Types.LongType.get(), Long.MAX_VALUE),
            new Sample(Types.FloatType.get(), -0.0f),
            new Sample(Types.DoubleType.get(), Double.MIN_VALUE),
            new Sample(Types.DecimalType.of(9, 2), new BigDecimal("-9999999.99")),
            new Sample(Types.DecimalType.of(38, 10), new BigDecimal("-1234567890123456789012345678.0123456789")),
            new Sample(Types.DateType.get(), LocalDate.parse("1582-10-10")),
            new Sample(Types.TimeType.get(), MICROS.toLocalTime()),
            new Sample(Types.TimestampType.withoutZone(), MICROS),
            new Sample(Types.TimestampType.withZone(), MICROS.atOffset(ZoneOffset.UTC)),
            new Sample(Types.TimestampNanoType.withoutZone(), NANOS),
            new Sample(Types.TimestampNanoType.withZone(), NANOS.atOffset(ZoneOffset.UTC)),
            new Sample(Types.StringType.get(), "naïve 🌊"),
            new Sample(Types.UUIDType.get(), UUID.fromString("f79c3e09-677c-4bbd-a479-3f349cb785e7")),
            new Sample(Types.FixedType.ofLength(3), new byte[] {0, -1, 7}),
            new Sample(Types.BinaryType.get(), ByteBuffer.wrap(new byte[] {-128, 0})),
            new Sample(Types.ListType.ofOptional(104, Types.LongType.get()), Arrays.asList(1L, null)),
            new Sample(Types.MapType.ofOptional(105, 106, Types.StringType.get(), POINT), Map.of("origin", point())));

    public static final Schema SCHEMA = new Schema(IntStream.range(0, SAMPLES.size())
            .mapToObj(i -> optional(i + 1, "c" + i, SAMPLES.get(i).type()))
            .toList());

    private AllTypes() {}

    public static Object[] values() {
        return SAMPLES.stream().map(Sample::value).toArray();
    }

    public static Object[] nulls() {
        return new Object[SAMPLES.size()];
    }

    private static GenericRecord point() {
        GenericRecord point = GenericRecord.create(POINT);
        point.set(0, 7);
        point.set(1, Arrays.asList("", null));
        return point;
    }

    private record Sample(Type type, Object value) {}
}
