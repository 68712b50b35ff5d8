package dev.tidewater.flink.internal.catalog;

import dev.tidewater.Catalog;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.IcebergBackedCatalog;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.Factory;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.flink.FlinkCatalog;
import org.apache.iceberg.flink.FlinkCatalogFactory;
import org.apache.iceberg.flink.FlinkDynamicTableFactory;
import org.apache.iceberg.flink.source.IcebergTableSource;
import org.apache.iceberg.util.PropertyUtil;

/** Iceberg's catalog for Flink, made directly so that no secret passes through Flink's options or its catalog store. */
public final class RegisteredCatalog extends FlinkCatalog {
    private RegisteredCatalog(String name, Loader loader) {
        super(name, FlinkCatalogFactory.DEFAULT_DATABASE_NAME, loader.baseNamespace(), loader, false, -1);
    }

    @SuppressWarnings("deprecation") // Its replacement takes options, which Flink stores and prints.
    public static void register(TableEnvironment tables, String name, Catalog catalog) {
        if (!(catalog instanceof IcebergBackedCatalog iceberg)) {
            throw new PipelineException(catalog + " is not an Iceberg catalog, so Flink cannot open it");
        }
        RegisteredCatalog opened =
                new RegisteredCatalog(name, new Loader(iceberg, new HashMap<>(iceberg.icebergProperties())));
        try {
            tables.registerCatalog(name, opened);
        } catch (RuntimeException e) {
            opened.close();
            throw e;
        }
    }

    @Override
    public Optional<Factory> getFactory() {
        return Optional.of(new FlinkDynamicTableFactory(this) {
            @Override
            public DynamicTableSource createDynamicTableSource(Context table) {
                return TimeGuard.around((IcebergTableSource) super.createDynamicTableSource(table), table);
            }
        });
    }

    /** Keeps the catalog's own name, under which a JDBC catalog lists its tables. */
    private record Loader(IcebergBackedCatalog catalog, Map<String, String> properties) implements CatalogLoader {
        Namespace baseNamespace() {
            String base = properties.get(FlinkCatalogFactory.BASE_NAMESPACE);
            return base == null ? Namespace.empty() : Namespace.of(base.split("\\.", -1));
        }

        @Override
        public org.apache.iceberg.catalog.Catalog loadCatalog() {
            // Flink's own way to a configuration fails unless Hadoop is on the cluster's class path.
            Configuration hadoop = new Configuration();
            PropertyUtil.propertiesWithPrefix(properties, "hadoop.").forEach(hadoop::set);
            try {
                return CatalogUtil.buildIcebergCatalog(catalog.name(), properties, hadoop);
            } catch (RuntimeException e) {
                throw catalog.explain("Flink cannot open " + catalog, e);
            }
        }

        @Override
        public CatalogLoader clone() {
            return this;
        }

        @Override
        public String toString() {
            return catalog.name();
        }
    }
}
