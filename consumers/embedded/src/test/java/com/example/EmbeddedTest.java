package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tidewater.Catalog;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.text.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedTest {
    @Test
    void writesToTheLocalCatalogAndToHadoops(@TempDir Path directory) throws IOException {
        Clicks clicks = new Clicks();
        clicks.produce();
        String hadoop = directory.resolve("hadoop").toString();

        for (IcebergCatalog lake : new IcebergCatalog[] {
            IcebergCatalog.local(directory), IcebergCatalog.of("lake", Map.of("type", "hadoop", "warehouse", hadoop))
        }) {
            RunResult done = EmbeddedEngine.create().run(clicks.into(lake));

            assertEquals(clicks.expectedRows(), done.rowsWritten());
            clicks.assertAllAreIn(lake);
        }
    }

    /** The README's example, to be compiled only: it names a broker that these tests do not start. */
    static RunResult firstExample(String dir) {
        Catalog other = IcebergCatalog.of("lake", Map.of("type", "hadoop", "warehouse", dir));
        Catalog lake = IcebergCatalog.local(Path.of("warehouse"));
        Kafka kafka = Kafka.at("localhost:9092");

        Pipeline clicks = Pipeline.named("clicks")
                .read(kafka.topic("clicks").format(Json.of("user_id long, ts timestamptz, url string")))
                .filter("user_id > 0")
                .write(lake.table("db.clicks").partitionedBy("day(ts)"))
                .commitEvery(Duration.ofSeconds(5));

        RunResult done = EmbeddedEngine.create().run(clicks);
        return done;
    }
}
