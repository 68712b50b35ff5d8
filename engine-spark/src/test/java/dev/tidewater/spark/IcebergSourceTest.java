package dev.tidewater.spark;

import static dev.tidewater.spark.TestSession.SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Catalog;
import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IcebergSourceTest {
    private final MemorySource numbers = MemorySource.of(Schemas.parse("n long, word string"));
    private final MemorySink sink = MemorySink.create();
    private long produced;

    @TempDir
    private Path directory;

    @Test
    void aBoundedRunIsResumedAsAStream() {
        append();
        append();
        Flow flow = Pipeline.named("copy").read(lake().table("db.numbers"));
        SparkEngine.on(SPARK).run(flow.filter("n > 2").select("n").write(sink));
        assertThat(copied()).containsExactlyInAnyOrder(3L, 4L, 5L);

        Pipeline stream = Pipeline.named("copy")
                .read(lake().table("db.numbers").stream())
                .select("n")
                .write(sink)
                .commitEvery(Duration.ofMillis(100));
        try (Job job = SparkEngine.on(SPARK).start(stream)) {
            append();
            Eventually.until(job, "the append is in", () -> sink.rows().size() >= 6);
        }
        assertThat(copied()).containsExactlyInAnyOrder(3L, 4L, 5L, 6L, 7L, 8L);
    }

    @Test
    void aStreamingDatasetHasEachRowOnce() throws Exception {
        append();
        Flow flow =
                Pipeline.named("rows").read(lake().table("db.numbers").stream()).drop("word");
        StreamingQuery query = SparkTables.stream(SPARK, flow)
                .writeStream()
                .format("memory")
                .queryName("followed")
                .option("checkpointLocation", directory.resolve("checkpoint").toString())
                .start();
        try {
            query.processAllAvailable();
            append();
            query.processAllAvailable();
        } finally {
            query.stop();
        }

        assertThat(SPARK.table("followed").collectAsList())
                .map(row -> row.getLong(0))
                .containsExactlyInAnyOrder(0L, 1L, 2L, 3L, 4L, 5L);
    }

    private void append() {
        for (int i = 0; i < 3; i++) {
            numbers.append("a", produced++, "word");
        }
        EmbeddedEngine.create().run(Pipeline.named("load").read(numbers).write(lake().table("db.numbers")));
    }

    private List<Object> copied() {
        return sink.rows().stream().map(row -> row.values().get(0)).toList();
    }

    private Catalog lake() {
        return IcebergCatalog.local(directory);
    }
}
