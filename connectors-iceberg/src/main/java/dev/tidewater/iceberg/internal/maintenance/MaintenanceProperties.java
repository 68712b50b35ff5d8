package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.commit.TableSettings;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** The table properties that steer maintenance. */
public final class MaintenanceProperties {
    public static final String ENABLED = "tidewater.maintenance.enabled";

    static final String INTERVAL_MS = "tidewater.maintenance.interval-ms";
    static final long INTERVAL_MS_DEFAULT = 60_000;
    static final String MAX_SNAPSHOTS = "tidewater.maintenance.max-snapshots";
    static final String MAX_HISTORY_BYTES = "tidewater.maintenance.max-history-bytes";

    // Every commit writes it all again, and some catalogs refuse metadata above 5 MB.
    private static final String MAX_HISTORY_BYTES_OF_NEW_TABLES = "3000000";
    private static final String PREFIX = "tidewater.maintenance.";

    private MaintenanceProperties() {}

    /** Gives a new table Iceberg's retention and a ceiling, unless the user has chosen an age or a number of snapshots. */
    public static void addRetention(Map<String, String> properties) {
        String age = Long.toString(TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT);
        if (properties.putIfAbsent(TableProperties.MAX_SNAPSHOT_AGE_MS, age) == null
                && !properties.containsKey(MAX_SNAPSHOTS)) {
            properties.putIfAbsent(MAX_HISTORY_BYTES, MAX_HISTORY_BYTES_OF_NEW_TABLES);
        }
    }

    /** Refuses a property that is misspelt or cannot be read. */
    public static void check(Map<String, String> properties) {
        properties.forEach((key, value) -> {
            switch (key) {
                case ENABLED -> {
                    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
                        throw new PipelineException(key + " is '" + value + "', which is neither true nor false");
                    }
                }
                case INTERVAL_MS, TableProperties.MAX_SNAPSHOT_AGE_MS -> number(properties, key, 0, 0);
                case MAX_SNAPSHOTS, MAX_HISTORY_BYTES, TableProperties.MIN_SNAPSHOTS_TO_KEEP ->
                    number(properties, key, 1, 1);
                default -> {
                    if (key.startsWith(PREFIX)) {
                        throw new PipelineException(key + " is not among "
                                + List.of(ENABLED, INTERVAL_MS, MAX_SNAPSHOTS, MAX_HISTORY_BYTES));
                    }
                }
            }
        });
    }

    /** What the pipeline says comes before what the table says. */
    static boolean isEnabled(TableSettings pipeline, TableMetadata table) {
        return Boolean.parseBoolean(pipeline.properties().getOrDefault(ENABLED, table.property(ENABLED, "false")));
    }

    static long intervalMillis(TableSettings pipeline, TableMetadata table) {
        return number(
                pipeline.properties(), INTERVAL_MS, 0, number(table.properties(), INTERVAL_MS, 0, INTERVAL_MS_DEFAULT));
    }

    static long number(Map<String, String> properties, String key, long least, long otherwise) {
        String value = properties.get(key);
        if (value == null) {
            return otherwise;
        }
        if (!value.matches("\\d{1,19}")
                || new BigInteger(value).bitLength() >= Long.SIZE
                || Long.parseLong(value) < least) {
            throw new PipelineException(key + " is '" + value + "', which is not a whole number of at least " + least);
        }
        return Long.parseLong(value);
    }
}
