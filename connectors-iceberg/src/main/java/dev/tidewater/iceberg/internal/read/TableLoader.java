package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.catalog.AwsSdk;
import dev.tidewater.iceberg.internal.catalog.CatalogSettings;
import dev.tidewater.iceberg.internal.catalog.IcebergVersion;
import dev.tidewater.iceberg.internal.catalog.Identifiers;
import java.util.function.Function;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/** A connection to the catalog, made at first use, that loads one table. */
final class TableLoader implements AutoCloseable {
    private final TableName name;
    private @Nullable Catalog catalog;

    TableLoader(TableName name) {
        this.name = name;
    }

    /** Applies a function to the table as it is now, and translates the failures of both. */
    <T> T withTable(Function<Table, T> action) {
        try {
            return action.apply(load());
        } catch (NoSuchTableException | NoSuchNamespaceException e) {
            throw missing();
        } catch (RuntimeException e) {
            throw name.cannotRead(e);
        }
    }

    /** The same, for a table that must still be the one whose schema was taken. */
    <T> T withTable(Shape shape, Function<Table, T> action) {
        return withTable(table -> {
            if (!shape.tableUuid().equals(Shape.uuidOf(table))) {
                throw new PipelineException("Table " + name + " was dropped and created again after its schema was"
                        + " looked up: its UUID was " + shape.tableUuid() + " and is now " + Shape.uuidOf(table)
                        + ". Build the pipeline again, from catalog.table(...) on.");
            }
            return action.apply(table);
        });
    }

    @Override
    public void close() {
        if (catalog != null) {
            CatalogSettings.close(catalog);
            catalog = null;
        }
    }

    private Table load() {
        if (catalog == null) {
            IcebergVersion.check();
            if (name.catalog().isYetToBeCreated()) {
                throw missing();
            }
            catalog = name.catalog().connect();
        }
        Table table = catalog.loadTable(Identifiers.tableIdentifier(name.parts()));
        AwsSdk.requireFor(table);
        return table;
    }

    private PipelineException missing() {
        return new PipelineException("Table " + name + " does not exist");
    }
}
