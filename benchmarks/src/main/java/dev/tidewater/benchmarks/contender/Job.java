package dev.tidewater.benchmarks.contender;

import java.util.Locale;

/** From where to where a contender moves the rows. */
public enum Job {
    /** JSON messages into a table. */
    KAFKA_TO_ICEBERG,
    /** A folder of CSV files, each with a header, into a table. */
    CSV_TO_ICEBERG,
    /** A folder of JSON Lines files into a table. */
    JSON_TO_ICEBERG,
    /** A table into a topic, as a JSON object for each row. */
    ICEBERG_TO_KAFKA,
    /** The text of every message, unchanged, into another topic. */
    KAFKA_TO_KAFKA;

    /** Whether the rows go to a topic, and not to a table. */
    public boolean writesTopic() {
        return this == ICEBERG_TO_KAFKA || this == KAFKA_TO_KAFKA;
    }

    /** The job's name on the command line. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
