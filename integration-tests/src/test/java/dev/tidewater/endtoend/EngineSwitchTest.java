package dev.tidewater.endtoend;

import static dev.tidewater.endtoend.EngineJvm.EMBEDDED;
import static dev.tidewater.endtoend.EngineJvm.FLINK;
import static dev.tidewater.endtoend.EngineJvm.SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.local.LocalKafka;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EngineSwitchTest {
    /** Each engine follows each engine once, itself included. */
    private static final List<EngineJvm> TOUR =
            List.of(EMBEDDED, EMBEDDED, SPARK, SPARK, FLINK, FLINK, EMBEDDED, FLINK, SPARK, EMBEDDED);

    enum Stop {
        GRACEFUL,
        KILL
    }

    @ParameterizedTest
    @EnumSource
    void everyEngineResumesWhatEveryEngineLeft(Stop stop, @TempDir Path warehouse) throws Exception {
        LocalKafka kafka = LocalKafka.shared();
        Orders orders = new Orders(kafka, IcebergCatalog.local(warehouse));
        Random random = new Random(1);
        Set<List<EngineJvm>> pairs = new HashSet<>();
        try (Repeating producer = Repeating.producing(orders)) {
            for (int i = 0; i < TOUR.size(); i++) {
                long before = orders.committedCount();
                try (StreamProcess stream = StreamProcess.start(TOUR.get(i), kafka, orders, warehouse)) {
                    stream.awaitCommit();
                    Thread.sleep(random.nextInt(700));
                    if (i == TOUR.size() - 1) {
                        producer.close();
                        stream.process().awaitUntil(orders::isAllCommitted, StreamProcess.DEADLINE);
                    }
                    assertThat(stream.process().isAlive())
                            .as(stream.process().log())
                            .isTrue();
                    if (stop == Stop.GRACEFUL) {
                        stream.stopGracefully();
                    }
                }
                assertThat(orders.committedCount())
                        .as("rows after " + TOUR.get(i))
                        .isGreaterThan(before);
                if (i > 0) {
                    pairs.add(TOUR.subList(i - 1, i + 1));
                }
            }
        }

        assertThat(pairs).hasSize(9);
        orders.assertEachMessageIsInTheTableOnce();
    }
}
