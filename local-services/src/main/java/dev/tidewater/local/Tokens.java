package dev.tidewater.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.local.FaultyProxy.Call;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Polaris's OAuth2 token endpoint, and the tokens that it has issued. */
final class Tokens {
    private static final String BASIC = "Basic ";
    private static final String BEARER = "Bearer ";
    private static final String EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";

    private final Map<String, Instant> lapses = new ConcurrentHashMap<>();

    Answer grant(Call call, Duration lifetime) {
        Map<String, String> form = decodeForm(new String(call.body(), UTF_8));
        String grantType = form.getOrDefault("grant_type", "");
        String authorization = authorization(call);
        String client = authorization.startsWith(BASIC)
                ? new String(Base64.getDecoder().decode(authorization.substring(BASIC.length())), UTF_8)
                : form.get("client_id") + ":" + form.get("client_secret");
        if (!grantType.equals("client_credentials") && !grantType.equals(EXCHANGE)) {
            return refusal(400, "unsupported_grant_type");
        }
        if (!Arrays.stream(form.getOrDefault("scope", "").split(" ", -1))
                .allMatch(scope -> scope.matches("PRINCIPAL_ROLE:.+"))) {
            return refusal(400, "invalid_scope");
        }
        boolean known = grantType.equals(EXCHANGE)
                ? isValid(form.get("subject_token"))
                : client.equals(PolarisRules.CLIENT_ID + ":" + PolarisRules.CLIENT_SECRET);
        if (!known) {
            return refusal(401, "unauthorized_client");
        }
        String token = "token-" + UUID.randomUUID();
        lapses.put(token, Instant.now().plus(lifetime));
        String json = "{\"access_token\":\"%s\",\"token_type\":\"bearer\",\"expires_in\":%s,"
                + "\"issued_token_type\":\"urn:ietf:params:oauth:token-type:access_token\"}";
        return new Answer(Answer.OK, json.formatted(token, lifetime.toSeconds()));
    }

    /** The token that a request bears, if it is one of ours, lapsed or not. */
    @Nullable
    String borneBy(Call call) {
        String authorization = authorization(call);
        String token = authorization.startsWith(BEARER) ? authorization.substring(BEARER.length()) : "";
        return lapses.containsKey(token) ? token : null;
    }

    boolean isValid(@Nullable String token) {
        return token != null && Instant.now().isBefore(lapses.getOrDefault(token, Instant.MIN));
    }

    void lapseAll() {
        lapses.replaceAll((token, lapse) -> Instant.MIN);
    }

    Set<String> issued() {
        return Set.copyOf(lapses.keySet());
    }

    static Map<String, String> decodeForm(@Nullable String form) {
        Map<String, String> fields = new HashMap<>();
        for (String field : String.valueOf(form).split("&", -1)) {
            String[] parts = field.split("=", 2);
            if (parts.length == 2) {
                fields.put(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8));
            }
        }
        return fields;
    }

    private static String authorization(Call call) {
        return String.valueOf(call.headers().getFirst("Authorization"));
    }

    private static Answer refusal(int status, String error) {
        return new Answer(status, "{\"error\":\"%s\",\"error_description\":\"Refused\"}".formatted(error));
    }
}
