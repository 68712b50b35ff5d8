package dev.tidewater.iceberg.internal.catalog;

import dev.tidewater.PipelineException;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.EnvironmentUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * All that it takes to connect to a catalog.
 *
 * @param directory where the catalog lives, if it is our own local one
 */
public record CatalogSettings(
        String name,
        Map<String, String> properties,
        @Nullable String directory) implements Serializable {

    public static CatalogSettings local(Path directory) {
        return new CatalogSettings(
                SqliteCatalog.NAME,
                Map.of(),
                directory.toAbsolutePath().normalize().toString());
    }

    public static CatalogSettings of(String name, Map<String, String> properties) {
        if (!properties.containsKey(CatalogUtil.ICEBERG_CATALOG_TYPE)
                && !properties.containsKey(CatalogProperties.CATALOG_IMPL)) {
            throw new PipelineException("Catalog '" + name
                    + "' needs the property 'type' (rest, jdbc, hadoop, hive, glue and so on) or 'catalog-impl'");
        }
        CatalogSettings given = new CatalogSettings(name, Map.copyOf(properties), null);
        // To other catalogs a warehouse may be a name.
        if (!given.isHadoopCatalog() && !given.isJdbcCatalog()) {
            return given;
        }
        Map<String, String> anchored = new HashMap<>(properties);
        anchored.computeIfPresent(CatalogProperties.WAREHOUSE_LOCATION, (key, location) -> given.absolute(location));
        return new CatalogSettings(name, Map.copyOf(anchored), null);
    }

    /** A copy with a property set, or removed if the value is null. */
    public CatalogSettings with(String key, @Nullable String value) {
        if (directory != null) {
            throw new PipelineException("A local catalog takes no properties, such as '" + key + "'");
        }
        Map<String, String> changed = new HashMap<>(properties);
        changed.compute(key, (unused, old) -> value);
        return of(name, changed);
    }

    /** Anchors a relative local path, which a table would store as it is, and each reader resolve in its own way. */
    public String absolute(String location) {
        boolean anchored = location.isEmpty() || location.startsWith("/") || location.startsWith("file:/");
        return !anchored && new DurableFileIO(properties, null).isLocal(location)
                ? LocalFile.pathOf(location).normalize().toString()
                : location;
    }

    /** Whether connecting would create the catalog, which therefore has no tables. */
    public boolean isYetToBeCreated() {
        return directory != null && Files.notExists(SqliteCatalog.database(Path.of(directory)));
    }

    public Catalog connect() {
        try {
            return directory != null ? SqliteCatalog.open(Path.of(directory)) : build();
        } catch (RuntimeException e) {
            throw AwsSdk.isMissedBy(e)
                    ? AwsSdk.missing("Catalog " + name, null)
                    : faults().translate("Cannot connect to Iceberg catalog " + name, e);
        } catch (NoClassDefFoundError e) {
            if (AwsSdk.isMissedBy(e)) {
                throw AwsSdk.missing("Catalog " + name, e);
            }
            throw e;
        }
    }

    /** Connects for one step, and translates its failures. */
    public <T> T call(String action, Function<Catalog, T> step) {
        Catalog catalog = connect();
        try {
            return step.apply(catalog);
        } catch (RuntimeException e) {
            throw faults().translate(action, e);
        } finally {
            close(catalog);
        }
    }

    /** The properties by which Iceberg's runtime for an engine opens the same catalog. */
    public Map<String, String> icebergProperties() {
        if (directory != null) {
            return SqliteCatalog.propertiesFor(Path.of(directory));
        }
        Map<String, String> effective = new HashMap<>(properties);
        if (isRestCatalog()) {
            effective.remove(CatalogUtil.ICEBERG_CATALOG_TYPE);
            effective.put(CatalogProperties.CATALOG_IMPL, RestCatalog.class.getName());
        }
        // Otherwise this catalog would take it to Hadoop, which knows no such scheme.
        if (isJdbcCatalog()
                && properties
                        .getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, "")
                        .startsWith("s3://")
                && !HadoopSettings.areGiven(properties)) {
            effective.putIfAbsent(CatalogProperties.FILE_IO_IMPL, AwsSdk.S3_FILE_IO);
        }
        return effective;
    }

    public Faults faults() {
        return new Faults(Secrets.in(EnvironmentUtil.resolveAll(properties)));
    }

    public boolean isHadoopCatalog() {
        return isType(CatalogUtil.ICEBERG_CATALOG_TYPE_HADOOP, CatalogUtil.ICEBERG_CATALOG_HADOOP);
    }

    /**
     * Returns a table's FileIO, or a stand-in where that would write local files through Hadoop, or take temporary keys
     * to another JVM.
     */
    public FileIO filesOf(Table table, List<String> tableName) {
        AwsSdk.requireFor(table);
        FileIO io = AwsSdk.serves(table) ? new S3Files(this, tableName, table) : table.io();
        String type = table.io().getClass().getName();
        return type.equals(DurableFileIO.HADOOP_FILE_IO) || type.equals(AwsSdk.RESOLVING_FILE_IO)
                ? new DurableFileIO(properties, io)
                : io;
    }

    boolean isRestCatalog() {
        return isType(CatalogUtil.ICEBERG_CATALOG_TYPE_REST, CatalogUtil.ICEBERG_CATALOG_REST);
    }

    /** A property as the user gave it. Iceberg's REST client reads "env:NAME" from the environment. */
    @Nullable
    String ownValue(String key) {
        return EnvironmentUtil.resolveAll(properties).get(key);
    }

    public static void close(Catalog catalog) {
        try {
            if (catalog instanceof Closeable closeable) {
                closeable.close();
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(CatalogSettings.class).warn("Cannot close catalog {}", catalog.name(), e);
        }
    }

    @Override
    public String toString() {
        return name;
    }

    private Catalog build() {
        boolean hive = isType(CatalogUtil.ICEBERG_CATALOG_TYPE_HIVE, CatalogUtil.ICEBERG_CATALOG_HIVE);
        Map<String, String> effective = new HashMap<>(icebergProperties());
        // These write table metadata from this process, and through Hadoop unless told otherwise.
        if (hive || isJdbcCatalog() || isHadoopCatalog()) {
            effective.putIfAbsent(CatalogProperties.FILE_IO_IMPL, DurableFileIO.HADOOP_FILE_IO);
        }
        effective.replace(CatalogProperties.FILE_IO_IMPL, DurableFileIO.HADOOP_FILE_IO, DurableFileIO.class.getName());
        String warehouse = properties.getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, "");
        if (isHadoopCatalog() && new DurableFileIO(properties, null).isLocal(warehouse)) {
            effective.putIfAbsent(CatalogProperties.LOCK_IMPL, LocalCommitLock.class.getName());
        }
        boolean needsHadoop = hive || isHadoopCatalog() || HadoopSettings.areGiven(properties);
        Object hadoop = needsHadoop ? HadoopSettings.configuration(properties) : null;
        if (!isRestCatalog()) {
            return CatalogUtil.buildIcebergCatalog(name, effective, hadoop);
        }
        // Not by name, which would depend on the thread's class loader.
        RestCatalog rest = new RestCatalog();
        rest.setConf(hadoop);
        rest.initialize(name, effective);
        return rest;
    }

    private boolean isJdbcCatalog() {
        return isType(CatalogUtil.ICEBERG_CATALOG_TYPE_JDBC, CatalogUtil.ICEBERG_CATALOG_JDBC);
    }

    private boolean isType(String type, String implementation) {
        return type.equals(properties
                        .getOrDefault(CatalogUtil.ICEBERG_CATALOG_TYPE, "")
                        .toLowerCase(Locale.ROOT))
                || implementation.equals(properties.get(CatalogProperties.CATALOG_IMPL));
    }
}
