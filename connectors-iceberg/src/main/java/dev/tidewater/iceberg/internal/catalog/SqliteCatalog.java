package dev.tidewater.iceberg.internal.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.sqlite.JDBC;

/** Iceberg's JDBC catalog on a SQLite file, with the warehouse in the same directory. */
public final class SqliteCatalog extends JdbcCatalog {
    static final String NAME = "local";

    private static final String BUSY_TIMEOUT_MILLIS = "10000";

    /** Engines load this class by name. */
    public SqliteCatalog() {
        super(
                unused -> new DurableFileIO(),
                properties -> new Connections(Objects.requireNonNull(properties.get(CatalogProperties.URI))),
                true);
    }

    static Path database(Path directory) {
        return directory.resolve("catalog.db");
    }

    static Catalog open(Path directory) {
        try {
            return connect(directory);
        } catch (UncheckedSQLException e) {
            // Iceberg looks for a column of its own and then adds it, and another process may come in between.
            if (String.valueOf(e.getCause()).contains("duplicate column")) {
                return connect(directory);
            }
            throw e;
        }
    }

    private static Catalog connect(Path directory) {
        SqliteCatalog catalog = new SqliteCatalog();
        try {
            catalog.initialize(NAME, propertiesFor(directory));
            return catalog;
        } catch (RuntimeException e) {
            catalog.close();
            throw e;
        }
    }

    static Map<String, String> propertiesFor(Path directory) {
        return Map.of(
                CatalogProperties.CATALOG_IMPL,
                SqliteCatalog.class.getName(),
                CatalogProperties.URI,
                // SQLite decodes a URI's escapes. Iceberg's locations have none.
                JDBC.PREFIX + database(directory).toUri(),
                CatalogProperties.WAREHOUSE_LOCATION,
                "file://" + directory.toUri().getPath(),
                CatalogProperties.FILE_IO_IMPL,
                DurableFileIO.class.getName(),
                "jdbc.schema-version",
                "V1");
    }

    /** The database lists tables by catalog name, so the name that an engine registers this under must not reach it. */
    @Override
    public void initialize(String registeredName, Map<String, String> properties) {
        Path warehouse = Path.of(Objects.requireNonNull(properties.get(CatalogProperties.WAREHOUSE_LOCATION))
                .substring("file://".length()));
        try {
            Files.createDirectories(warehouse);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot create the directory " + warehouse, e);
        }
        super.initialize(NAME, properties);
    }

    /** Goes round DriverManager, which loads every driver that there is, and misses those of an engine's job. */
    private static final class Connections extends JdbcClientPool {
        private final String url;

        Connections(String url) {
            super(url, Map.of());
            this.url = url;
        }

        @Override
        protected Connection newClient() {
            Properties pragmas = new Properties();
            pragmas.setProperty("busy_timeout", BUSY_TIMEOUT_MILLIS);
            // Deleting the journal is what commits, and only this level takes the deletion to the disk.
            pragmas.setProperty("synchronous", "EXTRA");
            try {
                return JDBC.createConnection(url, pragmas);
            } catch (SQLException e) {
                throw new UncheckedSQLException(e, "Cannot open %s", url);
            }
        }
    }
}
