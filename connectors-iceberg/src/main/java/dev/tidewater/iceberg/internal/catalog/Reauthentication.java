package dev.tidewater.iceberg.internal.catalog;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.HTTPHeaders;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.auth.AuthConfig;
import org.apache.iceberg.rest.auth.AuthProperties;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.DefaultAuthSession;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.apache.iceberg.rest.auth.OAuth2Util;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Answers a refused token by fetching a new one with the client's credentials, and sending the request once more.
 * Iceberg refreshes tokens on a timer, but stops for good after a refresh that fails, and does not act on a refusal.
 */
final class Reauthentication {
    // The REST specification's status for a lapsed token, beside 401.
    private static final int AUTHENTICATION_TIMEOUT = 419;

    private final RESTClient http;
    private final AuthConfig config;
    // Once set, it stands in for Iceberg's own session.
    private volatile @Nullable RESTClient signedIn;

    private Reauthentication(RESTClient http, AuthConfig config) {
        this.http = http;
        this.config = config;
    }

    /** Opens a client for a catalog's properties. */
    static RESTClient client(Map<String, String> properties) {
        RESTClient http = HTTPClient.builder(properties)
                .uri(properties.get(CatalogProperties.URI))
                .withHeaders(RESTUtil.configHeaders(properties))
                .build();
        boolean oauth2 = properties
                        .getOrDefault(AuthProperties.AUTH_TYPE, AuthProperties.AUTH_TYPE_OAUTH2)
                        .equalsIgnoreCase(AuthProperties.AUTH_TYPE_OAUTH2)
                && !properties.containsKey("rest.sigv4-enabled");
        return oauth2
                        && !properties
                                .getOrDefault(OAuth2Properties.CREDENTIAL, "")
                                .isEmpty()
                ? new Reauthentication(http, AuthConfig.fromProperties(properties)).around(http)
                : http;
    }

    // A proxy, because the interface has some twenty forms of request, and gains more with each version of Iceberg.
    private RESTClient around(RESTClient client) {
        return (RESTClient) Proxy.newProxyInstance(
                RESTClient.class.getClassLoader(),
                new Class<?>[] {RESTClient.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "head", "get", "post", "delete" -> send(client, method, arguments);
                    case "withAuthSession" -> around(client.withAuthSession((AuthSession) arguments[0]));
                    default -> invoke(client, method, arguments);
                });
    }

    private @Nullable Object send(RESTClient client, Method method, Object[] arguments) throws Throwable {
        RESTClient used = signedIn;
        try {
            return invoke(used == null ? client : used, method, arguments);
        } catch (RESTException e) {
            if (!(e instanceof NotAuthorizedException) && Faults.httpStatus(e) != AUTHENTICATION_TIMEOUT) {
                throw e;
            }
            // A request that was refused so was not carried out, so even a commit can be sent again.
            return invoke(signInAfter(used), method, arguments);
        }
    }

    @SuppressWarnings("ReferenceEquality") // Whether another thread has signed in meanwhile.
    private synchronized RESTClient signInAfter(@Nullable RESTClient refused) {
        RESTClient current = signedIn;
        if (current == null || current == refused) {
            LoggerFactory.getLogger(Reauthentication.class).info("The catalog refused a token; fetching a new one");
            String token = OAuth2Util.fetchToken(
                            http.withAuthSession(AuthSession.EMPTY),
                            Map.of(),
                            config.credential(),
                            config.scope(),
                            config.oauth2ServerUri(),
                            config.optionalOAuthParams())
                    .token();
            current = http.withAuthSession(DefaultAuthSession.of(HTTPHeaders.of(OAuth2Util.authHeaders(token))));
            signedIn = current;
        }
        return current;
    }

    private static @Nullable Object invoke(RESTClient client, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(client, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() == null ? e : e.getCause();
        }
    }
}
