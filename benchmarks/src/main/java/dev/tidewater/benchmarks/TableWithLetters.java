package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.contender.Catalogs;
import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.benchmarks.data.BadMessages;
import dev.tidewater.benchmarks.data.Checksum;
import java.io.IOException;
import java.sql.SQLException;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;

/** A table, and beside it one of dead letters, which must have each bad message's place and bytes. */
record TableWithLetters(OutputTable rows, Checksum letters) implements Destination {
    @Override
    public void create() {
        rows.create();
    }

    @Override
    public long check(Checksum expected) throws IOException, SQLException {
        try (Catalogs catalog = Catalogs.open(rows.directory())) {
            Table table = catalog.loadTable(TableIdentifier.parse(Workload.DEAD_LETTERS));
            StoredFiles files = StoredFiles.of(table);
            Destination.require(
                    table.location(), "contents", letters, Checksum.ofParquet(BadMessages.LETTERS, files.paths()));
            return files.bytes() + rows.check(expected);
        }
    }
}
