package dev.tidewater.spark.internal;

import dev.tidewater.Catalog;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.IcebergBackedCatalog;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.iceberg.spark.SparkUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.spark.sql.RuntimeConfig;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Iceberg's catalog for Spark. The session's settings, which Spark prints and logs, hold only a handle to the catalog's
 * properties. Handles last as long as the JVM, because each copy of a session opens its catalogs anew.
 */
public final class RegisteredCatalog extends SparkCatalog {
    private static final String HANDLE = "handle";
    private static final Pattern NAME = Pattern.compile("(?!spark_catalog$)[\\w-]+");
    private static final Map<Description, String> HANDLES = new ConcurrentHashMap<>();
    private static final Map<String, IcebergBackedCatalog> CATALOGS = new ConcurrentHashMap<>();

    public static synchronized void register(SparkSession spark, String name, Catalog catalog) {
        if (!(catalog instanceof IcebergBackedCatalog iceberg)) {
            throw new PipelineException(catalog + " is not an Iceberg catalog, so Spark cannot open it");
        }
        if (!NAME.matcher(name).matches()) {
            throw new PipelineException("A catalog's name in Spark has only letters, digits, '_' and '-', and is not"
                    + " spark_catalog: '" + name + "'");
        }
        String handle = HANDLES.computeIfAbsent(
                new Description(catalog.name(), Map.copyOf(iceberg.icebergProperties())),
                unused -> UUID.randomUUID().toString());
        CATALOGS.put(handle, iceberg);
        String key = "spark.sql.catalog." + name;
        RuntimeConfig settings = spark.conf();
        // Spark keeps a catalog that it has opened, and would go on reading the old one.
        if (settings.contains(key) && !handle.equals(settings.get(key + "." + HANDLE, ""))) {
            throw new PipelineException("This Spark session already has another catalog named '" + name + "'");
        }
        settings.set(key + "." + HANDLE, handle);
        // A cached table would hide what pipelines commit.
        settings.set(key + "." + CatalogProperties.CACHE_ENABLED, false);
        settings.set(key, RegisteredCatalog.class.getName());
    }

    @Override
    protected org.apache.iceberg.catalog.Catalog buildIcebergCatalog(String name, CaseInsensitiveStringMap options) {
        IcebergBackedCatalog catalog = CATALOGS.get(options.getOrDefault(HANDLE, ""));
        if (catalog == null) {
            throw new PipelineException("Catalog '" + name + "' was not registered in this JVM");
        }
        Map<String, String> properties = catalog.icebergProperties();
        Configuration hadoop = SparkUtil.hadoopConfCatalogOverrides(SparkSession.active(), name);
        PropertyUtil.propertiesWithPrefix(properties, "hadoop.").forEach(hadoop::set);
        try {
            // Under its own name, by which a JDBC catalog lists its tables.
            return CatalogUtil.buildIcebergCatalog(catalog.name(), properties, hadoop);
        } catch (RuntimeException e) {
            throw catalog.explain("Spark cannot open " + catalog, e);
        }
    }

    /** What makes two catalogs the same. */
    private record Description(String name, Map<String, String> properties) {
        @Override
        public String toString() {
            return name;
        }
    }
}
