package dev.tidewater.registry.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.PipelineException;
import dev.tidewater.Secret;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How to reach a registry. */
public record Access(
        List<String> urls,
        @Nullable Login login,
        Map<String, String> headers,
        @Nullable Store trust,
        @Nullable Store keys,
        int timeoutMillis)
        implements Serializable {
    private static final int DEFAULT_TIMEOUT_MILLIS = 30_000;

    /** Takes base URLs with commas between them. Errors quote none, in case it holds a password. */
    public static Access at(String urls) {
        if (urls.contains("@")) {
            throw new IllegalArgumentException(
                    "A registry's URL is printed in plans and errors, so give the user and password to basicAuth");
        }
        List<String> bases = new ArrayList<>();
        for (String url : urls.split(",", -1)) {
            if (!isBaseUrl(url.strip())) {
                throw new IllegalArgumentException(
                        "A registry's URL must be like http://host:8081 or https://host/path, with no query");
            }
            bases.add(url.strip().replaceFirst("/+$", ""));
        }
        return new Access(List.copyOf(bases), null, Map.of(), null, null, DEFAULT_TIMEOUT_MILLIS);
    }

    public Access withLogin(Login value) {
        return new Access(urls, value, headers, trust, keys, timeoutMillis);
    }

    public Access withHeader(String name, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(name, oneLine(value, "The value of header " + name));
        return new Access(urls, login, Map.copyOf(more), trust, keys, timeoutMillis);
    }

    public Access withTrust(Store value) {
        return new Access(urls, login, headers, value, keys, timeoutMillis);
    }

    public Access withKeys(Store value) {
        return new Access(urls, login, headers, trust, value, timeoutMillis);
    }

    public Access withTimeout(Duration value) {
        if (value.toMillis() <= 0) {
            throw new IllegalArgumentException("A timeout must be at least a millisecond, not " + value);
        }
        return new Access(urls, login, headers, trust, keys, (int) Math.min(value.toMillis(), Integer.MAX_VALUE));
    }

    @Override
    public String toString() {
        return String.join(",", urls);
    }

    private static boolean isBaseUrl(String url) {
        try {
            URI uri = new URI(url);
            return ("http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme()))
                    && uri.getAuthority() != null
                    && uri.getQuery() == null
                    && uri.getFragment() == null;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    // The JDK's own refusal would quote the value.
    private static String oneLine(String value, String what) {
        if (value.contains("\n") || value.contains("\r")) {
            throw new PipelineException(what + " has a line break");
        }
        return value;
    }

    /** A password, or without a user a token. */
    public record Login(@Nullable String user, Secret secret) implements Serializable {
        String authorization() {
            return user == null
                    ? "Bearer " + oneLine(secret.reveal(), "The " + secret)
                    : "Basic " + Base64.getEncoder().encodeToString((user + ":" + secret.reveal()).getBytes(UTF_8));
        }
    }

    /** A key store, or without a password a PEM file. */
    public record Store(String path, @Nullable Secret password) implements Serializable {
        public static Store of(Path file, @Nullable Secret password) {
            return new Store(file.toAbsolutePath().toString(), password);
        }
    }
}
