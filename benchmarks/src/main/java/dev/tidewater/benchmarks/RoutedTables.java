package dev.tidewater.benchmarks;

import static dev.tidewater.benchmarks.Destination.require;

import dev.tidewater.benchmarks.contender.Catalogs;
import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.Shape;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;

/** A table for each value of {@link Workload#ROUTE}, which the contender creates. */
record RoutedTables(Path directory, Schema schema) implements Destination {
    @Override
    public void create() {
        throw new UnsupportedOperationException("Routes are created on demand");
    }

    /** Each table must hold only rows of its own route, and all together the expected rows. */
    @Override
    public long check(Checksum expected) throws IOException, SQLException {
        Checksum all = Checksum.EMPTY;
        long bytes = 0;
        try (Catalogs catalog = Catalogs.open(directory)) {
            for (int route = 0; route < Workload.ROUTES; route++) {
                TableIdentifier name = TableIdentifier.parse(Workload.ROUTE_PREFIX + route);
                // A small input may have no row for a route.
                if (catalog.tableExists(name)) {
                    Table table = catalog.loadTable(name);
                    require(table.location(), "columns", Shape.columnsOf(schema), Shape.columnsOf(table.schema()));
                    StoredFiles files = StoredFiles.of(table);
                    Checksum own = Checksum.ofParquet(schema, files.paths(), Workload.ROUTE + " = " + route);
                    require(table.location(), "count of its route's rows", files.rows(), own.rows());
                    all = all.plus(own);
                    bytes += files.bytes();
                }
            }
        }
        require("of every route in " + directory, "contents", expected, all);
        return bytes;
    }
}
