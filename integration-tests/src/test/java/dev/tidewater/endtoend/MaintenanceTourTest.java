package dev.tidewater.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Engine;
import dev.tidewater.Pipeline;
import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.LocationProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On Spark and Flink, files are rewritten by the cluster's threads, both beside a pipeline and when asked for. */
class MaintenanceTourTest {
    private static final int RUNS_BEFORE = 9;

    @ParameterizedTest
    @CsvSource({"SPARK, Executor, Executor", "FLINK, side-work, Flat-Map"})
    void theClusterRewritesTheFiles(EngineJvm engine, String besideThread, String askedThread, @TempDir Path warehouse)
            throws Exception {
        IcebergCatalog lake = IcebergCatalog.local(warehouse);
        MemorySource ids = MemorySource.of(Schemas.parse("id long"));
        for (String name : List.of("db.beside", "db.asked")) {
            lake.table(name)
                    .property("write.location-provider.impl", ByThread.class.getName())
                    .create("id long");
        }
        // Two snapshots each, so that the tenth run makes a pass due.
        for (long id = 0; id < RUNS_BEFORE; id++) {
            ids.append("split", id);
            for (String name : List.of("db.beside", "db.asked")) {
                Engine.named("embedded").run(Pipeline.named("fill").read(ids).write(lake.table(name)));
            }
        }

        try (JavaProcess process = engine.command(Maintain.class, warehouse)
                .arguments(engine.toString(), warehouse.toString())
                .start(warehouse.resolve("engine.log"))) {
            process.awaitUntil(() -> Files.exists(warehouse.resolve("done")), StreamProcess.DEADLINE);
        }

        assertRewritten(lake, "db.beside", besideThread, 2 * RUNS_BEFORE);
        assertRewritten(lake, "db.asked", askedThread, RUNS_BEFORE);
    }

    private static void assertRewritten(IcebergCatalog lake, String name, String thread, int rows) throws IOException {
        try (CatalogConnection connection = lake.open();
                CloseableIterable<FileScanTask> files =
                        connection.table(name).newScan().planFiles();
                CloseableIterable<Record> records =
                        IcebergGenerics.read(connection.table(name)).build()) {
            assertThat(files)
                    .map(task -> task.file().location())
                    .singleElement()
                    .asString()
                    .contains("compacted-", thread);
            assertThat(records).hasSize(rows);
        }
    }

    /** Puts each file in a directory that is named for the thread that writes it. */
    public record ByThread(String table, Map<String, String> properties) implements LocationProvider {
        @Override
        public String newDataLocation(String name) {
            return table + "/data/" + Thread.currentThread().getName().replaceAll("\\W+", "-") + "/" + name;
        }

        @Override
        public String newDataLocation(PartitionSpec spec, StructLike partition, String name) {
            return newDataLocation(name);
        }
    }

    static final class Maintain {
        private Maintain() {}

        /** Takes the engine and the warehouse. */
        public static void main(String[] args) throws IOException {
            Engine engine = Engine.named(args[0]);
            IcebergCatalog lake = IcebergCatalog.local(Path.of(args[1]));
            try {
                lake.table("db.asked").maintenance().on(engine).compact();
                engine.run(Pipeline.named("copy").read(lake.table("db.asked")).write(lake.table("db.beside")));
            } catch (RuntimeException e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
            Files.createFile(Path.of(args[1], "done"));
        }
    }
}
