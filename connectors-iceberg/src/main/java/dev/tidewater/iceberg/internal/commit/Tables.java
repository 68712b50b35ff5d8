package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.PipelineException;
import dev.tidewater.TableInfo;
import dev.tidewater.iceberg.internal.catalog.CatalogSettings;
import dev.tidewater.iceberg.internal.catalog.Identifiers;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** Describes and drops a catalog's tables. */
public record Tables(CatalogSettings settings) {
    public Optional<TableInfo> describe(String name) {
        TableIdentifier identifier = identifier(name);
        if (settings.isYetToBeCreated()) {
            return Optional.empty();
        }
        return settings.call(action("load", name), catalog -> load(catalog, identifier))
                .map(table -> new TableInfo(
                        Identifiers.text(identifier),
                        table.location(),
                        table.schema(),
                        PartitionText.fields(table.spec()),
                        table.properties(),
                        table.formatVersion(),
                        table.refs().entrySet().stream()
                                .filter(ref -> ref.getValue().isBranch())
                                .collect(Collectors.toMap(
                                        Map.Entry::getKey, ref -> ref.getValue().snapshotId()))));
    }

    public boolean dropIfExists(String name, boolean purge) {
        TableIdentifier identifier = identifier(name);
        return !settings.isYetToBeCreated()
                && settings.call(action("drop", name), catalog -> {
                    // It would delete the directory whatever it was asked, even that of a namespace.
                    if (settings.isHadoopCatalog()) {
                        if (load(catalog, identifier).isEmpty()) {
                            return false;
                        }
                        if (!purge) {
                            throw new PipelineException(action("drop", name) + " and keep its files, because in a"
                                    + " Hadoop catalog they are the table. To delete them, use purgeTableIfExists.");
                        }
                    }
                    try {
                        return catalog.dropTable(identifier, purge);
                    } catch (NoSuchTableException | NoSuchNamespaceException e) {
                        return false;
                    }
                });
    }

    public PipelineException missing(String name) {
        return new PipelineException("Table " + settings + "." + name + " does not exist");
    }

    private static Optional<TableMetadata> load(Catalog catalog, TableIdentifier identifier) {
        try {
            // Any other kind is a metadata table, such as db.clicks.files.
            return catalog.loadTable(identifier) instanceof BaseTable table
                    ? Optional.of(table.operations().current())
                    : Optional.empty();
        } catch (NoSuchTableException | NoSuchNamespaceException e) {
            return Optional.empty();
        }
    }

    private static TableIdentifier identifier(String name) {
        return Identifiers.tableIdentifier(Identifiers.table(name));
    }

    private String action(String verb, String name) {
        return "Cannot " + verb + " table " + settings + "." + name;
    }
}
