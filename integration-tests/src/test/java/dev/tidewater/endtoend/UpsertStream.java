package dev.tidewater.endtoend;

import dev.tidewater.Pipeline;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.iceberg.IcebergTable;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.text.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Two upserts, and a program that runs both. It uses no test library, so any engine's JVM can load it. */
final class UpsertStream {
    /** Of format version 2, in source order, without the truncates. */
    static final String UNORDERED = "db.unordered";
    /** Of format version 3, by an ordering column. */
    static final String ORDERED = "db.ordered";

    private UpsertStream() {}

    static List<Pipeline> pipelines(String servers, String topic, Path warehouse) {
        return List.of(
                pipeline(servers, topic + UNORDERED, table(warehouse, UNORDERED, 2)),
                pipeline(servers, topic + ORDERED, table(warehouse, ORDERED, 3).orderedBy("version")));
    }

    /** Takes the engine, the broker, the topics' prefix and the warehouse, and runs until it is killed. */
    public static void main(String[] args) {
        Path warehouse = Path.of(args[3]);
        for (Pipeline pipeline : pipelines(args[1], args[2], warehouse)) {
            Thread stream = new Thread(() -> OrdersStream.runUntil(warehouse.resolve("never"), args[0], pipeline));
            stream.setUncaughtExceptionHandler((thread, failure) -> {
                failure.printStackTrace();
                System.exit(1);
            });
            stream.start();
        }
    }

    private static Pipeline pipeline(String servers, String topic, IcebergTable table) {
        Json format =
                Json.of("id long, region string, note string, version long, _change string, _unchanged list<string>");
        return Pipeline.named("upsert")
                .read(Kafka.at(servers).topic(topic).format(format))
                .write(table)
                .commitEvery(Duration.ofMillis(200));
    }

    private static IcebergTable table(Path warehouse, String name, int formatVersion) {
        return IcebergCatalog.local(warehouse)
                .table(name)
                .partitionedBy("region")
                .property("format-version", Integer.toString(formatVersion))
                .upsert("id");
    }
}
