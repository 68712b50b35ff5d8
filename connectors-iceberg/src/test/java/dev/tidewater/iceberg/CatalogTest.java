package dev.tidewater.iceberg;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a catalog, a table name of its own, and the hands of another Iceberg user. */
abstract class CatalogTest {
    final String name = "db.t" + UUID.randomUUID().toString().replace("-", "");

    @TempDir
    Path directory;

    private final List<Run> runs = new ArrayList<>();
    private CatalogConnection connection;

    IcebergCatalog catalog() {
        return IcebergCatalog.local(directory);
    }

    IcebergTable sink() {
        return catalog().table(name);
    }

    Run start() {
        return start(sink(), "events", Run.IDS);
    }

    Run start(IcebergTable sink, String pipeline, Schema schema) {
        Run run = new Run(sink, pipeline, schema);
        runs.add(run);
        return run;
    }

    CatalogConnection connection() {
        if (connection == null) {
            connection = catalog().open();
        }
        return connection;
    }

    TableIdentifier identifier() {
        return TableIdentifier.parse(name);
    }

    Table table() {
        return connection().table(name);
    }

    List<Long> ids() {
        return Rows.read(table()).stream()
                .map(row -> (Long) row.getField("id"))
                .sorted()
                .toList();
    }

    /** Rewrites every file under another name, as a compaction does. */
    void compact() throws Exception {
        Table table = table();
        RewriteFiles rewrite = table.newRewrite();
        for (DataFile file : Rows.files(table)) {
            String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
            try (var in = table.io().newInputFile(file.location()).newStream();
                    var out = table.io().newOutputFile(location).create()) {
                in.transferTo(out);
            }
            rewrite.deleteFile(file)
                    .addFile(DataFiles.builder(table.spec())
                            .copy(file)
                            .withPath(location)
                            .build());
        }
        rewrite.commit();
    }

    void expireAllButTheCurrentSnapshot() {
        table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
    }

    @AfterEach
    void disconnect() {
        runs.forEach(Run::close);
        if (connection != null) {
            connection.close();
        }
    }
}
