package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.iceberg.internal.read.StoredRows;
import dev.tidewater.iceberg.internal.write.Destination;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A branch of a table, as a commit has found it.
 *
 * @param table one that stays as it is until it is committed to
 * @param reader reads some of its columns
 * @param destination takes rows that have all its columns
 */
public record TableView(
        BaseTable table, String branch, Function<Schema, StoredRows> reader, Supplier<Destination> destination) {
    TableMetadata metadata() {
        return table.operations().current();
    }

    @Nullable
    Snapshot head() {
        return table.snapshot(branch);
    }
}
