package dev.tidewater.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.local.LocalKafka;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.iceberg.util.JsonUtil;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends seeded messages, and keeps the rows that they must become in a plain map. It uses none of the product's code. */
final class Feed {
    /** Not a column: the table that a row is in, where there are several. */
    static final String TABLE = "(table)";

    private static final int PARTITIONS = 3;
    private static final List<String> TYPES = List.of("books", "games", "tools");
    private static final List<String> NOTES =
            List.of("plain", "", "a \"quote\", a \\ and\ta\nbreak", "Ærø 潮 🌊", "\\N", "null");
    private static final Instant EPOCH = Instant.parse("2026-01-01T00:00:00Z");

    private final Producer<byte[], byte[]> producer;
    private final String topic;
    private final Target target;
    private final Random random;
    private final Map<Long, Map<String, Object>> rows = new HashMap<>();
    private long sent;
    private long ids;
    private int addedFields;
    private boolean held;
    private volatile Exception refusal;

    Feed(LocalKafka kafka, String topic, Target target, long seed) {
        kafka.createTopic(topic, PARTITIONS);
        this.producer = kafka.producer();
        this.topic = topic;
        this.target = target;
        this.random = new Random(seed);
    }

    /** Sends a few messages, unless it is held. */
    synchronized void flow() {
        for (int i = 0; i < PARTITIONS && !held; i++) {
            sendNext();
        }
    }

    synchronized void hold() {
        held = true;
    }

    synchronized void release() {
        held = false;
    }

    /** From now on, messages have one more field. */
    synchronized void addField() {
        addedFields++;
    }

    synchronized long sent() {
        return sent;
    }

    /** The values of each row by its id, without the nulls. */
    synchronized Map<Long, Map<String, Object>> expected() {
        if (refusal != null) {
            throw new IllegalStateException("The broker did not take a message", refusal);
        }
        return Map.copyOf(rows);
    }

    private void sendNext() {
        boolean isChange = target == Target.UPSERT && ids > 0 && random.nextBoolean();
        long id = isChange ? random.nextLong(ids) : ids++;
        Map<String, Object> row = randomRow(id);
        String message = json(row);
        if (isChange && random.nextInt(4) == 0) {
            message = json(Map.of("id", id, "_change", "delete"));
            rows.remove(id);
        } else if (target == Target.ROUTES && random.nextInt(40) == 0) {
            message = message.substring(0, message.length() - 1);
            rows.put(id, Map.of(TABLE, CampaignStream.DEAD_LETTERS, "id", id, "value", message));
        } else {
            if (target == Target.ROUTES) {
                row.put(TABLE, row.get("type"));
            }
            rows.put(id, row);
        }
        sent++;
        byte[] key = Long.toString(id).getBytes(UTF_8);
        producer.send(
                new ProducerRecord<>(topic, (int) (id % PARTITIONS), key, message.getBytes(UTF_8)), (place, e) -> {
                    if (e != null) {
                        refusal = e;
                    }
                });
    }

    private Map<String, Object> randomRow(long id) {
        Map<String, Object> row = new TreeMap<>();
        row.put("id", id);
        row.put("type", TYPES.get(random.nextInt(TYPES.size())));
        row.put("serial", random.nextLong());
        row.put("amount", random.nextInt(1_000_000) / 100.0);
        row.put("paid", random.nextBoolean());
        row.put(
                "placed",
                EPOCH.plus(random.nextLong(1L << 44), ChronoUnit.MICROS).toString());
        if (random.nextInt(5) > 0) {
            row.put("note", NOTES.get(random.nextInt(NOTES.size())));
        }
        for (int field = 0; field < addedFields; field++) {
            row.put("added_" + field, id + field);
        }
        return row;
    }

    private static String json(Map<String, Object> row) {
        try {
            return JsonUtil.mapper().writeValueAsString(row);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
