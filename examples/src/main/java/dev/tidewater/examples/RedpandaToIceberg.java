package dev.tidewater.examples;

import dev.tidewater.Catalog;
import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.text.Text;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;

/** Five plain-text messages from Redpanda, or any other broker that speaks Kafka's protocol, into a table. */
final class RedpandaToIceberg {
    private static final String[] MESSAGES = {"low water", "flood tide", "high water", "ebb tide", "slack water"};

    private RedpandaToIceberg() {}

    static void run(Engine engine, Path warehouse, PrintStream out) {
        try (Servers servers = new Servers(out)) {
            Kafka redpanda = servers.kafka();
            Catalog lake = IcebergCatalog.local(warehouse);
            // Each run has a folder of its own, and so gets a topic of its own.
            String topic = String.valueOf(warehouse.getFileName());
            redpanda.createTopic(topic, 1);
            redpanda.produce(topic, MESSAGES);

            Pipeline messages = Pipeline.named("messages")
                    .read(redpanda.topic(topic).format(Text.utf8().as("topic_message")))
                    .write(lake.table("db.messages"))
                    .commitEvery(Duration.ofSeconds(5));
            out.printf("%n%s%n%n", messages);
            try (Job job = engine.start(messages)) {
                Console.awaitRead(job, MESSAGES.length);
            }

            Pipeline.named("read-back").read(lake.table("db.messages")).show(10, out);
            out.println("The table is in " + warehouse);
        }
    }
}
