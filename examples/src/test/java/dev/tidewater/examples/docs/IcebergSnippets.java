package dev.tidewater.examples.docs;

import dev.tidewater.Sink;
import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** The code in docs/iceberg.md. */
final class IcebergSnippets {
    private IcebergSnippets() {}

    static List<Sink> sinks() {
        IcebergCatalog lake = IcebergCatalog.local(Path.of("warehouse"));
        IcebergCatalog rest = IcebergCatalog.of("prod", Map.of("type", "rest", "uri", "https://catalog.example.com"));

        Sink clicks = lake.table("db.clicks")
                .partitionedBy("day(ts)", "bucket(16, user_id)")
                .property("write.target-file-size-bytes", "134217728");
        return List.of(clicks, rest.table("db.clicks"));
    }

    static void readBack(IcebergCatalog lake) throws IOException {
        try (CatalogConnection connection = lake.open()) {
            Table table = connection.table("db.clicks");
            try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
                rows.forEach(System.out::println);
            }
        }
    }
}
