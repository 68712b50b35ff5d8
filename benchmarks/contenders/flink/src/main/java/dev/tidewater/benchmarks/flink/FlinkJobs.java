package dev.tidewater.benchmarks.flink;

import dev.tidewater.benchmarks.contender.Job;
import dev.tidewater.benchmarks.contender.Steps;
import dev.tidewater.benchmarks.contender.Workload;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.CatalogDescriptor;
import org.apache.flink.table.types.AbstractDataType;

/** Flink SQL's Kafka connector and Iceberg's, as streaming jobs. They write to Kafka at least once. */
public final class FlinkJobs {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String TABLE = "`" + Workload.CATALOG + "`." + Workload.TABLE;
    private static final Map<String, String> JSON =
            Map.of("format", "json", "json.timestamp-format.standard", "ISO-8601");
    private static final Map<String, String> AVRO = Map.of("format", "avro", "avro.timestamp_mapping.legacy", "false");
    private static final Map<String, String> PROTOBUF =
            Map.of("format", "protobuf", "protobuf.message-class-name", "dev.tidewater.benchmarks.consumer.Event");
    private static final Map<String, String> RAW = Map.of("format", "raw");

    private final Workload workload;
    private final TableEnvironment flink;

    private FlinkJobs(Workload workload) {
        this.workload = workload;
        this.flink = TableEnvironment.create(settings(workload));
    }

    /** Takes a {@link Workload}. */
    public static void main(String[] args) throws Exception {
        FlinkJobs jobs = new FlinkJobs(Workload.fromArguments(args));
        jobs.flink.executeSql(jobs.prepareInsert()).await();
        System.exit(0);
    }

    /** Declares the job's tables, and returns its statement. */
    private String prepareInsert() {
        return switch (workload.job()) {
            case KAFKA_TO_ICEBERG, UPSERT, STREAM -> {
                declareSource(openTable(), JSON);
                yield "INSERT INTO " + TABLE + " " + workload.steps().query("messages");
            }
            case JSON_TO_ICEBERG -> {
                TableDescriptor.Builder files =
                        TableDescriptor.forConnector("filesystem").option("path", workload.input());
                JSON.forEach(files::option);
                flink.createTemporaryTable("lines", files.schema(openTable()).build());
                yield "INSERT INTO " + TABLE + " SELECT * FROM lines";
            }
            case AVRO_TO_ICEBERG -> {
                // Flink derives the messages' Avro schema from the columns, so these must have their precision.
                declareSource(withTime(openTable(), DataTypes.TIMESTAMP_LTZ(3)), AVRO);
                yield "INSERT INTO " + TABLE + " SELECT * FROM messages";
            }
            case PROTOBUF_TO_ICEBERG -> {
                Schema table = openTable();
                declareSource(withTime(table, DataTypes.of("ROW<`seconds` BIGINT, nanos INT>")), PROTOBUF);
                String columns = table.getColumns().stream()
                        .map(column -> switch (column.getName()) {
                            case "ts" -> "TO_TIMESTAMP_LTZ(ts.`seconds` * 1000 + ts.nanos / 1000000, 3)";
                            // Flink reads an optional string that is absent as an empty one.
                            case "referrer" -> "NULLIF(referrer, '')";
                            default -> column.getName();
                        })
                        .collect(Collectors.joining(", "));
                yield "INSERT INTO " + TABLE + " SELECT " + columns + " FROM messages";
            }
            case ICEBERG_TO_KAFKA -> {
                declareSink(openTable(), JSON);
                flink.getConfig().set("table.exec.iceberg.infer-source-parallelism", "false");
                yield "INSERT INTO copies SELECT * FROM %s /*+ OPTIONS('split-size' = '%s') */"
                        .formatted(TABLE, Workload.SPLIT_BYTES);
            }
            case KAFKA_TO_KAFKA -> {
                Schema bytes =
                        Schema.newBuilder().column("message", DataTypes.BYTES()).build();
                declareSource(bytes, RAW);
                declareSink(bytes, RAW);
                yield "INSERT INTO copies SELECT * FROM messages";
            }
            default -> throw new IllegalArgumentException("Flink has no job " + workload.job());
        };
    }

    /** Registers the catalog, and returns the table's columns, without its key and the computed one. */
    private Schema openTable() {
        Configuration catalog = Configuration.fromMap(Workload.catalogProperties(workload.catalogDirectory()));
        if (Workload.hasRestCatalog(workload.catalogDirectory())) {
            catalog.setString("catalog-type", "rest");
        }
        catalog.setString("type", "iceberg");
        flink.createCatalog(Workload.CATALOG, CatalogDescriptor.of(Workload.CATALOG, catalog));
        Schema.Builder columns = Schema.newBuilder();
        flink.from(TABLE).getResolvedSchema().getColumns().stream()
                .filter(column -> !column.getName().equals(Steps.COLUMN))
                .forEach(column -> columns.column(column.getName(), column.getDataType()));
        return columns.build();
    }

    private static Schema withTime(Schema table, AbstractDataType<?> type) {
        Schema.Builder messages = Schema.newBuilder();
        for (Schema.UnresolvedColumn column : table.getColumns()) {
            if (column.getName().equals("ts")) {
                messages.column("ts", type);
            } else {
                messages.fromColumns(List.of(column));
            }
        }
        return messages.build();
    }

    private void declareSource(Schema schema, Map<String, String> format) {
        TableDescriptor.Builder source = topic(workload.input(), format, Workload.CONSUMER_TUNING)
                .option("scan.startup.mode", "earliest-offset")
                .option("scan.bounded.mode", workload.job() == Job.STREAM ? "unbounded" : "latest-offset");
        flink.createTemporaryTable("messages", source.schema(schema).build());
    }

    private void declareSink(Schema schema, Map<String, String> format) {
        TableDescriptor.Builder sink = topic(workload.address(), format, Workload.PRODUCER_TUNING)
                .option("sink.delivery-guarantee", "at-least-once");
        flink.createTemporaryTable("copies", sink.schema(schema).build());
    }

    private TableDescriptor.Builder topic(String name, Map<String, String> format, Map<String, String> tuning) {
        TableDescriptor.Builder topic = TableDescriptor.forConnector("kafka")
                .option("topic", name)
                .option("properties.bootstrap.servers", workload.servers());
        format.forEach(topic::option);
        tuning.forEach((key, value) -> topic.option("properties." + key, value));
        return topic;
    }

    private static Configuration settings(Workload workload) {
        return Configuration.fromMap(Map.of(
                "parallelism.default",
                Integer.toString(Workload.PARALLELISM),
                "pipeline.object-reuse",
                "true",
                "execution.checkpointing.interval",
                workload.commitInterval().toMillis() + " ms",
                "execution.checkpointing.dir",
                workload.directory().resolve("checkpoints").toUri().toString(),
                "restart-strategy.type",
                "none",
                "rest.address",
                LOOPBACK,
                "rest.bind-address",
                LOOPBACK,
                "jobmanager.bind-host",
                LOOPBACK,
                "taskmanager.host",
                LOOPBACK,
                "taskmanager.bind-host",
                LOOPBACK));
    }
}
