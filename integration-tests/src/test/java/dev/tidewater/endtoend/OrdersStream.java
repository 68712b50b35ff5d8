package dev.tidewater.endtoend;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.kafka.KafkaTopics;
import dev.tidewater.kafka.Metadata;
import dev.tidewater.text.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The pipeline under test, and a program that runs it. It uses no test library, so any engine's JVM can load it. */
final class OrdersStream {
    static final String COMMITTED = "The stream has committed";

    private OrdersStream() {}

    static KafkaTopics source(String servers, String topic) {
        return Kafka.at(servers)
                .topic(topic)
                .format(Json.of("id long"))
                .withMetadata(Metadata.PARTITION, Metadata.OFFSET);
    }

    static Pipeline pipeline(Source source, Sink sink) {
        return Pipeline.named("orders").read(source).write(sink).commitEvery(Duration.ofMillis(100));
    }

    /** Takes the engine, the broker, the topic, the warehouse, and a file whose appearance stops the stream. */
    public static void main(String[] args) {
        Sink table = IcebergCatalog.local(Path.of(args[3])).table(Orders.TABLE);
        runUntil(Path.of(args[4]), args[0], pipeline(source(args[1], args[2]), table));
    }

    static void runUntil(Path stopFile, String engine, Pipeline pipeline) {
        try (Job job = Engine.named(engine).start(pipeline)) {
            boolean told = false;
            while (!Files.exists(stopFile) && job.await(Duration.ofMillis(20)).isEmpty()) {
                if (!told && job.progress().commits() > 0) {
                    System.out.println(COMMITTED);
                    told = true;
                }
            }
        }
    }
}
