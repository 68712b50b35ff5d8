package dev.tidewater.iceberg;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.catalog.CatalogSettings;
import dev.tidewater.iceberg.internal.catalog.Identifiers;
import dev.tidewater.iceberg.internal.commit.TableSettings;
import dev.tidewater.spi.IcebergBackedCatalog;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * An Iceberg catalog. This is a description: nothing is opened or created until a pipeline runs.
 *
 * <pre>{@code
 * IcebergCatalog lake = IcebergCatalog.local(Path.of("warehouse"));
 * Sink clicks = lake.table("db.clicks").partitionedBy("day(ts)");
 * }</pre>
 */
public final class IcebergCatalog implements IcebergBackedCatalog {
    private static final long serialVersionUID = 1L;

    private final CatalogSettings settings;

    private IcebergCatalog(CatalogSettings settings) {
        this.settings = settings;
    }

    /**
     * A catalog in a directory, with no server. It is Iceberg's JDBC catalog, named {@code local}, on the SQLite file
     * {@code catalog.db}, with the tables beside it. Several processes may use it at once.
     */
    public static IcebergCatalog local(Path directory) {
        return new IcebergCatalog(CatalogSettings.local(directory));
    }

    /**
     * Any catalog, by Iceberg's own properties: {@code type} or {@code catalog-impl}, {@code uri}, {@code warehouse}
     * and so on. A property that starts with {@code hadoop.} goes to Hadoop's configuration, without that prefix.
     */
    public static IcebergCatalog of(String name, Map<String, String> properties) {
        return new IcebergCatalog(CatalogSettings.of(name, properties));
    }

    @Override
    public String name() {
        return settings.name();
    }

    /** Dots separate namespaces, to any depth. Put a part that holds a dot in backticks or double quotes. */
    @Override
    public IcebergTable table(String name) {
        return new IcebergTable(
                new TableSettings(settings, Identifiers.table(name), List.of(), Map.of(), LostPosition.FAIL));
    }

    @Override
    public Map<String, String> icebergProperties() {
        return settings.icebergProperties();
    }

    @Override
    public PipelineException explain(String action, RuntimeException failure) {
        return settings.faults().translate(action, failure);
    }

    /** Connects, for reading and managing tables through Iceberg's own API. */
    public CatalogConnection open() {
        return new CatalogConnection(settings.connect());
    }

    @Override
    public String toString() {
        return "Iceberg catalog " + name();
    }
}
