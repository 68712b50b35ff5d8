package dev.tidewater.registry.spi;

import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * What a schema name of Kafka Connect or Debezium means.
 *
 * @param type the column's type
 * @param unit what a number counts, since 1970 or since midnight. If it is null, the value is text that spells the type,
 *     or for a decimal the unscaled number as big-endian bytes.
 */
public record ConnectType(Type type, @Nullable ChronoUnit unit) {
    /** A struct of {@code scale} and unscaled {@code value}. No decimal column holds every scale. */
    public static final String VARIABLE_SCALE_DECIMAL = "io.debezium.data.VariableScaleDecimal";

    private static final String CONNECT = "org.apache.kafka.connect.data.";
    private static final String DEBEZIUM = "io.debezium.";
    private static final int MAX_PRECISION = 38;

    /**
     * Returns the meaning of a schema's name, or nothing where the value's plain type is the right one.
     *
     * @param parameters the schema's parameters, where a decimal has its scale
     */
    public static Optional<ConnectType> of(String name, Map<String, String> parameters) {
        Type local = Types.TimestampType.withoutZone();
        Type instant = Types.TimestampType.withZone();
        return Optional.ofNullable(
                switch (name) {
                    case CONNECT + "Date", DEBEZIUM + "time.Date" ->
                        new ConnectType(Types.DateType.get(), ChronoUnit.DAYS);
                    case CONNECT + "Time", DEBEZIUM + "time.Time" ->
                        new ConnectType(Types.TimeType.get(), ChronoUnit.MILLIS);
                    case DEBEZIUM + "time.MicroTime" -> new ConnectType(Types.TimeType.get(), ChronoUnit.MICROS);
                    case DEBEZIUM + "time.NanoTime" -> new ConnectType(Types.TimeType.get(), ChronoUnit.NANOS);
                    case CONNECT + "Timestamp" -> new ConnectType(instant, ChronoUnit.MILLIS);
                    case DEBEZIUM + "time.Timestamp" -> new ConnectType(local, ChronoUnit.MILLIS);
                    case DEBEZIUM + "time.MicroTimestamp" -> new ConnectType(local, ChronoUnit.MICROS);
                    case DEBEZIUM + "time.NanoTimestamp" ->
                        new ConnectType(Types.TimestampNanoType.withoutZone(), ChronoUnit.NANOS);
                    case DEBEZIUM + "time.ZonedTimestamp" -> new ConnectType(instant, null);
                    case DEBEZIUM + "data.Uuid" -> new ConnectType(Types.UUIDType.get(), null);
                    case CONNECT + "Decimal" -> decimal(parameters);
                    default -> null;
                });
    }

    private static @Nullable ConnectType decimal(Map<String, String> parameters) {
        int scale = Integer.parseInt(parameters.getOrDefault("scale", "0"));
        String declared = parameters.get("connect.decimal.precision");
        // A database's wider column still mostly holds numbers that fit; one that does not is a bad record.
        int precision = declared == null ? MAX_PRECISION : Math.min(Integer.parseInt(declared), MAX_PRECISION);
        return scale < 0 || scale > MAX_PRECISION
                ? null
                : new ConnectType(Types.DecimalType.of(Math.max(Math.max(precision, scale), 1), scale), null);
    }
}
