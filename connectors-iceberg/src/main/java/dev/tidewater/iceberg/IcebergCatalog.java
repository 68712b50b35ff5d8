package dev.tidewater.iceberg;

import dev.tidewater.NamespaceInfo;
import dev.tidewater.PipelineException;
import dev.tidewater.TableInfo;
import dev.tidewater.iceberg.internal.catalog.CatalogSettings;
import dev.tidewater.iceberg.internal.catalog.Identifiers;
import dev.tidewater.iceberg.internal.catalog.Namespaces;
import dev.tidewater.iceberg.internal.commit.TableSettings;
import dev.tidewater.iceberg.internal.commit.Tables;
import dev.tidewater.spi.IcebergBackedCatalog;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * An Iceberg catalog. This is a description: nothing is opened or created until it is used.
 *
 * <pre>{@code
 * IcebergCatalog lake = IcebergCatalog.local(Path.of("warehouse"));
 * Sink clicks = lake.table("db.clicks").partitionedBy("day(ts)");
 * }</pre>
 */
public final class IcebergCatalog implements IcebergBackedCatalog {
    private static final long serialVersionUID = 1L;

    private static final String ACCESS_DELEGATION = "header.X-Iceberg-Access-Delegation";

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

    /** A REST catalog. Give it a warehouse, credentials or headers with {@link #property}. */
    public static IcebergCatalog rest(String name, String uri) {
        return of(name, Map.of("type", "rest", "uri", uri));
    }

    /**
     * A catalog of Apache Polaris, reached with OAuth2 client credentials and all of the principal's roles. Keys to its
     * storage come from the catalog, and are renewed as long as a pipeline runs.
     *
     * @param uri such as {@code https://polaris.example.com/api/catalog}
     * @param warehouse the name of the catalog in Polaris, which is also its name here
     */
    public static IcebergCatalog polaris(String uri, String warehouse, String clientId, String clientSecret) {
        Objects.requireNonNull(clientId, "clientId");
        Objects.requireNonNull(clientSecret, "clientSecret");
        return rest(warehouse, uri)
                .property("warehouse", warehouse)
                .property("rest.auth.type", "oauth2")
                .property("oauth2-server-uri", uri.replaceFirst("/+$", "") + "/v1/oauth/tokens")
                .property("credential", clientId + ":" + clientSecret)
                .property("scope", "PRINCIPAL_ROLE:ALL")
                .property(ACCESS_DELEGATION, "vended-credentials");
    }

    /** Sets one of Iceberg's catalog properties, such as {@code scope}, {@code header.NAME} or {@code s3.endpoint}. */
    public IcebergCatalog property(String key, String value) {
        return new IcebergCatalog(settings.with(key, Objects.requireNonNull(value, key)));
    }

    /** Does not ask the catalog for keys to its storage, which one that has none to give would answer with an error. */
    public IcebergCatalog withoutVendedCredentials() {
        return new IcebergCatalog(settings.with(ACCESS_DELEGATION, null));
    }

    @Override
    public String name() {
        return settings.name();
    }

    /** Dots separate namespaces, to any depth. Put a part that holds a dot in backticks or double quotes. */
    @Override
    public IcebergTable table(String name) {
        return new IcebergTable(TableSettings.of(settings, Identifiers.table(name)));
    }

    @Override
    public List<String> namespaces() {
        return new Namespaces(settings).top();
    }

    @Override
    public List<String> namespaces(String parent) {
        return new Namespaces(settings).inside(parent);
    }

    @Override
    public boolean hasNamespace(String name) {
        return new Namespaces(settings).exists(name);
    }

    @Override
    public void createNamespace(String name, Map<String, String> properties) {
        if (!new Namespaces(settings).createIfMissing(name, properties)) {
            throw new PipelineException("Namespace " + settings + "." + name + " already exists");
        }
    }

    @Override
    public boolean createNamespaceIfMissing(String name) {
        return new Namespaces(settings).createIfMissing(name, Map.of());
    }

    @Override
    public NamespaceInfo describeNamespace(String name) {
        return new Namespaces(settings).describe(name);
    }

    @Override
    public void dropNamespace(String name) {
        if (!dropNamespaceIfExists(name)) {
            throw new Namespaces(settings).missing(name);
        }
    }

    @Override
    public boolean dropNamespaceIfExists(String name) {
        return new Namespaces(settings).dropIfExists(name);
    }

    @Override
    public List<String> tables(String namespace) {
        return new Namespaces(settings).tablesInside(namespace);
    }

    @Override
    public boolean hasTable(String name) {
        return new Tables(settings).describe(name).isPresent();
    }

    @Override
    public TableInfo describeTable(String name) {
        Tables tables = new Tables(settings);
        return tables.describe(name).orElseThrow(() -> tables.missing(name));
    }

    @Override
    public void dropTable(String name) {
        if (!dropTableIfExists(name)) {
            throw new Tables(settings).missing(name);
        }
    }

    /**
     * {@inheritDoc}
     *
     * <p>A Hadoop catalog refuses, since it can drop a table only by deleting its files.
     */
    @Override
    public boolean dropTableIfExists(String name) {
        return new Tables(settings).dropIfExists(name, false);
    }

    @Override
    public boolean purgeTableIfExists(String name) {
        return new Tables(settings).dropIfExists(name, true);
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
