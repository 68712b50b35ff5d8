package dev.tidewater.examples;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.text.Json;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** The main job: JSON events from a Kafka topic into a partitioned Iceberg table, while they are being produced. */
final class KafkaToIceberg {
    private static final int EVENTS = 300_000;
    private static final int ROWS_SHOWN = 5;

    private KafkaToIceberg() {}

    static void run(Engine engine, Path warehouse, PrintStream out) throws IOException {
        out.println("Starting a Kafka broker on this machine.");
        try (LocalKafka broker = LocalKafka.start()) {
            broker.createTopic("clicks", 4);

            Kafka kafka = Kafka.at(broker.bootstrapServers());
            IcebergCatalog lake = IcebergCatalog.local(warehouse);
            Pipeline clicks = Pipeline.named("clicks")
                    .read(kafka.topic("clicks").format(Json.of("user_id long, ts timestamptz, url string")))
                    .filter("user_id > 0")
                    .write(lake.table("db.clicks").partitionedBy("day(ts)"))
                    .commitEvery(Duration.ofSeconds(1));
            out.printf("%n%s%n%nProducing %,d events, and streaming them into the table.%n", clicks, EVENTS);

            try (Job job = engine.start(clicks)) {
                CompletableFuture<Void> producing =
                        CompletableFuture.runAsync(() -> Clicks.produce(broker.producer(), "clicks", EVENTS));
                showProgress(job, producing, out);
            }
            readBack(lake, out);
            out.println("The table is in " + warehouse);
        }
    }

    private static void showProgress(Job job, CompletableFuture<Void> producing, PrintStream out) {
        long shown = 0;
        while (shown < EVENTS && !producing.isCompletedExceptionally()) {
            RunResult soFar = job.await(Duration.ofMillis(100)).orElseGet(job::progress);
            if (soFar.rowsRead() > shown) {
                shown = soFar.rowsRead();
                out.printf(
                        "  %3d%%  commit %d: %,d read, %,d written, %,d filtered out%n",
                        100 * shown / EVENTS, soFar.commits(), shown, soFar.rowsWritten(), soFar.rowsDropped());
            }
        }
        producing.join();
    }

    private static void readBack(IcebergCatalog lake, PrintStream out) throws IOException {
        String line = "  %-8s %-26s %s%n";
        out.printf("%nRead back with Iceberg's own reader:%n");
        out.printf(line, "user_id", "ts", "url");
        long count = 0;
        try (CatalogConnection connection = lake.open();
                CloseableIterable<Record> rows =
                        IcebergGenerics.read(connection.table("db.clicks")).build()) {
            for (Record row : rows) {
                if (count++ < ROWS_SHOWN) {
                    out.printf(line, row.getField("user_id"), row.getField("ts"), row.getField("url"));
                }
            }
        }
        out.printf("%ndb.clicks holds %,d rows.%n", count);
    }
}
