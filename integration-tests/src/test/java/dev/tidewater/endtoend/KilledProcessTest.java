package dev.tidewater.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.testkit.Eventually;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KilledProcessTest {
    private static final int KILLS = Integer.getInteger("tidewater.kills", 8);

    private final LocalKafka kafka = LocalKafka.shared();

    @TempDir
    Path warehouse;

    private IcebergCatalog lake;
    private Orders orders;

    @BeforeEach
    void createTopic() {
        lake = IcebergCatalog.local(warehouse);
        orders = new Orders(kafka, lake);
        orders.produce(100);
    }

    @Test
    void killsAtRandomMomentsBesideCompactionAndExpiryLeaveEachMessageOnce() throws InterruptedException {
        EmbeddedEngine.create().run(orders.pipeline());
        OutsideMaintenance maintenance = new OutsideMaintenance(lake);
        Random random = new Random(1);
        try (Repeating producer = Repeating.producing(orders);
                Repeating maintainer = new Repeating(Duration.ofMillis(700), maintenance)) {
            for (int kill = 0; kill < KILLS; kill++) {
                try (StreamProcess stream = StreamProcess.start(EngineJvm.EMBEDDED, kafka, orders, warehouse)) {
                    // Half of the kills are aimed at the start and the claim, and half at the steady stream.
                    if (kill % 2 == 0) {
                        stream.awaitCommit();
                    }
                    Thread.sleep(random.nextInt(kill % 2 == 0 ? 600 : 3_000));
                    assertThat(stream.process().isAlive())
                            .as(stream.process().log())
                            .isTrue();
                }
            }
            Eventually.until("the table was compacted twice", () -> maintenance.rounds() >= 2);
        }

        EmbeddedEngine.create().run(orders.pipeline());

        orders.assertEachMessageIsInTheTableOnce();
    }

    @Test
    void aFrozenProcessThatWakesAfterATakeoverCommitsNothingAndEnds() throws IOException {
        try (Repeating producer = Repeating.producing(orders);
                StreamProcess first = StreamProcess.start(EngineJvm.EMBEDDED, kafka, orders, warehouse)) {
            first.awaitCommit();
            first.process().pause();
            try (StreamProcess second = StreamProcess.start(EngineJvm.EMBEDDED, kafka, orders, warehouse)) {
                second.awaitCommit();
                first.process().resume();

                assertThat(first.process().await(StreamProcess.DEADLINE)).isNotZero();
                assertThat(first.process().log()).contains("Pipeline 'orders' was taken over by run");
                producer.close();
                second.process().awaitUntil(orders::isAllCommitted, StreamProcess.DEADLINE);
                second.stopGracefully();
            }
        }

        orders.assertEachMessageIsInTheTableOnce();
    }
}
