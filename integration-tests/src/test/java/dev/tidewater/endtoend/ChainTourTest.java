package dev.tidewater.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.files.FileSet;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.text.Json;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kafka to files, files to a table, and that table to another: three streams that are killed together. */
class ChainTourTest {
    private static final String COLUMNS = "id long, kafka_partition int, kafka_offset long";
    private static final String STAGING = "db.staging";

    @Test
    void filesAndTablesResumeAcrossEnginesAfterKills(@TempDir Path warehouse) throws Exception {
        LocalKafka kafka = LocalKafka.shared();
        IcebergCatalog lake = IcebergCatalog.local(warehouse);
        lake.table(STAGING).create(COLUMNS);
        Files.createDirectory(warehouse.resolve("folder"));
        Orders orders = new Orders(kafka, lake);
        String fileConnector = Path.of("../connectors-files/target/classes").toAbsolutePath() + File.pathSeparator;
        List<EngineJvm> tour = List.of(EngineJvm.EMBEDDED, EngineJvm.SPARK, EngineJvm.FLINK, EngineJvm.EMBEDDED);

        try (Repeating producer = Repeating.producing(orders)) {
            for (int i = 0; i < tour.size(); i++) {
                int sentBefore = orders.sentCount();
                try (JavaProcess chain = tour.get(i)
                        .command(Chain.class, warehouse, classPath -> fileConnector + classPath)
                        .arguments(tour.get(i).toString(), kafka.bootstrapServers(), orders.topic())
                        .arguments(warehouse.toString())
                        .start(warehouse.resolve(i + ".log"))) {
                    // Rows that were sent after this engine began have then passed through all three streams.
                    chain.awaitUntil(() -> orders.committedCount() > sentBefore, StreamProcess.DEADLINE);
                    if (i == tour.size() - 1) {
                        producer.close();
                        chain.awaitUntil(orders::isAllCommitted, StreamProcess.DEADLINE);
                    }
                    assertThat(chain.isAlive()).as(chain.log()).isTrue();
                }
            }
        }

        orders.assertEachMessageIsInTheTableOnce();
    }

    static final class Chain {
        private Chain() {}

        /** Takes the engine, the broker, the topic and the warehouse, and ends at once if a stream does. */
        public static void main(String[] args) {
            Engine engine = Engine.named(args[0]);
            IcebergCatalog lake = IcebergCatalog.local(Path.of(args[3]));
            FileSet folder = FileSet.at(Path.of(args[3], "folder")).format(Json.of(COLUMNS));
            try {
                List<Job> jobs = List.of(
                        start(engine, OrdersStream.source(args[1], args[2]), folder),
                        start(engine, folder.watch(Duration.ZERO), lake.table(STAGING)),
                        start(engine, lake.table(STAGING).stream(), lake.table(Orders.TABLE)));
                while (jobs.stream()
                        .allMatch(job -> job.await(Duration.ofMillis(50)).isEmpty())) {
                    // Each turn waits.
                }
            } catch (RuntimeException e) {
                e.printStackTrace();
            }
            Runtime.getRuntime().halt(1);
        }

        private static Job start(Engine engine, Source source, Sink sink) {
            return engine.start(OrdersStream.pipeline(source, sink).commitEvery(Duration.ofMillis(500)));
        }
    }
}
