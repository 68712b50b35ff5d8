package dev.tidewater.spi.engine;

import dev.tidewater.spi.SplitRange;
import java.io.Serializable;
import java.util.Map;

/**
 * A range for a task to read.
 *
 * @param backlogEnd the offset at which the task has caught up with what the split held when it was found
 * @param sourceIdentity what the stored identity lacked at that time; it is stored with the range's first progress
 * @param needsOrder whether the sink takes a split's rows from one task only
 * @param isAwaited whether nothing can be committed until some of it has been read
 */
public record Assignment(
        SplitRange range, long backlogEnd, Map<String, String> sourceIdentity, boolean needsOrder, boolean isAwaited)
        implements Serializable {
    /** A range that no commit waits for. */
    public Assignment(SplitRange range, long backlogEnd, Map<String, String> sourceIdentity, boolean needsOrder) {
        this(range, backlogEnd, sourceIdentity, needsOrder, false);
    }

    /** A range whose rows may reach the sink in any order. */
    public Assignment(SplitRange range, long backlogEnd, Map<String, String> sourceIdentity) {
        this(range, backlogEnd, sourceIdentity, false);
    }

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
        return new Assignment(
                new SplitRange(range.split(), from, to),
                Math.min(to, backlogEnd),
                sourceIdentity,
                needsOrder,
                isAwaited);
    }

    /** The same range, which commits wait for. */
    public Assignment awaited() {
        return new Assignment(range, backlogEnd, sourceIdentity, needsOrder, true);
    }
}
