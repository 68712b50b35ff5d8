package dev.tidewater.local;

import static java.util.stream.Collectors.joining;

import dev.tidewater.local.FaultyProxy.Call;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What Apache Polaris documents, enforced in front of Iceberg's REST server. This is not Polaris.
 *
 * <ul>
 *   <li>Tokens go to one client, for its credentials or a valid token, and only for {@code PRINCIPAL_ROLE:} scopes.
 *   <li>Any other request needs a token that has not lapsed. An unknown realm is a 404.
 *   <li>{@code warehouse} is the catalog's name, which then starts every path.
 *   <li>Temporary keys to S3 come with a table only if the request asks for them, and from the table's credentials
 *       endpoint. S3 refuses them once they lapse.
 *   <li>A table cannot be dropped with purge.
 * </ul>
 */
public final class PolarisRules {
    /** The name of the one catalog. */
    public static final String WAREHOUSE = "lakehouse";
    /** The id of the one client. */
    public static final String CLIENT_ID = "tidewater-client";
    /** That client's secret. */
    public static final String CLIENT_SECRET = "local-client-secret";
    /** The one realm, which a request names in the header {@code Polaris-Realm}. */
    public static final String REALM = "POLARIS";

    static final String BASE_PATH = "/api/catalog";

    private static final String V1 = BASE_PATH + "/v1/";
    private static final String CATALOG = V1 + WAREHOUSE + "/";
    private static final String REALM_HEADER = "Polaris-Realm";
    private static final String DELEGATION_HEADER = "X-Iceberg-Access-Delegation";
    private static final String VENDED = "vended-credentials";
    private static final String CREDENTIALS = "/credentials";
    private static final Pattern LOCATION = Pattern.compile("\"location\":\"([^\"]+)\"");

    private final LocalS3 s3;
    private final String s3Endpoint;
    private final Tokens tokens = new Tokens();
    private final Set<String> vendedSecrets = ConcurrentHashMap.newKeySet();
    private final AtomicInteger keyRefreshes = new AtomicInteger();
    private final AtomicInteger lapsedRequests = new AtomicInteger();
    private volatile Duration tokenLifetime = Duration.ofHours(1);
    private volatile Duration keyLifetime = Duration.ofHours(1);
    private volatile int lapsedStatus = 401;
    private volatile boolean realmRequired;
    private volatile boolean refreshOffered = true;

    PolarisRules(LocalS3 s3, String s3Endpoint) {
        this.s3 = s3;
        this.s3Endpoint = s3Endpoint;
    }

    /** New rules, which know none of these tokens. */
    PolarisRules another(String otherS3Endpoint) {
        return new PolarisRules(s3, otherS3Endpoint);
    }

    /** Sets how long new tokens last, in whole seconds. At first it is an hour. */
    public PolarisRules tokenLifetime(Duration lifetime) {
        tokenLifetime = lifetime;
        return this;
    }

    /** Sets how long new keys to S3 last. At first it is an hour. */
    public PolarisRules keyLifetime(Duration lifetime) {
        keyLifetime = lifetime;
        return this;
    }

    /** Sets the answer to a lapsed token: 401, as at first, or 419. */
    public PolarisRules lapsedStatus(int status) {
        lapsedStatus = status;
        return this;
    }

    /** Sets whether every request must name the realm. At first it need not. */
    public PolarisRules requireRealm(boolean required) {
        realmRequired = required;
        return this;
    }

    /** Sets whether keys name the endpoint at which to refresh them. At first they do. */
    public PolarisRules offerRefresh(boolean offered) {
        refreshOffered = offered;
        return this;
    }

    /** Ends every token now, before the time that its holder was told. */
    public void lapseTokens() {
        tokens.lapseAll();
    }

    /** How many tokens have been issued. */
    public int tokensIssued() {
        return tokens.issued().size();
    }

    /** How many requests were refused for a lapsed token. */
    public int lapsedRequests() {
        return lapsedRequests.get();
    }

    /** How often a credentials endpoint has given out keys. */
    public int keyRefreshes() {
        return keyRefreshes.get();
    }

    /** The client's secret, and every token and secret key so far, for a test to search for. */
    public Set<String> secrets() {
        Set<String> secrets = new HashSet<>(tokens.issued());
        secrets.addAll(vendedSecrets);
        secrets.add(CLIENT_SECRET);
        return secrets;
    }

    static Map<String, String> clientProperties(String uri) {
        return Map.ofEntries(
                Map.entry("type", "rest"),
                Map.entry("uri", uri),
                Map.entry("warehouse", WAREHOUSE),
                Map.entry("rest.auth.type", "oauth2"),
                Map.entry("oauth2-server-uri", uri + "/v1/oauth/tokens"),
                Map.entry("credential", CLIENT_ID + ":" + CLIENT_SECRET),
                Map.entry("scope", "PRINCIPAL_ROLE:ALL"),
                Map.entry("header." + REALM_HEADER, REALM),
                Map.entry("header." + DELEGATION_HEADER, VENDED));
    }

    Answer apply(Call call, Function<Call, Answer> server) {
        String realm = call.headers().getFirst(REALM_HEADER);
        if (realm == null ? realmRequired : !realm.equals(REALM)) {
            return Answer.error(404, "MissingOrInvalidRealm", "Missing or invalid realm");
        }
        String path = call.uri().getRawPath();
        if (path.equals(V1 + "oauth/tokens")) {
            return tokens.grant(call, tokenLifetime);
        }
        String token = tokens.borneBy(call);
        if (token == null) {
            return new Answer(401, "");
        }
        if (!tokens.isValid(token)) {
            lapsedRequests.incrementAndGet();
            return lapsedStatus == 401
                    ? new Answer(401, "")
                    : Answer.error(lapsedStatus, "AuthenticationTimeoutException", "The token has lapsed");
        }
        if (path.equals(V1 + "config")) {
            return config(call, server);
        }
        return path.startsWith(CATALOG)
                ? inCatalog(call, path.substring(CATALOG.length()), server)
                : Answer.error(404, "NotFoundException", "No such path");
    }

    private static Answer config(Call call, Function<Call, Answer> server) {
        if (!WAREHOUSE.equals(Tokens.decodeForm(call.uri().getRawQuery()).get("warehouse"))) {
            return Answer.error(404, "NotFoundException", "Unable to find warehouse");
        }
        Answer answer = server.apply(to("config", call));
        String overrides = "\"overrides\":{";
        return new Answer(
                answer.status(), answer.body().replace(overrides, overrides + "\"prefix\":\"" + WAREHOUSE + "\","));
    }

    private Answer inCatalog(Call call, String path, Function<Call, Answer> server) {
        if ("true".equals(Tokens.decodeForm(call.uri().getRawQuery()).get("purgeRequested"))) {
            return Answer.error(403, "ForbiddenException", "Unable to purge entity: drop with purge is disabled");
        }
        String request = call.method() + " " + path;
        boolean refresh = request.matches("GET namespaces/[^/]+/tables/[^/]+" + CREDENTIALS);
        boolean load = request.matches("GET namespaces/[^/]+/tables/[^/]+");
        boolean create = request.matches("POST namespaces/[^/]+/tables");
        String target = refresh ? path.substring(0, path.length() - CREDENTIALS.length()) : path;
        Answer answer = server.apply(to(target, call));
        boolean asked =
                String.valueOf(call.headers().getFirst(DELEGATION_HEADER)).contains(VENDED);
        Matcher location = LOCATION.matcher(answer.body());
        if (!(refresh || (asked && (load || create))) || !location.find()) {
            return answer;
        }
        // A table that has just been created is at the default location, which ends in its name.
        String table = create ? target + location.group(1).replaceFirst(".*/", "/") : target;
        String config = vend("v1/" + WAREHOUSE + "/" + table + CREDENTIALS);
        String credentials =
                "\"storage-credentials\":[{\"prefix\":\"%s\",\"config\":%s}]".formatted(location.group(1), config);
        if (refresh) {
            keyRefreshes.incrementAndGet();
            return new Answer(Answer.OK, "{" + credentials + "}");
        }
        return new Answer(
                Answer.OK,
                "{\"config\":" + config + "," + credentials + ","
                        + answer.body().substring(1));
    }

    private String vend(String refreshEndpoint) {
        Map<String, String> config =
                new HashMap<>(s3.propertiesUntil(Instant.now().plus(keyLifetime)));
        config.put("s3.endpoint", s3Endpoint);
        vendedSecrets.add(config.get("s3.secret-access-key"));
        vendedSecrets.add(config.get("s3.session-token"));
        if (refreshOffered) {
            config.put("client.refresh-credentials-endpoint", refreshEndpoint);
        }
        return config.entrySet().stream()
                .map(entry -> "\"%s\":\"%s\"".formatted(entry.getKey(), entry.getValue()))
                .collect(joining(",", "{", "}"));
    }

    private static Call to(String path, Call call) {
        String query = call.uri().getRawQuery();
        URI uri = URI.create("/v1/" + path + (query == null ? "" : "?" + query));
        return new Call(call.method(), uri, call.headers(), call.body());
    }
}
