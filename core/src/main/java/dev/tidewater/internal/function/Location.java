package dev.tidewater.internal.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.PipelineException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a function's file is. The address may hold credentials, so it is neither printed nor serialized. */
public final class Location implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int MAX_MEBIBYTES = 32;
    private static final int TIMEOUT_MILLIS = 30_000;

    private final transient @Nullable URI uri;
    private final String description;

    private Location(URI uri, String description) {
        this.uri = uri;
        this.description = description;
    }

    public static Location of(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("A function's URI cannot be empty");
        }
        // One letter before a colon is a drive.
        if (!text.strip().matches("(?s)[A-Za-z][A-Za-z0-9+.-]+:.*")) {
            return new Location(Path.of(text).toUri(), text);
        }
        URI uri = parse(text.strip());
        String scheme = uri.getScheme().toLowerCase(Locale.ROOT);
        if (scheme.equals("file")) {
            if (uri.getRawAuthority() != null) {
                throw new IllegalArgumentException(
                        "A function's file URI has no host: write file:///path, or the path");
            }
            return new Location(
                    Path.of(uri.getSchemeSpecificPart().replaceFirst("^//", "")).toUri(), text);
        }
        if (!scheme.equals("http") && !scheme.equals("https")) {
            throw new IllegalArgumentException("A function's URI is file, http or https, and not " + scheme);
        }
        // A slash in a password would end the authority early, and the rest would be printed as the path.
        if (uri.getHost() == null
                || (uri.getRawUserInfo() == null && uri.getRawAuthority().contains(":") && text.contains("@"))) {
            throw new IllegalArgumentException(
                    "A function's URI has no clear host. Percent-encode any /, ? or # in its user and password,"
                            + " and any @ but the one that follows them.");
        }
        String port = uri.getPort() < 0 ? "" : ":" + uri.getPort();
        return new Location(uri, scheme + "://" + uri.getHost() + port + uri.getRawPath());
    }

    byte[] read() {
        URI address = Objects.requireNonNull(uri, "a deserialized function cannot be fetched again");
        try {
            if (!address.getScheme().equals("file")) {
                return download(address);
            }
            try (InputStream in = Files.newInputStream(Path.of(address))) {
                return readWithinLimit(in);
            }
        } catch (NoSuchFileException e) {
            throw new PipelineException("there is no such file", e);
        } catch (IOException e) {
            // Not attached, because the JDK's messages may quote the whole URL.
            String reason = e.toString().replaceAll("(?i)https?://\\S+", "(the URL)");
            throw new PipelineException("it cannot be read: " + reason);
        }
    }

    @Override
    public String toString() {
        return description;
    }

    private static URI parse(String text) {
        try {
            return new URI(text);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(
                    "A function's URI is not valid: " + e.getReason() + " at index " + e.getIndex());
        }
    }

    // This client drops the Authorization header when a redirect leads to another host.
    private static byte[] download(URI address) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) address.toURL().openConnection();
        try {
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            connection.setRequestProperty("Accept", "*/*");
            if (address.getUserInfo() != null) {
                String credentials =
                        address.getUserInfo() + (address.getRawUserInfo().contains(":") ? "" : ":");
                connection.setRequestProperty(
                        "Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
            }
            if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
                throw new PipelineException("the server answered with status " + connection.getResponseCode());
            }
            byte[] body = readWithinLimit(connection.getInputStream());
            if (body.length < connection.getContentLengthLong()) {
                throw new PipelineException(
                        "the server sent only " + body.length + " of " + connection.getContentLengthLong() + " bytes");
            }
            return body;
        } finally {
            connection.disconnect();
        }
    }

    private static byte[] readWithinLimit(InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(MAX_MEBIBYTES << 20);
        if (in.read() >= 0) {
            throw new PipelineException("it is larger than the limit of " + MAX_MEBIBYTES + " MiB");
        }
        return bytes;
    }
}
