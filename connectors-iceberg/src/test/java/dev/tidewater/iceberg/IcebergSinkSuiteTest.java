package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.testkit.SinkSuite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.io.TempDir;

class IcebergSinkSuiteTest extends SinkSuite<IcebergTable> {
    private final Map<IcebergTable, String> names = new IdentityHashMap<>();

    @TempDir
    Path directory;

    @Override
    protected boolean refusesNull() {
        return true;
    }

    @Override
    protected IcebergTable newSink() {
        String name = "db.words" + names.size();
        IcebergTable sink =
                catalog().table(name).property("write.data.path", dataOf(name).toString());
        names.put(sink, name);
        return sink;
    }

    @Override
    protected boolean exists(IcebergTable sink) {
        try (CatalogConnection connection = catalog().open()) {
            return connection.catalog().tableExists(TableIdentifier.parse(names.get(sink)));
        }
    }

    @Override
    protected List<String> read(IcebergTable sink) {
        try (CatalogConnection connection = catalog().open()) {
            return Rows.read(connection.table(names.get(sink))).stream()
                    .map(row -> row.get(0, String.class))
                    .toList();
        }
    }

    /** Puts a file where the folder of data files belongs. */
    @Override
    protected Runnable breakWriters(IcebergTable sink) {
        try {
            Path obstacle = Files.createFile(dataOf(names.get(sink)));
            return () -> assertThat(obstacle.toFile().delete()).isTrue();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private IcebergCatalog catalog() {
        return IcebergCatalog.local(directory);
    }

    private Path dataOf(String table) {
        return directory.resolve(table + "-data");
    }
}
