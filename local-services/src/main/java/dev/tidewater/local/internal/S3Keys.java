package dev.tidewater.local.internal;

import java.time.Instant;
import java.util.Optional;

/** The keys that the local S3 accepts. A temporary key's id says when it lapses, so its issuer need not tell S3. */
public final class S3Keys {
    public static final String REGION = "us-east-1";
    public static final String ROOT_ID = "local-root-id";
    public static final String ROOT_SECRET = "local-root-secret";

    private static final String TEMPORARY = "temporary-id-";

    private S3Keys() {}

    public static String temporaryId(Instant lapse) {
        return TEMPORARY + lapse.toEpochMilli();
    }

    public static String temporarySecret(String id) {
        return id.replace("-id-", "-secret-");
    }

    /** The secret of a key that is valid now. */
    static Optional<String> secretOf(String id) {
        if (id.matches(TEMPORARY + "\\d{1,18}")) {
            Instant lapse = Instant.ofEpochMilli(Long.parseLong(id.substring(TEMPORARY.length())));
            return Instant.now().isBefore(lapse) ? Optional.of(temporarySecret(id)) : Optional.empty();
        }
        return id.equals(ROOT_ID) ? Optional.of(ROOT_SECRET) : Optional.empty();
    }
}
