package dev.tidewater.iceberg.internal.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.sqlite.JDBC;

/** Iceberg's JDBC catalog on a SQLite file, with the warehouse in the same directory. */
final class SqliteCatalog {
    private static final String BUSY_TIMEOUT_MILLIS = "10000";

    private SqliteCatalog() {}

    static Path database(Path directory) {
        return directory.resolve("catalog.db");
    }

    static Catalog open(String name, Path directory) {
        try {
            Files.createDirectories(directory);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot create the directory " + directory, e);
        }
        try {
            return initialize(name, directory);
        } catch (UncheckedSQLException e) {
            // Iceberg looks for a column of its own and then adds it, and another process may come in between.
            if (String.valueOf(e.getCause()).contains("duplicate column")) {
                return initialize(name, directory);
            }
            throw e;
        }
    }

    private static Catalog initialize(String name, Path directory) {
        // SQLite decodes a URI's escapes. Iceberg's locations have none.
        String url = JDBC.PREFIX + database(directory).toUri();
        Map<String, String> properties = Map.of(
                CatalogProperties.URI,
                url,
                CatalogProperties.WAREHOUSE_LOCATION,
                "file://" + directory.toUri().getPath(),
                CatalogProperties.FILE_IO_IMPL,
                DurableFileIO.class.getName(),
                "jdbc.schema-version",
                "V1");
        Connections connections = new Connections(url);
        JdbcCatalog catalog = new JdbcCatalog(unused -> new DurableFileIO(), unused -> connections, true);
        try {
            catalog.initialize(name, properties);
            return catalog;
        } catch (RuntimeException e) {
            connections.close();
            throw e;
        }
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
