package dev.tidewater.iceberg.internal.catalog;

import dev.tidewater.PipelineException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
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

    private final Supplier<Map<String, String>> vendor;
    private final InstantSource clock;
    private @Nullable AwsCredentials keys;
    private Instant lapse = Instant.MIN;
    private Instant renewal = Instant.MIN;

    VendedKeys(Supplier<Map<String, String>> vendor, InstantSource clock) {
        this.vendor = vendor;
        this.clock = clock;
    }

    /** Returns the properties that make an S3FileIO in this JVM use the vendor's keys. */
    static Map<String, String> register(KeyVendor vendor) {
        String handle = UUID.randomUUID().toString();
        BY_HANDLE.put(handle, new VendedKeys(vendor::fetch, InstantSource.system()));
        return Map.of(PROVIDER, VendedKeys.class.getName(), PROVIDER + "." + HANDLE, handle);
    }

    /** Iceberg calls this by name. */
    public static VendedKeys create(Map<String, String> properties) {
        return Objects.requireNonNull(BY_HANDLE.get(Objects.requireNonNull(properties.get(HANDLE))));
    }

    @Override
    public synchronized AwsCredentials resolveCredentials() {
        if (clock.instant().isAfter(renewal)) {
            renew();
        }
        return Objects.requireNonNull(keys);
    }

    private void renew() {
        try {
            Map<String, String> fresh = vendor.get();
            String lapsesAt = fresh.get(KeyVendor.LAPSES_AT);
            lapse = lapsesAt == null
                    ? clock.instant().plus(ASSUMED_LIFETIME)
                    : Instant.ofEpochMilli(Long.parseLong(lapsesAt));
            keys = AwsSessionCredentials.create(
                    fresh.get(KeyVendor.KEY_ID), fresh.get(KeyVendor.SECRET_KEY), fresh.get(KeyVendor.SESSION_TOKEN));
        } catch (PipelineException e) {
            if (!clock.instant().isBefore(lapse)) {
                throw e;
            }
            LoggerFactory.getLogger(VendedKeys.class).warn("{}. The present ones last until {}", e.getMessage(), lapse);
        }
        Instant now = clock.instant();
        renewal = now.plus(Duration.between(now, lapse).dividedBy(2));
    }
}
