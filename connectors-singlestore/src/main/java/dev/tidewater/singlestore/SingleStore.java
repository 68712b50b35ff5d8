package dev.tidewater.singlestore;

import dev.tidewater.Catalog;
import dev.tidewater.NamespaceInfo;
import dev.tidewater.PipelineException;
import dev.tidewater.Secret;
import dev.tidewater.TableInfo;
import dev.tidewater.singlestore.internal.sql.Server;
import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.singlestore.internal.sql.Sql;
import dev.tidewater.singlestore.internal.sql.SqlTypes;
import dev.tidewater.singlestore.internal.sql.StoredTable;
import dev.tidewater.singlestore.internal.sql.TableName;
import dev.tidewater.singlestore.internal.write.Positions;
import dev.tidewater.singlestore.internal.write.StagedCommitter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * A SingleStore cluster as a catalog, whose namespaces are its databases. Each method that sets an option returns a
 * changed copy.
 *
 * <pre>{@code
 * SingleStore store = SingleStore.at("jdbc:singlestore://db.example.com:3306/?sslMode=verify-full")
 *         .user("loader")
 *         .password(Secret.fromEnvironment("SINGLESTORE_PASSWORD"));
 * Pipeline.named("orders").read(lake.table("db.orders")).write(store.table("shop.orders"));
 * }</pre>
 */
public final class SingleStore implements Catalog {
    private static final long serialVersionUID = 1L;

    private final Server server;
    private final Compression compression;

    private SingleStore(Server server, Compression compression) {
        this.server = server;
        this.compression = compression;
    }

    /**
     * The cluster at a URL of SingleStore's JDBC driver. Only its hosts are ever printed. To create tables, it must name
     * the master aggregator, or one that forwards to it.
     */
    public static SingleStore at(String jdbcUrl) {
        return new SingleStore(new Server(jdbcUrl, Map.of()), Compression.LZ4);
    }

    /** Sets the user to connect as. */
    public SingleStore user(String name) {
        return property("user", name);
    }

    /** Sets the password, which is looked up for each connection. */
    public SingleStore password(Secret password) {
        return property("password", password);
    }

    /** Sets a property of the driver, such as {@code sslMode}. One that the URL sets comes first. */
    public SingleStore property(String key, String value) {
        return property(key, Secret.of(value));
    }

    /** The same for a secret, such as {@code keyStorePassword}. */
    public SingleStore property(String key, Secret value) {
        return new SingleStore(server.with(key, value), compression);
    }

    /** Sets how loads are compressed. */
    public SingleStore compression(Compression kind) {
        return new SingleStore(server, Objects.requireNonNull(kind, "kind"));
    }

    /** The rows of a {@code SELECT}, whose columns have distinct names. */
    public SingleStoreSource query(String sql) {
        return SingleStoreSource.ofQuery(server, sql);
    }

    @Override
    public String name() {
        return server.toString();
    }

    /** Refers to {@code database.table}, or to a table of the URL's database. Put backticks around a part with a dot. */
    @Override
    public SingleStoreTable table(String name) {
        return SingleStoreTable.of(server, TableName.parse(name, server), compression);
    }

    @Override
    public List<String> namespaces() {
        return call("its databases", StoredTable::databases).stream()
                .map(TableName::quotedIfNeeded)
                .sorted()
                .toList();
    }

    /** Databases do not nest, so there are none. */
    @Override
    public List<String> namespaces(String parent) {
        requireNamespace(parent);
        return List.of();
    }

    @Override
    public boolean hasNamespace(String name) {
        return call(name, StoredTable::databases).contains(TableName.unquoted(name));
    }

    @Override
    public void createNamespace(String name, Map<String, String> properties) {
        if (!properties.isEmpty()) {
            throw new PipelineException("A database in SingleStore has no properties: " + properties.keySet());
        }
        call(name, session -> session.run("CREATE DATABASE " + Sql.name(TableName.unquoted(name))));
    }

    @Override
    public boolean createNamespaceIfMissing(String name) {
        boolean missing = !hasNamespace(name);
        if (missing) {
            createNamespace(name);
        }
        return missing;
    }

    @Override
    public NamespaceInfo describeNamespace(String name) {
        requireNamespace(name);
        return new NamespaceInfo(name, Map.of());
    }

    @Override
    public void dropNamespace(String name) {
        List<String> tables = tables(name);
        if (!tables.isEmpty()) {
            throw new PipelineException("The database " + name + " in " + server + " still holds " + tables);
        }
        call(name, session -> session.run("DROP DATABASE " + Sql.name(TableName.unquoted(name))));
    }

    @Override
    public boolean dropNamespaceIfExists(String name) {
        boolean exists = hasNamespace(name);
        if (exists) {
            dropNamespace(name);
        }
        return exists;
    }

    @Override
    public List<String> tables(String namespace) {
        requireNamespace(namespace);
        String database = TableName.unquoted(namespace);
        return call(namespace, session -> StoredTable.tablesIn(session, database)).stream()
                .filter(table -> !table.startsWith(StoredTable.OWN_PREFIX))
                .map(table -> new TableName(database, table).toString())
                .sorted()
                .toList();
    }

    @Override
    public boolean hasTable(String name) {
        return call(name, session -> StoredTable.identity(session, TableName.parse(name, server)))
                .isPresent();
    }

    /** The property {@code primary-key} lists that key's columns. There is no format version, which is given as 0. */
    @Override
    public TableInfo describeTable(String name) {
        StoredTable table = call(name, session -> StoredTable.require(session, TableName.parse(name, server)));
        Map<String, String> properties =
                table.primaryKey().isEmpty() ? Map.of() : Map.of("primary-key", String.join(", ", table.primaryKey()));
        return new TableInfo(
                table.name().toString(),
                name(),
                SqlTypes.schemaOf(table.columns()),
                List.of(),
                properties,
                0,
                Map.of());
    }

    /** Drops a table that exists, with its rows and the positions of the pipelines that write to it. */
    @Override
    public void dropTable(String name) {
        if (!dropTableIfExists(name)) {
            throw StoredTable.missing(TableName.parse(name, server));
        }
    }

    /** Drops a table if it exists, with its rows, and returns whether it did. */
    @Override
    public boolean dropTableIfExists(String name) {
        TableName table = TableName.parse(name, server);
        return call(name, session -> {
            if (StoredTable.identity(session, table).isEmpty()) {
                return false;
            }
            session.run("DROP TABLE " + table.sql());
            Positions.forget(session, table);
            StagedCommitter.dropStages(session, table);
            return true;
        });
    }

    @Override
    public boolean purgeTableIfExists(String name) {
        return dropTableIfExists(name);
    }

    @Override
    public String toString() {
        return name();
    }

    private void requireNamespace(String name) {
        if (!hasNamespace(name)) {
            throw new PipelineException("There is no database " + name + " in " + server);
        }
    }

    private <T> T call(String subject, Function<Session, T> work) {
        try (Session session = new Session(server, subject)) {
            return work.apply(session);
        }
    }
}
