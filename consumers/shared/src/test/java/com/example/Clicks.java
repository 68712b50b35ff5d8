package com.example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tidewater.Pipeline;
import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.text.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** What each project's test needs: a topic of clicks by users 0, 1, 2 and so on, and a check of the table. */
final class Clicks {
    private final LocalKafka broker = LocalKafka.shared();
    private long users;

    Clicks() {
        broker.createTopic("clicks", 2);
    }

    Kafka kafka() {
        return Kafka.at(broker.bootstrapServers());
    }

    Pipeline into(IcebergCatalog lake) {
        return Pipeline.named("clicks")
                .read(kafka().topic("clicks").format(Json.of("user_id long, ts timestamptz, url string")))
                .filter("user_id > 0 AND url LIKE '/%'")
                .write(lake.table("db.clicks").partitionedBy("day(ts)"));
    }

    /** Sends a hundred with each codec, since an engine may bring its own versions of their libraries. */
    void produce() {
        for (String codec : List.of("lz4", "zstd", "snappy", "gzip")) {
            try (Producer<byte[], byte[]> producer = broker.newProducer(Map.of("compression.type", codec))) {
                for (int i = 0; i < 100; i++) {
                    String click = "{\"user_id\":" + users++ + ",\"ts\":\"2026-03-09T14:25:36Z\",\"url\":\"/\"}";
                    producer.send(new ProducerRecord<>("clicks", click.getBytes(UTF_8)));
                }
            }
        }
    }

    long expectedRows() {
        return users - 1;
    }

    void assertAllAreIn(IcebergCatalog lake) throws IOException {
        List<Long> stored = new ArrayList<>();
        try (CatalogConnection connection = lake.open();
                CloseableIterable<Record> rows =
                        IcebergGenerics.read(connection.table("db.clicks")).build()) {
            rows.forEach(row -> stored.add((Long) row.getField("user_id")));
        }
        assertEquals(
                LongStream.range(1, users).boxed().toList(),
                stored.stream().sorted().toList());
    }
}
