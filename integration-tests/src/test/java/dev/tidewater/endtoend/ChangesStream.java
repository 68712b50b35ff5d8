package dev.tidewater.endtoend;

import dev.tidewater.Catalog;
import dev.tidewater.Pipeline;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.text.Json;
import java.nio.file.Path;
import java.time.Duration;

/** A table's changes on their way to a topic, and a program that runs them in any engine's JVM. */
final class ChangesStream {
    private ChangesStream() {}

    static Pipeline pipeline(Path warehouse, String servers, String topic) {
        Catalog lake = IcebergCatalog.local(warehouse);
        Kafka kafka = Kafka.at(servers);
        Pipeline out = Pipeline.named("orders-out")
                .read(lake.table("db.orders").changes().stream())
                .write(kafka.topic(topic).format(Json.allColumns()).upsert());
        return out.commitEvery(Duration.ofMillis(100));
    }

    /** Takes the engine, the warehouse, the broker, the topic, and a file whose appearance stops the stream. */
    public static void main(String[] args) {
        OrdersStream.runUntil(Path.of(args[4]), args[0], pipeline(Path.of(args[1]), args[2], args[3]));
    }
}
