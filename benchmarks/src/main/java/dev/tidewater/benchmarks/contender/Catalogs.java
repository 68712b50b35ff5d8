package dev.tidewater.benchmarks.contender;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;

/** A workload's catalog, of either kind. Apart from {@link Workload}, so that a contender without Iceberg can load that. */
public final class Catalogs implements AutoCloseable {
    public static final TableIdentifier TABLE = TableIdentifier.parse(Workload.TABLE);

    private final Catalog catalog;

    private Catalogs(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Opens the catalog of {@code directory}, creating it if need be. */
    public static Catalogs open(Path directory) {
        return new Catalogs(
                CatalogUtil.buildIcebergCatalog(Workload.CATALOG, Workload.catalogProperties(directory), null));
    }

    /** Creates {@link #TABLE} and its namespace. */
    public void createTable(Schema schema, PartitionSpec spec, Map<String, String> properties) {
        ((SupportsNamespaces) catalog).createNamespace(TABLE.namespace());
        catalog.createTable(TABLE, schema, spec, properties);
    }

    /** Whether it has this table. */
    public boolean tableExists(TableIdentifier name) {
        return catalog.tableExists(name);
    }

    /** A table that it has. */
    public Table loadTable(TableIdentifier name) {
        return catalog.loadTable(name);
    }

    @Override
    public void close() {
        try {
            ((Closeable) catalog).close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
