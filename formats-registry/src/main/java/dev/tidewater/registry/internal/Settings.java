package dev.tidewater.registry.internal;

import java.io.Serializable;
import java.util.concurrent.ThreadLocalRandom;

/**
 * All that a user said of a registry.
 *
 * @param token the same in every deserialized copy, so that a JVM's tasks share a cache, and other logins do not
 */
public record Settings(long token, Access access, Writing writing) implements Serializable {
    /** Settings with a cache of their own. */
    public static Settings of(Access access, Writing writing) {
        return new Settings(ThreadLocalRandom.current().nextLong(), access, writing);
    }

    @Override
    public String toString() {
        return access.toString();
    }

    /** How messages that are written get their id. */
    public record Writing(String subject, boolean register, boolean latest, boolean idInHeader)
            implements Serializable {
        public static final Writing DEFAULT = new Writing("{topic}-{part}", true, false, false);

        /** Refuses a subject with an unknown placeholder. */
        public Writing {
            String rest = subject.replace("{topic}", "").replace("{part}", "").replace("{record}", "");
            if (subject.isBlank() || rest.contains("{")) {
                throw new IllegalArgumentException(
                        "'" + subject + "' is no subject: give text, which may hold {topic}, {part} and {record}");
            }
        }
    }
}
