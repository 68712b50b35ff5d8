package dev.tidewater.examples.docs;

import dev.tidewater.Source;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.kafka.Metadata;
import dev.tidewater.text.Json;
import java.time.Instant;

/** The code in docs/kafka.md. */
final class KafkaSnippets {
    private KafkaSnippets() {}

    static Source clicks() {
        Kafka kafka = Kafka.at("broker:9093").property("security.protocol", "SSL");
        Source clicks = kafka.topic("clicks")
                .format(Json.of("user_id long, ts timestamptz, url string"))
                .withKey("session")
                .withMetadata(Metadata.PARTITION, Metadata.OFFSET)
                .startAt(Instant.parse("2026-03-01T00:00:00Z"));
        return clicks;
    }
}
