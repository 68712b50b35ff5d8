package dev.tidewater.benchmarks.flink;

import dev.tidewater.benchmarks.contender.Workload;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.CatalogDescriptor;

/** Flink SQL's Kafka connector and JSON format into Iceberg's Flink sink, as a bounded streaming job. */
public final class FlinkIngest {
    private static final String LOOPBACK = "127.0.0.1";

    private FlinkIngest() {}

    /** Takes a {@link Workload}. */
    public static void main(String[] args) throws Exception {
        Workload workload = Workload.fromArguments(args);
        TableEnvironment flink = TableEnvironment.create(settings(workload));

        Configuration catalog = Configuration.fromMap(Workload.catalogProperties(workload.directory()));
        catalog.setString("type", "iceberg");
        flink.createCatalog(Workload.CATALOG, CatalogDescriptor.of(Workload.CATALOG, catalog));
        String table = "`" + Workload.CATALOG + "`." + Workload.TABLE;

        Schema schema = Schema.newBuilder()
                .fromResolvedSchema(flink.from(table).getResolvedSchema())
                .build();
        flink.createTemporaryTable("messages", source(workload, schema));
        flink.executeSql("INSERT INTO " + table + " SELECT * FROM messages").await();
        System.exit(0);
    }

    private static Configuration settings(Workload workload) {
        return Configuration.fromMap(Map.of(
                "parallelism.default",
                Integer.toString(Workload.PARALLELISM),
                "pipeline.object-reuse",
                "true",
                "execution.checkpointing.interval",
                Workload.COMMIT_INTERVAL.toMillis() + " ms",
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

    private static TableDescriptor source(Workload workload, Schema schema) {
        TableDescriptor.Builder source = TableDescriptor.forConnector("kafka")
                .schema(schema)
                .option("topic", workload.topic())
                .option("properties.bootstrap.servers", workload.servers())
                .option("scan.startup.mode", "earliest-offset")
                .option("scan.bounded.mode", "latest-offset")
                .option("format", "json")
                .option("json.timestamp-format.standard", "ISO-8601");
        Workload.CONSUMER_TUNING.forEach((name, value) -> source.option("properties." + name, value));
        return source.build();
    }
}
