package dev.tidewater.endtoend;

import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** Reads a catalog's tables with Iceberg's own reader. */
public record StoredRows(IcebergCatalog lake) {
    /** All rows of the current snapshot. */
    public List<Record> of(String table) {
        List<Record> rows = new ArrayList<>();
        try (CatalogConnection connection = lake.open();
                CloseableIterable<Record> all =
                        IcebergGenerics.read(connection.table(table)).build()) {
            all.forEach(rows::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    /** Each row as {@code Record(1, text)}. */
    List<String> printed(String table) {
        return of(table).stream().map(Record::toString).toList();
    }
}
