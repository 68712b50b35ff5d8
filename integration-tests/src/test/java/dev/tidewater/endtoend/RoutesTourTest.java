package dev.tidewater.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.RunResult;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalKafka;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoutesTourTest {
    private static final int PARTITIONS = 3;
    private static final int KILLS_PER_ENGINE = Integer.getInteger("tidewater.kills", 1);

    private final LocalKafka broker = LocalKafka.shared();
    private final String topic = "routed-" + UUID.randomUUID();
    private final AtomicInteger types = new AtomicInteger(3);
    // For each message, its table and its id.
    private final List<String> expected = new ArrayList<>();

    @Test
    void killsOnEachEngineLeaveEveryRecordInItsRouteOrAmongTheDeadLettersOnce(@TempDir Path scratch) throws Exception {
        broker.createTopic(topic, PARTITIONS);
        Path warehouse = scratch.resolve("warehouse");
        IcebergCatalog lake = IcebergCatalog.local(warehouse);
        Random random = new Random(1);
        try (Repeating producer = new Repeating(Duration.ofMillis(2), this::send)) {
            for (int kill = 0; kill < KILLS_PER_ENGINE * EngineJvm.values().length; kill++) {
                EngineJvm engine = EngineJvm.values()[kill % EngineJvm.values().length];
                Path stopFile = scratch.resolve("stop");
                JavaProcess process = engine.command(RoutedStream.class, scratch)
                        .arguments(engine.toString(), broker.bootstrapServers(), topic)
                        .arguments(warehouse.toString(), stopFile.toString())
                        .start(scratch.resolve(kill + ".log"));
                try (StreamProcess stream = new StreamProcess(process, stopFile)) {
                    stream.awaitCommit();
                    String newRoute = "db.t" + types.getAndIncrement();
                    process.awaitUntil(() -> lake.hasTable(newRoute), StreamProcess.DEADLINE);
                    Thread.sleep(random.nextInt(1000));
                    assertThat(process.isAlive()).as(process.log()).isTrue();
                }
            }
        }
        broker.producer().flush();

        RunResult last =
                EmbeddedEngine.create().run(RoutedStream.pipeline(broker.bootstrapServers(), topic, warehouse));

        assertThat(last.rowsRead()).isLessThan(expected.size());
        StoredRows rows = new StoredRows(lake);
        List<String> found = new ArrayList<>();
        for (String table : lake.tables("db")) {
            rows.of(table).forEach(row -> found.add(table + " " + row.getField("id")));
        }
        rows.of(RoutedStream.DEAD)
                .forEach(row -> found.add(RoutedStream.DEAD + " " + UTF_8.decode((ByteBuffer) row.getField("key"))));
        assertThat(found.stream().sorted().toList())
                .isEqualTo(expected.stream().sorted().toList());
    }

    /** Some messages are torn, some name no table, and some make the pipeline's function throw. */
    private void send() {
        int id = expected.size();
        String type = id % 59 == 0 ? "no.name" : "t" + id / PARTITIONS % types.get();
        String value = "{\"id\":" + id + ",\"type\":\"" + type + (id % 47 == 0 ? "" : "\"}");
        boolean isBad = id % 47 == 0 || id % 53 == 0 || id % 59 == 0;
        expected.add((isBad ? RoutedStream.DEAD : "db." + type) + " " + id);
        byte[] key = Integer.toString(id).getBytes(UTF_8);
        broker.producer().send(new ProducerRecord<>(topic, id % PARTITIONS, key, value.getBytes(UTF_8)));
    }
}
