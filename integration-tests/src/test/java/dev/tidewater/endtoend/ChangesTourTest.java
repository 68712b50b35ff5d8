package dev.tidewater.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Pipeline;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.local.LocalSingleStore;
import dev.tidewater.singlestore.SingleStore;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An upserted table streams on, and its destination stays equal to a map. */
class ChangesTourTest {
    private static final int PARTITIONS = 3;

    private final MemorySource orders = MemorySource.of(Schemas.parse("id long, item string, _change string"));
    private final Map<String, String> model = new HashMap<>();
    private final Map<String, String> topicHolds = new HashMap<>();
    private final Random random = new Random(1);

    @TempDir
    Path warehouse;

    @Test
    void aTopicStaysEqualToTheTableThoughTheStreamIsKilledOnEachEngine() {
        LocalKafka broker = LocalKafka.shared();
        String topic = "changes-" + UUID.randomUUID();
        broker.createTopic(topic, PARTITIONS);
        Map<String, Object> config = Map.of(
                "bootstrap.servers", broker.bootstrapServers(),
                "isolation.level", "read_committed",
                "auto.offset.reset", "earliest");
        try (Consumer<String, String> consumer =
                new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(IntStream.range(0, PARTITIONS)
                    .mapToObj(partition -> new TopicPartition(topic, partition))
                    .toList());
            changeTheTable();
            for (EngineJvm engine : List.of(EngineJvm.SPARK, EngineJvm.FLINK)) {
                Path stopFile = warehouse.resolve("stop");
                JavaProcess process = engine.command(ChangesStream.class, warehouse)
                        .arguments(engine.toString(), warehouse.toString(), broker.bootstrapServers(), topic)
                        .arguments(stopFile.toString())
                        .start(warehouse.resolve(engine + ".log"));
                try (StreamProcess stream = new StreamProcess(process, stopFile)) {
                    for (int round = 0; round < 2; round++) {
                        changeTheTable();
                        stream.process().awaitUntil(() -> hasCaughtUp(consumer), StreamProcess.DEADLINE);
                    }
                    changeTheTable();
                }
            }
            changeTheTable();

            EmbeddedEngine.create().run(ChangesStream.pipeline(warehouse, broker.bootstrapServers(), topic));

            Eventually.until("the topic equals the table", () -> hasCaughtUp(consumer));
        }
    }

    @Test
    void eachRunLeavesSingleStoreEqualToTheTable() throws SQLException {
        String url = LocalSingleStore.shared().url();
        String database = "changes_" + Long.toHexString(System.nanoTime());
        try (Connection connection = DriverManager.getConnection(url);
                Statement sql = connection.createStatement()) {
            sql.execute("CREATE DATABASE " + database);
            for (int run = 0; run < 3; run++) {
                changeTheTable();
                changeTheTable();
                IcebergCatalog lake = IcebergCatalog.local(warehouse);
                lake.table("db.orders").maintenance().compact();

                EmbeddedEngine.create()
                        .parallelism(4)
                        .run(Pipeline.named("mirror")
                                .read(lake.table("db.orders").changes())
                                .write(SingleStore.at(url)
                                        .table(database + ".orders")
                                        .upsert()));

                Map<String, String> found = new HashMap<>();
                try (ResultSet rows = sql.executeQuery("SELECT id, item FROM " + database + ".orders")) {
                    while (rows.next()) {
                        found.put(rows.getString(1), json(rows.getLong(1), rows.getString(2)));
                    }
                }
                assertThat(found).isNotEmpty().isEqualTo(model);
            }
        }
    }

    private void changeTheTable() {
        for (int i = 0; i < 60; i++) {
            long id = random.nextInt(80);
            if (random.nextInt(4) == 0) {
                orders.append("in", id, null, "delete");
                model.remove(Long.toString(id));
            } else {
                String item = "item" + random.nextInt();
                orders.append("in", id, item, "update");
                model.put(Long.toString(id), json(id, item));
            }
        }
        EmbeddedEngine.create()
                .run(Pipeline.named("orders-in")
                        .read(orders)
                        .write(IcebergCatalog.local(warehouse)
                                .table("db.orders")
                                .upsert("id")));
    }

    /** A key's values and tombstones must alternate, so a message that is lost, doubled or out of turn shows. */
    private boolean hasCaughtUp(Consumer<String, String> consumer) {
        for (ConsumerRecord<String, String> message : consumer.poll(Duration.ofMillis(50))) {
            if (message.value() == null) {
                assertThat(topicHolds.remove(message.key())).isNotNull();
            } else {
                assertThat(topicHolds.put(message.key(), message.value())).isNull();
            }
        }
        return topicHolds.equals(model);
    }

    private static String json(long id, String item) {
        return "{\"id\":" + id + ",\"item\":\"" + item + "\"}";
    }
}
