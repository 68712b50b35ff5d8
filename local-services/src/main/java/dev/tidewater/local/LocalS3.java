package dev.tidewater.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.local.internal.S3Keys;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * A real S3 server, s3proxy, on loopback. It checks signatures, keeps its objects in memory, and runs in a JVM of its
 * own that ends when this one does. A client needs {@code org.apache.iceberg:iceberg-aws-bundle}.
 *
 * <pre>{@code
 * try (LocalS3 s3 = LocalS3.start()) {
 *     s3.createBucket("lake");
 *     FileIO files = CatalogUtil.loadFileIO("org.apache.iceberg.aws.s3.S3FileIO", s3.properties(), null);
 * }
 * }</pre>
 */
public final class LocalS3 implements AutoCloseable {
    private static final String SIGNATURE = "HmacSHA1";
    private static final DateTimeFormatter HTTP_DATE = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    private final StorageServer server = new StorageServer("S3Main", List.of());

    private LocalS3() {}

    /** Starts a server with no buckets. */
    public static LocalS3 start() {
        return new LocalS3();
    }

    /** The server's URL. Buckets are addressed by path. */
    public String endpoint() {
        return server.uri().toString();
    }

    /** The properties of Iceberg's {@code S3FileIO}, with keys that never lapse. */
    public Map<String, String> properties() {
        return Map.copyOf(withKey(S3Keys.ROOT_ID, S3Keys.ROOT_SECRET));
    }

    /** The same with temporary keys, which the server refuses from {@code lapse} on. */
    public Map<String, String> propertiesUntil(Instant lapse) {
        String id = S3Keys.temporaryId(lapse);
        Map<String, String> properties = withKey(id, S3Keys.temporarySecret(id));
        properties.put("s3.session-token", "session-token-" + lapse.toEpochMilli());
        properties.put("s3.session-token-expires-at-ms", Long.toString(lapse.toEpochMilli()));
        return Map.copyOf(properties);
    }

    /** Creates a bucket, which must not exist. */
    public void createBucket(String bucket) {
        upload("/" + bucket, new byte[0]);
    }

    /** Creates or replaces an object. */
    public void put(String bucket, String key, byte[] content) {
        upload("/" + bucket + "/" + key, content);
    }

    @Override
    public void close() {
        server.close();
    }

    private Map<String, String> withKey(String id, String secret) {
        return new HashMap<>(Map.of(
                "s3.endpoint",
                endpoint(),
                "s3.path-style-access",
                "true",
                "client.region",
                S3Keys.REGION,
                "s3.access-key-id",
                id,
                "s3.secret-access-key",
                secret));
    }

    // Signs with version 2 of the scheme, which is short enough to spare this JVM the AWS SDK.
    private void upload(String path, byte[] content) {
        try {
            String encoded = new URI(null, null, path, null).toASCIIString();
            String date = HTTP_DATE.format(Instant.now());
            Mac mac = Mac.getInstance(SIGNATURE);
            mac.init(new SecretKeySpec(S3Keys.ROOT_SECRET.getBytes(UTF_8), SIGNATURE));
            byte[] signature = mac.doFinal(("PUT\n\n\n" + date + "\n" + encoded).getBytes(UTF_8));
            String authorization =
                    "AWS " + S3Keys.ROOT_ID + ":" + Base64.getEncoder().encodeToString(signature);
            Answer answer = Http.send(HttpRequest.newBuilder(server.uri().resolve(encoded))
                    .header("Date", date)
                    .header("Authorization", authorization)
                    .PUT(HttpRequest.BodyPublishers.ofByteArray(content)));
            if (answer.status() != Answer.OK) {
                throw new IllegalStateException("S3 refused " + path + ": " + answer);
            }
        } catch (GeneralSecurityException | URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
