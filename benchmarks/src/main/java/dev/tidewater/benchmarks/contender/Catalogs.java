package dev.tidewater.benchmarks.contender;

import java.nio.file.Path;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** Opens a workload's catalog. Apart from {@link Workload}, so that a contender without Iceberg can load that. */
public final class Catalogs {
    public static final TableIdentifier TABLE = TableIdentifier.parse(Workload.TABLE);

    private Catalogs() {}

    /** Opens the catalog in {@code directory}, creating it if need be. */
    public static JdbcCatalog open(Path directory) {
        JdbcCatalog catalog = new JdbcCatalog();
        catalog.initialize(Workload.CATALOG, Workload.catalogProperties(directory));
        return catalog;
    }
}
