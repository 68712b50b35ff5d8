package dev.tidewater.internal.engine;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.SourcePosition;
import java.util.HashMap;
import java.util.Map;

/** What an operator leaves in a position's identity. A position is never deleted, so that its generation keeps rising. */
final class OperatorNotes {
    private static final String FORGOTTEN = "forgotten";
    private static final String RENAMED = "renamed-to";

    private OperatorNotes() {}

    static SourcePosition forgotten() {
        return new SourcePosition(Map.of(FORGOTTEN, "true"), Map.of());
    }

    static boolean isForgotten(SourcePosition position) {
        return position.identity().containsKey(FORGOTTEN);
    }

    static boolean isRenamed(SourcePosition position) {
        return position.identity().containsKey(RENAMED);
    }

    static SourcePosition renamed(SourcePosition position, String name) {
        return position.with(Map.of(RENAMED, name), Map.of());
    }

    /** The position without the note of a rename to this name that was cut short. */
    static SourcePosition withoutRename(SourcePosition position, String name) {
        Map<String, String> identity = new HashMap<>(position.identity());
        identity.remove(RENAMED, name);
        SourcePosition unmarked = new SourcePosition(identity, position.offsets());
        requireNotRenamed(unmarked);
        return unmarked;
    }

    static void requireNotRenamed(SourcePosition position) {
        String name = position.identity().get(RENAMED);
        if (name != null) {
            throw new PipelineException("its position has moved to the name '" + name + "'. Run it under that name, or"
                    + " forget this position to start afresh.");
        }
    }
}
