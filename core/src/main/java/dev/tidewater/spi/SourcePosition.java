package dev.tidewater.spi;

import java.io.Serializable;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How far a source has been read.
 *
 * @param identity what tells this source from another of the same name, in the source's own terms
 * @param offsets the next offset to read, by split id
 */
public record SourcePosition(Map<String, String> identity, Map<String, Long> offsets) implements Serializable {
    /**
     * The entry of the identity that ties routes and dead letters to this position. A source carries it along and ignores
     * it. A reset that moves every split back leaves it out, so that those tables take the rows that are read again.
     */
    public static final String EPOCH = "tidewater.epoch";

    /** The entry of the identity that holds {@link #completeThrough()}. A source ignores it. */
    public static final String COMPLETE_THROUGH = "tidewater.complete-through";

    /** The entry of the identity that holds the name from which an operator moved the position. A source ignores it. */
    public static final String FORMER_NAME = "tidewater.former-name";

    /** Keeps sorted copies. */
    public SourcePosition {
        identity = Collections.unmodifiableMap(new TreeMap<>(identity));
        offsets = Collections.unmodifiableMap(new TreeMap<>(offsets));
    }

    /** Whether other tables may hold rows of any split that is here, even of one whose offset has not moved. */
    public boolean hasSideOutputs() {
        return identity.containsKey(EPOCH);
    }

    /** This position, with these entries added or replaced. */
    public SourcePosition with(Map<String, String> moreIdentity, Map<String, Long> moreOffsets) {
        Map<String, String> allIdentity = new TreeMap<>(identity);
        allIdentity.putAll(moreIdentity);
        Map<String, Long> allOffsets = new TreeMap<>(offsets);
        allOffsets.putAll(moreOffsets);
        return new SourcePosition(allIdentity, allOffsets);
    }

    /**
     * This position, with the entries that were added, changed or dropped between two others. A {@link
     * TransactionalSink} stores that, since its tasks may be further on than the coordinator knows.
     */
    public SourcePosition amended(SourcePosition before, SourcePosition after) {
        return new SourcePosition(
                amended(identity, before.identity, after.identity), amended(offsets, before.offsets, after.offsets));
    }

    private static <T> Map<String, T> amended(Map<String, T> stored, Map<String, T> before, Map<String, T> after) {
        Map<String, T> result = new TreeMap<>(stored);
        result.keySet().removeIf(key -> before.containsKey(key) && !after.containsKey(key));
        after.forEach((key, value) -> {
            if (!value.equals(before.get(key))) {
                result.put(key, value);
            }
        });
        return result;
    }

    /** See {@link dev.tidewater.RunResult#completeThrough()}. */
    public Optional<Instant> completeThrough() {
        return Optional.ofNullable(identity.get(COMPLETE_THROUGH)).map(Instant::parse);
    }
}
