package dev.tidewater.internal.side;

import dev.tidewater.spi.Position;
import dev.tidewater.spi.SourcePosition;
import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pipeline's own position, which is committed after every side table and is the only point to resume from.
 *
 * @param position as it was claimed or last committed
 */
public record Anchor(String pipeline, Position position) implements Serializable {
    /** With a split's name, the entry that changes whenever that split alone is to be read again. */
    static final String REWOUND = "tidewater.rewound.";

    /** Gives a position that has none its epoch. Marks count only in the epoch in which they were stored. */
    public static SourcePosition withEpoch(SourcePosition start) {
        return start.hasSideOutputs()
                ? start
                : start.with(Map.of(SourcePosition.EPOCH, UUID.randomUUID().toString()), Map.of());
    }

    /** Changes an identity so that no mark counts any more. */
    public static void dropMarks(Map<String, String> identity) {
        identity.keySet().removeIf(Anchor::decidesMarks);
    }

    /** Changes an identity so that the marks of this split count no more. */
    public static void dropMarks(Map<String, String> identity, String split) {
        if (identity.containsKey(SourcePosition.EPOCH)) {
            identity.put(REWOUND + split, UUID.randomUUID().toString());
        }
    }

    /** Whether marks that are stored under this anchor would count under another position. */
    public boolean sharesMarksWith(SourcePosition other) {
        Map<String, String> ours = position.source().identity();
        return Stream.concat(ours.keySet().stream(), other.identity().keySet().stream())
                .filter(Anchor::decidesMarks)
                .allMatch(key -> Objects.equals(ours.get(key), other.identity().get(key)));
    }

    /** The value of the split's {@link #REWOUND} entry. */
    @Nullable
    String rewound(String split) {
        return position.source().identity().get(REWOUND + split);
    }

    private static boolean decidesMarks(String key) {
        return key.equals(SourcePosition.EPOCH) || key.startsWith(REWOUND);
    }

    String epoch() {
        return Objects.requireNonNull(position.source().identity().get(SourcePosition.EPOCH));
    }
}
