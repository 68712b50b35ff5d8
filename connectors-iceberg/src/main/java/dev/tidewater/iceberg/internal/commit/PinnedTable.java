package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.catalog.Faults;
import dev.tidewater.iceberg.internal.catalog.Identifiers;
import dev.tidewater.iceberg.internal.catalog.SharedCatalog;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** A table by name, which from the first sight of it must stay the same table. */
final class PinnedTable implements AutoCloseable {
    private final TableSettings settings;
    private final TableIdentifier identifier;

    private @Nullable SharedCatalog catalog;
    private @Nullable BaseTable table;
    // Kept apart from the table, whose current() may go to the catalog.
    private @Nullable TableMetadata metadata;

    PinnedTable(TableSettings settings) {
        this.settings = settings;
        this.identifier = Identifiers.tableIdentifier(settings.name());
    }

    TableSettings settings() {
        return settings;
    }

    boolean isPinned() {
        return table != null;
    }

    /** Reads the table afresh, and returns false if it has yet to be created. */
    boolean refresh() {
        // A Hadoop table knows its metadata by number alone, and would take a recreated table for its own.
        if (table != null && !settings.catalog().isHadoopCatalog()) {
            try {
                TableMetadata current = table.operations().refresh();
                // Once a table has been found missing, Iceberg's operations accept any table of its name.
                if (current != null && current.uuid().equals(metadata().uuid())) {
                    metadata = current;
                    return true;
                }
            } catch (RuntimeException e) {
                if (Faults.mayPass(e)) {
                    throw e;
                }
            }
            // Loading it by name tells what became of it.
        }
        return load();
    }

    void create(NewTable description) {
        Catalog connected = catalog();
        try {
            pin(description.create(connected, identifier));
        } catch (RuntimeException e) {
            // Another process may have won the race, or our own request may have gone through after all.
            if (!load()) {
                throw e;
            }
        }
    }

    /** Gives a table without columns its first ones, unless another process has. */
    void complete(NewTable description) {
        refresh();
        if (NewTable.awaitsColumns(metadata())) {
            table().operations().commit(metadata(), description.complete(metadata()));
            refresh();
        }
    }

    BaseTable table() {
        return pinned(table);
    }

    /** As of the last refresh. */
    TableMetadata metadata() {
        return pinned(metadata);
    }

    FileIO io() {
        return settings.catalog().filesOf(table(), settings.name());
    }

    @Override
    public void close() {
        if (catalog != null) {
            catalog.close();
            catalog = null;
        }
    }

    PipelineException cannotWrite(RuntimeException reason) {
        return new PipelineException("Cannot write to table " + settings + ": " + reason.getMessage(), reason);
    }

    PipelineException recreated(String uuidBefore, String uuidNow) {
        return new PipelineException("Table " + settings + " was dropped and created again: its UUID was " + uuidBefore
                + " and is now " + uuidNow + ". Nothing written for the old table enters the new one. Start the"
                + " pipeline again to fill it.");
    }

    private boolean load() {
        if (table == null && settings.catalog().isYetToBeCreated()) {
            return false;
        }
        try {
            pin(catalog().loadTable(identifier));
            return true;
        } catch (NoSuchTableException | NoSuchNamespaceException e) {
            if (table != null) {
                throw new PipelineException(
                        "Table " + settings + " was dropped or renamed while the pipeline was writing to it", e);
            }
            return false;
        }
    }

    private void pin(Table loaded) {
        if (!(loaded instanceof BaseTable base)) {
            throw new PipelineException(settings + " is not a table that can be written to");
        }
        TableMetadata current = base.operations().current();
        if (metadata != null && !metadata.uuid().equals(current.uuid())) {
            throw recreated(metadata.uuid(), current.uuid());
        }
        table = base;
        metadata = current;
    }

    private Catalog catalog() {
        if (catalog == null) {
            catalog = SharedCatalog.open(settings.catalog());
        }
        return catalog.catalog();
    }

    private <T> T pinned(@Nullable T part) {
        if (part == null) {
            throw new PipelineException("Table " + settings + " does not exist");
        }
        return part;
    }
}
