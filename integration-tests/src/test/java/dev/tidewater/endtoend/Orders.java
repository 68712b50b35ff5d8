package dev.tidewater.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Pipeline;
import dev.tidewater.Sink;
import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.KafkaTopics;
import dev.tidewater.local.LocalKafka;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** A topic of numbered messages, the table that it is streamed to, and the check that the two agree. */
final class Orders {
    static final String TABLE = "db.orders";
    static final int PARTITIONS = 3;

    private final LocalKafka kafka;
    private final IcebergCatalog lake;
    private final String topic = "orders-" + UUID.randomUUID();
    private final List<Entry> sent = new ArrayList<>();

    /** Where the broker put a message, and what it said. */
    record Entry(int partition, long offset, long id) {}

    Orders(LocalKafka kafka, IcebergCatalog lake) {
        this.kafka = kafka;
        this.lake = lake;
        kafka.createTopic(topic, PARTITIONS);
    }

    String topic() {
        return topic;
    }

    KafkaTopics source() {
        return OrdersStream.source(kafka.bootstrapServers(), topic);
    }

    Sink sink() {
        return lake.table(TABLE);
    }

    Pipeline pipeline() {
        return OrdersStream.pipeline(source(), sink());
    }

    /** Sends messages round the partitions, and waits until the broker has them. */
    void produce(int count) {
        produce(count, PARTITIONS);
    }

    synchronized void produce(int count, int partitions) {
        int firstId = sent.size();
        List<Future<RecordMetadata>> receipts = new ArrayList<>();
        for (int id = firstId; id < firstId + count; id++) {
            receipts.add(send(id % partitions, "{\"id\":" + id + "}"));
        }
        kafka.producer().flush();
        for (Future<RecordMetadata> receipt : receipts) {
            RecordMetadata place = await(receipt);
            sent.add(new Entry(place.partition(), place.offset(), sent.size()));
        }
    }

    /** Sends a message that is not expected in the table, and returns its offset. */
    long produceOther(int partition, String value) {
        return await(send(partition, value)).offset();
    }

    synchronized int sentCount() {
        return sent.size();
    }

    /** The rows that the current snapshot claims to hold. */
    long committedCount() {
        try (CatalogConnection connection = lake.open()) {
            if (!connection.catalog().tableExists(TableIdentifier.parse(TABLE))) {
                return 0;
            }
            Table table = connection.table(TABLE);
            return table.currentSnapshot() == null
                    ? 0
                    : Long.parseLong(table.currentSnapshot().summary().get("total-records"));
        }
    }

    boolean isAllCommitted() {
        return committedCount() >= sentCount();
    }

    synchronized void assertEachMessageIsInTheTableOnce() {
        List<Entry> stored = stored();
        Set<Entry> seen = new HashSet<>();
        assertThat(stored.stream().filter(entry -> !seen.add(entry)).toList())
                .as("doubled rows")
                .isEmpty();
        assertThat(sent.stream().filter(entry -> !seen.contains(entry)).toList())
                .as("lost rows")
                .isEmpty();
        assertThat(stored.size()).as("rows").isPositive().isEqualTo(sent.size());
    }

    List<Entry> stored() {
        List<Entry> entries = new ArrayList<>();
        try (CatalogConnection connection = lake.open();
                CloseableIterable<Record> rows =
                        IcebergGenerics.read(connection.table(TABLE)).build()) {
            for (Record row : rows) {
                entries.add(
                        new Entry((Integer) row.getField("kafka_partition"), (Long) row.getField("kafka_offset"), (Long)
                                row.getField("id")));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return entries;
    }

    private Future<RecordMetadata> send(int partition, String value) {
        byte[] bytes = value == null ? null : value.getBytes(UTF_8);
        return kafka.producer().send(new ProducerRecord<>(topic, partition, new byte[] {1}, bytes));
    }

    private static RecordMetadata await(Future<RecordMetadata> receipt) {
        try {
            return receipt.get();
        } catch (ExecutionException | InterruptedException e) {
            throw new AssertionError("The broker did not take a message", e);
        }
    }
}
