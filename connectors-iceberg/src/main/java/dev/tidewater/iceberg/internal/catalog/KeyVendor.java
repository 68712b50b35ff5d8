package dev.tidewater.iceberg.internal.catalog;

import dev.tidewater.PipelineException;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.rest.ErrorHandlers;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.auth.AuthManager;
import org.apache.iceberg.rest.auth.AuthManagers;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.apache.iceberg.rest.responses.LoadCredentialsResponse;

/**
 * Fetches a table's temporary keys to S3 from its catalog. Each time it signs in anew, so it holds nothing that lapses.
 *
 * @param location where the keys must be valid
 * @param properties those of the table's FileIO, without keys
 */
record KeyVendor(CatalogSettings catalog, List<String> table, String location, Map<String, String> properties)
        implements Serializable {
    static final String KEY_ID = "s3.access-key-id";
    static final String SECRET_KEY = "s3.secret-access-key";
    static final String SESSION_TOKEN = "s3.session-token";
    static final String LAPSES_AT = "s3.session-token-expires-at-ms";

    private static final String ENDPOINT = "client.refresh-credentials-endpoint";

    /** Whether the keys came from the catalog, and the user has not chosen another way to keep them fresh. */
    static boolean areVended(Map<String, String> properties, CatalogSettings catalog) {
        return catalog.isRestCatalog()
                && properties.containsKey(SESSION_TOKEN)
                && !properties.get(SESSION_TOKEN).equals(catalog.ownValue(SESSION_TOKEN))
                && !properties.containsKey("client.credentials-provider")
                && Boolean.parseBoolean(properties.getOrDefault("client.refresh-credentials-enabled", "true"));
    }

    /** The properties without what lapses. */
    static Map<String, String> lasting(Map<String, String> properties) {
        Map<String, String> lasting = new HashMap<>(properties);
        // Polaris also gives the time under a name of its own.
        lasting.keySet().removeAll(List.of(KEY_ID, SECRET_KEY, SESSION_TOKEN, LAPSES_AT, "expiration-time"));
        if (lasting.containsKey(OAuth2Properties.CREDENTIAL)) {
            lasting.remove(OAuth2Properties.TOKEN);
        }
        return lasting;
    }

    /** Returns properties that hold keys. */
    Map<String, String> fetch() {
        String action = "Cannot get keys to S3 for table " + this;
        Map<String, Map<String, String>> grants;
        try {
            grants = properties.containsKey(ENDPOINT)
                    ? fromEndpoint()
                    : catalog.call(
                            action,
                            connected -> Grants.of(connected
                                    .loadTable(Identifiers.tableIdentifier(table))
                                    .io()));
        } catch (RuntimeException e) {
            throw catalog.faults().translate(action, e);
        }
        Map<String, String> keys = grants.getOrDefault(Grants.prefixOf(location, grants.keySet()), Map.of());
        if (!keys.keySet().containsAll(List.of(KEY_ID, SECRET_KEY, SESSION_TOKEN))) {
            throw new PipelineException(action + ": the catalog gave none for " + location);
        }
        return keys;
    }

    @Override
    public String toString() {
        return catalog.name() + "." + String.join(".", table);
    }

    private Map<String, Map<String, String>> fromEndpoint() {
        Map<String, String> once = new HashMap<>(properties);
        once.put(OAuth2Properties.TOKEN_REFRESH_ENABLED, "false");
        String endpoint = RESTUtil.resolveEndpoint(once.get(CatalogProperties.URI), once.get(ENDPOINT));
        try (RESTClient client = Reauthentication.client(once);
                AuthManager manager = AuthManagers.loadAuthManager(catalog.name(), once);
                AuthSession session = manager.catalogSession(client, once)) {
            Map<String, Map<String, String>> grants = new HashMap<>();
            client.withAuthSession(session)
                    .get(endpoint, LoadCredentialsResponse.class, Map.of(), ErrorHandlers.defaultErrorHandler())
                    .credentials()
                    .forEach(credential -> grants.put(credential.prefix(), credential.config()));
            return grants;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
