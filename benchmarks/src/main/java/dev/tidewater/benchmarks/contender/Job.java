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
    /** A folder of Parquet files into a table. */
    PARQUET_TO_ICEBERG,
    /** A table in SingleStore into one of Iceberg's, in a range of {@link Workload#SPLIT_COLUMN} for each core. */
    SINGLESTORE_TO_ICEBERG,
    /** JSON messages into a folder of Parquet files. */
    KAFKA_TO_FILES,
    /** A table into a topic, as a JSON object for each row. */
    ICEBERG_TO_KAFKA,
    /** The text of every message, unchanged, into another topic. */
    KAFKA_TO_KAFKA,
    /** A table into one in SingleStore, which exists and is empty. */
    ICEBERG_TO_SINGLESTORE,
    /** A folder of files that {@code LOAD DATA} takes as they are, into such a table. */
    FILES_TO_SINGLESTORE,
    /** Messages of {@link EventSchemas#avro()} into a table. */
    AVRO_TO_ICEBERG,
    /** The same with a registry's framing. The registry's URL is the workload's address. */
    REGISTRY_TO_ICEBERG,
    /** Messages of {@link EventSchemas#protobuf()} into a table. */
    PROTOBUF_TO_ICEBERG,
    /** JSON messages into a table, with no schema given. */
    INFERRED_JSON,
    /** JSON messages into a table, and the bad ones among them into {@link Workload#DEAD_LETTERS}. */
    DEAD_LETTERS,
    /** JSON messages into a table for each value of {@link Workload#ROUTE}. */
    ROUTES,
    /** JSON messages into a table that keeps the last row of each {@link Workload#KEY}. */
    UPSERT,
    /** The same changes as Debezium's events, in JSON without schemas. */
    DEBEZIUM,
    /** JSON messages into a table as they come, until the process is ended. */
    STREAM;

    /** Whether the table keeps one row for each key. */
    public boolean upserts() {
        return this == UPSERT || this == DEBEZIUM;
    }

    /** The job's name in results. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
