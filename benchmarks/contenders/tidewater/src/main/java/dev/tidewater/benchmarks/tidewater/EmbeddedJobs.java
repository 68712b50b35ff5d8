package dev.tidewater.benchmarks.tidewater;

import dev.tidewater.Pipeline;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.files.FileSet;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.iceberg.IcebergTable;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.text.Csv;
import dev.tidewater.text.Json;
import dev.tidewater.text.Text;

/** Tidewater's embedded engine, on its defaults. */
public final class EmbeddedJobs {
    private EmbeddedJobs() {}

    /** Takes a {@link Workload}. */
    public static void main(String[] args) {
        EmbeddedEngine.create().run(pipeline(args));
    }

    /** The pipeline that every engine runs, for a {@link Workload}. */
    public static Pipeline pipeline(String[] args) {
        Workload workload = Workload.fromArguments(args);
        return Pipeline.named(workload.job().toString()).read(source(workload)).write(sink(workload));
    }

    private static Source source(Workload workload) {
        String input = workload.input();
        return switch (workload.job()) {
            case KAFKA_TO_ICEBERG -> Kafka.at(workload.servers()).topic(input).format(Json.of(workload.columns()));
            case CSV_TO_ICEBERG -> FileSet.at(input).format(Csv.withHeader(workload.columns()));
            case JSON_TO_ICEBERG -> FileSet.at(input).format(Json.of(workload.columns()));
            case ICEBERG_TO_KAFKA -> table(workload);
            case KAFKA_TO_KAFKA -> Kafka.at(workload.servers()).topic(input).format(Text.utf8());
        };
    }

    private static Sink sink(Workload workload) {
        String topic = workload.outputTopic();
        return switch (workload.job()) {
            case ICEBERG_TO_KAFKA -> Kafka.at(workload.servers()).topic(topic).format(Json.allColumns());
            case KAFKA_TO_KAFKA -> Kafka.at(workload.servers()).topic(topic).format(Text.utf8());
            default -> table(workload);
        };
    }

    private static IcebergTable table(Workload workload) {
        IcebergTable table = IcebergCatalog.local(workload.catalogDirectory()).table(Workload.TABLE);
        return workload.partitioning().isEmpty() ? table : table.partitionedBy(workload.partitioning());
    }
}
