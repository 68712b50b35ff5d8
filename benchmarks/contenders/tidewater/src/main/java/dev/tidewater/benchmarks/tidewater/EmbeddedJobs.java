package dev.tidewater.benchmarks.tidewater;

import dev.tidewater.Flow;
import dev.tidewater.Format;
import dev.tidewater.Pipeline;
import dev.tidewater.Routes;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.avro.Avro;
import dev.tidewater.benchmarks.contender.EventSchemas;
import dev.tidewater.benchmarks.contender.Job;
import dev.tidewater.benchmarks.contender.Steps;
import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.debezium.Debezium;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.files.FileSet;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.iceberg.IcebergTable;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.parquet.Parquet;
import dev.tidewater.protobuf.Protobuf;
import dev.tidewater.registry.SchemaRegistry;
import dev.tidewater.singlestore.Compression;
import dev.tidewater.singlestore.SingleStore;
import dev.tidewater.text.Csv;
import dev.tidewater.text.Json;
import dev.tidewater.text.Text;
import java.nio.file.Path;

/** Tidewater's embedded engine, on its defaults. */
public final class EmbeddedJobs {
    private EmbeddedJobs() {}

    /** Takes a {@link Workload}. */
    public static void main(String[] args) {
        if (Workload.fromArguments(args).job() == Job.STREAM) {
            EmbeddedEngine.create().start(pipeline(args)).await();
        } else {
            EmbeddedEngine.create().run(pipeline(args));
        }
    }

    /** The pipeline that every engine runs, for a {@link Workload}. */
    public static Pipeline pipeline(String[] args) {
        Workload workload = Workload.fromArguments(args);
        Pipeline pipeline = transformed(
                        Pipeline.named(workload.job().toString()).read(source(workload)), workload)
                .write(sink(workload));
        return switch (workload.job()) {
            case DEAD_LETTERS -> pipeline.deadLetters(lake(workload).table(Workload.DEAD_LETTERS));
            case UPSERT, DEBEZIUM, STREAM -> pipeline.commitEvery(workload.commitInterval());
            default -> pipeline;
        };
    }

    private static Flow transformed(Flow rows, Workload workload) {
        Steps steps = workload.steps();
        if (steps == Steps.LAMBDA) {
            return rows.map(
                    workload.columns() + ", " + Steps.COLUMN + " long",
                    row -> row.with(Steps.COLUMN, Steps.compute(row.asLong(Workload.KEY))));
        }
        Flow kept = steps.filters() ? rows.filter(Steps.CONDITION) : rows;
        return steps.computes() ? kept.withColumn(Steps.COLUMN, Steps.EXPRESSION) : kept;
    }

    private static Source source(Workload workload) {
        String input = workload.input();
        return switch (workload.job()) {
            case CSV_TO_ICEBERG -> FileSet.at(input).format(Csv.withHeader(workload.columns()));
            case JSON_TO_ICEBERG -> FileSet.at(input).format(Json.of(workload.columns()));
            case PARQUET_TO_ICEBERG -> FileSet.at(input).format(Parquet.files());
            case SINGLESTORE_TO_ICEBERG ->
                SingleStore.at(workload.address())
                        .table(Workload.TABLE)
                        .splitBy(Workload.SPLIT_COLUMN, Workload.PARALLELISM);
            case ICEBERG_TO_KAFKA, ICEBERG_TO_SINGLESTORE -> table(workload);
            default -> Kafka.at(workload.servers()).topic(input).format(format(workload));
        };
    }

    private static Format format(Workload workload) {
        return switch (workload.job()) {
            case KAFKA_TO_KAFKA -> Text.utf8();
            case AVRO_TO_ICEBERG -> Avro.of(EventSchemas.avro());
            case PROTOBUF_TO_ICEBERG -> Protobuf.of(EventSchemas.protobuf(), "Event");
            case REGISTRY_TO_ICEBERG -> Avro.from(SchemaRegistry.at(workload.address()));
            case DEBEZIUM -> Debezium.json().columns(workload.columns());
            case INFERRED_JSON -> Json.inferred();
            default -> Json.of(workload.columns());
        };
    }

    private static Sink sink(Workload workload) {
        String output = workload.address();
        return switch (workload.job()) {
            case ICEBERG_TO_KAFKA -> Kafka.at(workload.servers()).topic(output).format(Json.allColumns());
            case KAFKA_TO_KAFKA -> Kafka.at(workload.servers()).topic(output).format(Text.utf8());
            case KAFKA_TO_FILES -> FileSet.at(output).format(Parquet.files());
            // The stand-in cannot decompress, so this JVM would do it.
            case ICEBERG_TO_SINGLESTORE ->
                SingleStore.at(output).compression(Compression.NONE).table(Workload.TABLE);
            case ROUTES -> Routes.byExpression(lake(workload), Workload.ROUTE, Workload.ROUTE_PREFIX + "{value}");
            case UPSERT, DEBEZIUM ->
                TimedCommits.of(
                        table(workload).upsert(Workload.KEY),
                        workload.directory().resolve(Workload.COMMIT_TIMES));
            default -> table(workload);
        };
    }

    private static IcebergCatalog lake(Workload workload) {
        Path directory = workload.catalogDirectory();
        return Workload.hasRestCatalog(directory)
                ? IcebergCatalog.of(Workload.CATALOG, Workload.catalogProperties(directory))
                : IcebergCatalog.local(directory);
    }

    private static IcebergTable table(Workload workload) {
        IcebergTable table = lake(workload).table(Workload.TABLE);
        return workload.partitioning().isEmpty() ? table : table.partitionedBy(workload.partitioning());
    }
}
