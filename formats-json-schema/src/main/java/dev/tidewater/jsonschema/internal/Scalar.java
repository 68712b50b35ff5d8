package dev.tidewater.jsonschema.internal;

import dev.tidewater.registry.spi.ConnectType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a schema's strings, or of its numbers.
 *
 * @param type the type that holds them, or null if they may be any
 * @param unit what numbers count, if they are times
 */
record Scalar(@Nullable Type type, @Nullable ChronoUnit unit) {
    static final Scalar ANY = new Scalar(null, null);

    private static final int MAX_DIGITS = 38;
    private static final int MAX_SCALE = 18;
    private static final Scalar LONG = of(Types.LongType.get());
    private static final Scalar HUGE = of(Types.DecimalType.of(MAX_DIGITS, 0));
    // Tools that hold bounds as doubles write the largest long as this.
    private static final BigDecimal LONG_BOUND = new BigDecimal("9223372036854776000");

    /** The format {@code time} is not here: its values have an offset, which Iceberg's time has no place for. */
    static Scalar ofStrings(Node schema) {
        if (schema.text("contentEncoding", "").equalsIgnoreCase("base64")) {
            return of(Types.BinaryType.get());
        }
        return switch (schema.text("format", "")) {
            case "date-time" -> of(Types.TimestampType.withZone());
            case "date-time-local" -> of(Types.TimestampType.withoutZone());
            case "date" -> of(Types.DateType.get());
            case "time-local", "partial-time" -> of(Types.TimeType.get());
            case "uuid" -> of(Types.UUIDType.get());
            case "byte" -> of(Types.BinaryType.get());
            default -> ANY;
        };
    }

    static Scalar ofNumbers(Node schema, boolean whole) {
        String format = schema.text("format", schema.text("connect.type", ""));
        if (whole) {
            return ConnectType.of(schema.text("title", ""), Map.of())
                    .filter(time -> time.unit() != null)
                    .map(time -> new Scalar(time.type(), time.unit()))
                    .orElseGet(() -> ofIntegers(schema, format));
        }
        BigDecimal step = schema.number("multipleOf");
        if (step != null && step.stripTrailingZeros().scale() <= MAX_SCALE) {
            int scale = Math.max(0, step.stripTrailingZeros().scale());
            return of(Types.DecimalType.of(MAX_DIGITS, scale));
        }
        return switch (format) {
            case "float", "float32" -> of(Types.FloatType.get());
            case "double", "float64" -> of(Types.DoubleType.get());
            default -> ANY;
        };
    }

    static Scalar ofWhole(BigInteger constant) {
        return constant.bitLength() < Long.SIZE ? LONG : HUGE;
    }

    /** Values that are of both are of either's type, so take the one that says more. */
    Scalar and(Scalar other) {
        return type == null || (equals(LONG) && other.isWhole()) ? other : this;
    }

    Scalar or(Scalar other) {
        if (equals(other)) {
            return this;
        }
        if (type == null || other.type == null || unit != null || other.unit != null) {
            return ANY;
        }
        if (TypeUtil.isPromotionAllowed(type, other.type.asPrimitiveType())) {
            return other;
        }
        if (TypeUtil.isPromotionAllowed(other.type, type.asPrimitiveType())) {
            return this;
        }
        boolean exact = scale() >= 0 && other.scale() >= 0;
        return exact ? of(Types.DecimalType.of(MAX_DIGITS, Math.max(scale(), other.scale()))) : ANY;
    }

    private static Scalar ofIntegers(Node schema, String format) {
        boolean huge = Stream.of("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
                .map(schema::number)
                .anyMatch(bound -> bound != null && bound.abs().compareTo(LONG_BOUND) > 0);
        return switch (format) {
            case "int8", "int16", "int32" -> of(Types.IntegerType.get());
            case "uint64" -> HUGE;
            default -> huge ? HUGE : LONG;
        };
    }

    private boolean isWhole() {
        return unit != null || scale() == 0;
    }

    /** The digits after the point, or a negative number if they are not fixed. */
    private int scale() {
        if (type instanceof Types.DecimalType decimal) {
            return decimal.scale();
        }
        return type instanceof Types.IntegerType || type instanceof Types.LongType ? 0 : -1;
    }

    private static Scalar of(Type type) {
        return new Scalar(type, null);
    }
}
