package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.catalog.Identifiers;
import dev.tidewater.iceberg.internal.catalog.Namespaces;
import dev.tidewater.iceberg.internal.maintenance.MaintenanceProperties;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** The table that we create where there is none. */
public final class NewTable {
    // Iceberg reads these when it commits, and does not say which one it could not read.
    private static final List<String> NUMBERS = List.of(
            TableProperties.FORMAT_VERSION,
            TableProperties.MANIFEST_TARGET_SIZE_BYTES,
            TableProperties.MANIFEST_MIN_MERGE_COUNT,
            TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
            TableProperties.WRITE_PARTITION_SUMMARY_LIMIT);

    private final Schema schema;
    private final PartitionSpec spec;
    private final Map<String, String> properties = new HashMap<>();

    NewTable(TableSettings settings, Schema input) {
        this.schema = TypeUtil.assignIncreasingFreshIds(input);
        this.spec = PartitionText.parse(schema.columns().isEmpty() ? List.of() : settings.partitioning(), schema);
        properties.put(TableProperties.FORMAT_VERSION, "2");
        properties.put(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");
        properties.put(MaintenanceProperties.ENABLED, "true");
        putCatalogProperties(settings, CatalogProperties.TABLE_DEFAULT_PREFIX);
        if (needsVersion3(schema)) {
            properties.put(TableProperties.FORMAT_VERSION, "3");
        }
        properties.putAll(settings.properties());
        putCatalogProperties(settings, CatalogProperties.TABLE_OVERRIDE_PREFIX);
        MaintenanceProperties.addRetention(properties);
        for (String key : List.of(TableProperties.WRITE_DATA_LOCATION, TableProperties.WRITE_METADATA_LOCATION)) {
            properties.computeIfPresent(
                    key, (unused, path) -> settings.catalog().absolute(path));
        }
    }

    /** Creates the table unless it exists, and returns whether it did. */
    public static boolean createIfMissing(TableSettings settings, Schema schema) {
        TableIdentifier identifier = Identifiers.tableIdentifier(settings.name());
        String action = "Cannot create table " + settings;
        NewTable description;
        try {
            description = new NewTable(settings, schema);
            description.preview();
        } catch (PipelineException | IllegalArgumentException | IllegalStateException | ValidationException e) {
            throw new PipelineException(action + ": " + e.getMessage(), e);
        }
        return settings.catalog().call(action, catalog -> {
            try {
                description.create(catalog, identifier);
                return true;
            } catch (AlreadyExistsException e) {
                return false;
            }
        });
    }

    /** The metadata that the table would have, checked now: once it exists, it keeps even a mistaken property. */
    TableMetadata preview() {
        for (String key : NUMBERS) {
            String value = properties.get(key);
            if (value != null && !value.matches("\\d{1,18}")) {
                throw new PipelineException(key + " is '" + value + "', which is not a whole number");
            }
        }
        MaintenanceProperties.check(properties);
        LocationProviders.locationsFor("preview", properties);
        return TableMetadata.newTableMetadata(schema, spec, "preview", properties);
    }

    /** Whether a table was made to hold a position, before any record had given columns. */
    static boolean awaitsColumns(TableMetadata table) {
        return table.lastColumnId() == 0;
    }

    /** Gives such a table what it would have been created with. */
    TableMetadata complete(TableMetadata table) {
        TableMetadata whole = preview();
        return TableMetadata.buildFrom(table)
                .upgradeFormatVersion(Math.max(table.formatVersion(), whole.formatVersion()))
                .setCurrentSchema(whole.schema(), whole.lastColumnId())
                .setDefaultPartitionSpec(whole.spec())
                .build();
    }

    Table create(Catalog catalog, TableIdentifier identifier) {
        if (catalog instanceof SupportsNamespaces namespaces) {
            Namespaces.ensure(namespaces, identifier.namespace());
        }
        return catalog.createTable(identifier, schema, spec, properties);
    }

    private void putCatalogProperties(TableSettings settings, String prefix) {
        for (Map.Entry<String, String> entry : settings.catalog().properties().entrySet()) {
            if (entry.getKey().startsWith(prefix)) {
                properties.put(entry.getKey().substring(prefix.length()), entry.getValue());
            }
        }
    }

    private static boolean needsVersion3(Schema schema) {
        for (Types.NestedField field : TypeUtil.indexById(schema.asStruct()).values()) {
            if (field.type().typeId() == Type.TypeID.TIMESTAMP_NANO || field.initialDefault() != null) {
                return true;
            }
        }
        return false;
    }
}
