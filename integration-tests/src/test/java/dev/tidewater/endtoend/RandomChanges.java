package dev.tidewater.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.local.LocalKafka;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Topics of seeded changes, and plain maps of what the tables of {@link UpsertStream} must come to hold. */
final class RandomChanges {
    private static final int PARTITIONS = 3;
    private static final int KEYS = 500;

    /** Followed by a table's name. */
    final String topic = "changes-" + UUID.randomUUID();

    private final LocalKafka kafka;
    private final Random random;
    private final Map<Integer, Order> unordered = new HashMap<>();
    private final Map<Integer, Order> ordered = new HashMap<>();
    private long version;

    private record Order(String region, String note, long version) {}

    RandomChanges(LocalKafka kafka, long seed) {
        this.kafka = kafka;
        this.random = new Random(seed);
        kafka.createTopic(topic + UpsertStream.UNORDERED, PARTITIONS);
        kafka.createTopic(topic + UpsertStream.ORDERED, PARTITIONS);
    }

    synchronized void produce(int count) {
        for (int i = 0; i < count; i++) {
            change(random.nextInt(KEYS));
        }
        kafka.producer().flush();
    }

    /** As Debezium sends one: without a key, and so to any partition. */
    synchronized void truncate() {
        ordered.clear();
        String value = "{'_change':'truncate','version':%d}".formatted(++version);
        send(UpsertStream.ORDERED, random.nextInt(PARTITIONS), null, value);
    }

    /** Each row as its table, id, region, note and version, with spaces between. */
    synchronized List<String> expected() {
        List<String> lines = new ArrayList<>();
        Map.of(UpsertStream.UNORDERED, unordered, UpsertStream.ORDERED, ordered)
                .forEach((table, rows) -> rows.forEach((id, order) ->
                        lines.add("%s %d %s %s %d".formatted(table, id, order.region, order.note, order.version))));
        return lines;
    }

    private void change(int id) {
        int dice = random.nextInt(100);
        String region = "r" + random.nextInt(3);
        String fields = "'id':%d,'region':'%s','version':%d".formatted(id, region, ++version);
        Order stored = ordered.get(id);
        if (dice < 15) {
            send(id, dice < 8 ? null : "{'_change':'delete','id':%d,'version':%d}".formatted(id, version));
            unordered.remove(id);
            ordered.remove(id);
        } else if (dice < 20 && stored != null) {
            Order late = new Order(region, "late", stored.version - 1);
            send(
                    id,
                    "{'_change':'update','id':%d,'region':'%s','note':'late','version':%d}"
                            .formatted(id, region, late.version));
            unordered.put(id, late);
        } else if (dice < 40 && stored != null) {
            send(id, "{'_change':'update',%s,'_unchanged':['note']}".formatted(fields));
            unordered.put(id, new Order(region, unordered.get(id).note, version));
            ordered.put(id, new Order(region, stored.note, version));
        } else {
            Order order = new Order(region, "n" + random.nextInt(1000), version);
            send(id, "{'_change':'insert',%s,'note':'%s'}".formatted(fields, order.note));
            unordered.put(id, order);
            ordered.put(id, order);
        }
    }

    private void send(int id, String value) {
        send(UpsertStream.UNORDERED, id % PARTITIONS, "{'id':" + id + "}", value);
        send(UpsertStream.ORDERED, id % PARTITIONS, "{'id':" + id + "}", value);
    }

    private void send(String table, int partition, String key, String value) {
        kafka.producer().send(new ProducerRecord<>(topic + table, partition, json(key), json(value)));
    }

    private static byte[] json(String text) {
        return text == null ? null : text.replace('\'', '"').getBytes(UTF_8);
    }
}
