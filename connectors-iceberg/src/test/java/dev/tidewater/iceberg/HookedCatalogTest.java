package dev.tidewater.iceberg;

import java.util.Map;
import org.junit.jupiter.api.AfterEach;

/** A JDBC catalog, given by its properties, whose files go through {@link FaultyFileIO}. */
abstract class HookedCatalogTest extends CatalogTest {
    @Override
    IcebergCatalog catalog() {
        return IcebergCatalog.of(
                "lake",
                Map.of(
                        "type",
                        "jdbc",
                        "uri",
                        "jdbc:sqlite:" + directory.resolve("catalog.db"),
                        "warehouse",
                        directory.toString(),
                        "io-impl",
                        FaultyFileIO.class.getName(),
                        "jdbc.schema-version",
                        "V1",
                        "jdbc.busy_timeout",
                        "50"));
    }

    @AfterEach
    void removeHooks() {
        FaultyFileIO.reset();
    }
}
