package dev.tidewater.spi.engine;

import dev.tidewater.spi.SplitRange;
import java.io.Serializable;
import java.util.Map;

/**
 * A range for a task to read.
 *
 * @param backlogEnd the offset at which the task has caught up with what the split held when it was found
 * @param sourceIdentity the source's identity at that time, which is stored along with the range's progress
 */
public record Assignment(SplitRange range, long backlogEnd, Map<String, String> sourceIdentity)
        implements Serializable {
    /** The id of the range's split. */
    public String split() {
        return range.split().id();
    }

    /** How many offsets were waiting when the split was found. */
    public long backlog() {
        return backlogEnd - range.from();
    }

    /** A part of this range, which begins within its backlog. */
    public Assignment piece(long from, long to) {
        return new Assignment(new SplitRange(range.split(), from, to), Math.min(to, backlogEnd), sourceIdentity);
    }
}
