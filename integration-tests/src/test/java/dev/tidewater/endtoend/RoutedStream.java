package dev.tidewater.endtoend;

import dev.tidewater.Catalog;
import dev.tidewater.Pipeline;
import dev.tidewater.Routes;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.text.Json;
import java.nio.file.Path;
import java.time.Duration;

/** A topic to a table for each type, with dead letters, and a program that runs it in any engine's JVM. */
final class RoutedStream {
    static final String DEAD = "dead.letters";

    private RoutedStream() {}

    static Pipeline pipeline(String servers, String topic, Path warehouse) {
        Catalog lake = IcebergCatalog.local(warehouse);
        return Pipeline.named("routed")
                .read(Kafka.at(servers).topic(topic).format(Json.inferred()))
                .filter(row -> 1 / (row.asLong("id") % 53) >= 0)
                .write(Routes.byField(lake, "type", "db.{value}"))
                .deadLetters(lake.table(DEAD))
                .commitEvery(Duration.ofMillis(100));
    }

    /** Takes the engine, the broker, the topic, the warehouse, and a file whose appearance stops the stream. */
    public static void main(String[] args) {
        OrdersStream.runUntil(Path.of(args[4]), args[0], pipeline(args[1], args[2], Path.of(args[3])));
    }
}
