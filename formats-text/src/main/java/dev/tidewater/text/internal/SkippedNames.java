package dev.tidewater.text.internal;

import java.io.Serializable;
import java.util.HashSet;
import org.slf4j.LoggerFactory;

/** Names each field outside the schema once in the log, for all the decoders of one format. */
public final class SkippedNames implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int MAX_NAMES = 100;

    private final HashSet<String> named = new HashSet<>();
    private final int most;

    public SkippedNames() {
        this(MAX_NAMES);
    }

    /** Names no more than this many fields. */
    SkippedNames(int most) {
        this.most = most;
    }

    /** Whether a further name would still be logged. */
    synchronized boolean hasRoom() {
        return named.size() < most;
    }

    synchronized void add(String name) {
        if (hasRoom() && named.add(name)) {
            LoggerFactory.getLogger(SkippedNames.class)
                    .warn(
                            "Skipping the field {}, which is not in the schema.{}",
                            name,
                            hasRoom() ? "" : " Further skipped fields are counted, but not named.");
        }
    }
}
