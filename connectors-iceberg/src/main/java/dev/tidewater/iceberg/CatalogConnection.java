package dev.tidewater.iceberg;

import dev.tidewater.iceberg.internal.catalog.CatalogSettings;
import dev.tidewater.iceberg.internal.catalog.Identifiers;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;

/**
 * Iceberg's own view of a catalog. Its tables can be used until it is closed.
 *
 * <pre>{@code
 * try (CatalogConnection connection = lake.open();
 *         CloseableIterable<Record> rows = IcebergGenerics.read(connection.table("db.clicks")).build()) {
 *     rows.forEach(System.out::println);
 * }
 * }</pre>
 */
public final class CatalogConnection implements AutoCloseable {
    private final Catalog catalog;

    CatalogConnection(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Iceberg's catalog. */
    public Catalog catalog() {
        return catalog;
    }

    /**
     * Loads a table as it is now, by a name written as for {@link IcebergCatalog#table}.
     *
     * @throws org.apache.iceberg.exceptions.NoSuchTableException if there is none
     */
    public Table table(String name) {
        return catalog.loadTable(Identifiers.tableIdentifier(Identifiers.table(name)));
    }

    @Override
    public void close() {
        CatalogSettings.close(catalog);
    }
}
