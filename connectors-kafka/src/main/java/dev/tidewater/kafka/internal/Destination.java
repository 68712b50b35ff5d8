package dev.tidewater.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.HexFormat;
import java.util.UUID;

/** The topic that one pipeline writes to, and the names that are derived from the two. */
public record Destination(Connection connection, String topic, String pipeline) implements Serializable {
    /** How the names of all positions topics begin. */
    public static final String POSITIONS_PREFIX = "_tidewater-";

    private static final int MAX_READABLE_LENGTH = 80;

    String positionsTopic() {
        return POSITIONS_PREFIX + scope();
    }

    /** The transactional id under which coordinators write. */
    String claimId() {
        return "tidewater-" + scope() + "-claim";
    }

    /** The transactional id under which the task that holds this slot writes. */
    String slotId(int slot) {
        return "tidewater-" + scope() + "-" + slot;
    }

    /** A hash that is the same in every release, since names and stored records depend on it. */
    static long hash(String text) {
        UUID digest = UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
        return digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
    }

    // Either name may hold any character. The readable parts are for people, and the hash tells scopes apart.
    private String scope() {
        return readable(pipeline) + "-" + readable(topic) + "-"
                + HexFormat.of().toHexDigits(hash(pipeline.length() + ":" + pipeline + topic));
    }

    private static String readable(String name) {
        String plain = name.replaceAll("[^a-zA-Z0-9]", "-");
        return plain.substring(0, Math.min(plain.length(), MAX_READABLE_LENGTH));
    }
}
