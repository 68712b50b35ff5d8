package dev.tidewater.iceberg.internal.catalog;

import dev.tidewater.PipelineException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;

/**
 * Gives the AWS SDK keys for each request, so that a file can stay open for longer than any of them lasts. It renews
 * them half-way to their end, which leaves the other half for clock skew and for a catalog that is down.
 */
public final class VendedKeys implements AwsCredentialsProvider {
    private static final String PROVIDER = "client.credentials-provider";
    private static final String HANDLE = "handle";
    // For a catalog that does not say. It is the least that AWS issues.
    private static final Duration ASSUMED_LIFETIME = Duration.ofMinutes(15);
    private static final Map<String, VendedKeys> BY_HANDLE = new ConcurrentHashMap<>();

    private final KeyVendor vendor;
    private @Nullable AwsCredentials keys;
    private Instant lapse = Instant.MIN;
    private Instant renewal = Instant.MIN;

    private VendedKeys(KeyVendor vendor) {
        this.vendor = vendor;
    }

    /** Returns the properties that make an S3FileIO in this JVM use the vendor's keys. */
    static Map<String, String> register(KeyVendor vendor) {
        String handle = UUID.randomUUID().toString();
        BY_HANDLE.put(handle, new VendedKeys(vendor));
        return Map.of(PROVIDER, VendedKeys.class.getName(), PROVIDER + "." + HANDLE, handle);
    }

    /** Iceberg calls this by name. */
    public static VendedKeys create(Map<String, String> properties) {
        return Objects.requireNonNull(BY_HANDLE.get(Objects.requireNonNull(properties.get(HANDLE))));
    }

    @Override
    public synchronized AwsCredentials resolveCredentials() {
        if (Instant.now().isAfter(renewal)) {
            renew();
        }
        return Objects.requireNonNull(keys);
    }

    private void renew() {
        try {
            Map<String, String> fresh = vendor.fetch();
            String lapsesAt = fresh.get(KeyVendor.LAPSES_AT);
            lapse = lapsesAt == null
                    ? Instant.now().plus(ASSUMED_LIFETIME)
                    : Instant.ofEpochMilli(Long.parseLong(lapsesAt));
            keys = AwsSessionCredentials.create(
                    fresh.get(KeyVendor.KEY_ID), fresh.get(KeyVendor.SECRET_KEY), fresh.get(KeyVendor.SESSION_TOKEN));
        } catch (PipelineException e) {
            if (!Instant.now().isBefore(lapse)) {
                throw e;
            }
            LoggerFactory.getLogger(VendedKeys.class).warn("{}. The present ones last until {}", e.getMessage(), lapse);
        }
        Instant now = Instant.now();
        renewal = now.plus(Duration.between(now, lapse).dividedBy(2));
    }
}
