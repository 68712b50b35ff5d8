package dev.tidewater.internal.engine;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.engine.TaskResult;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** How one position follows from another. Nothing here does any I/O. */
public final class Positions {
    static final String REPAIR = " Was the destination rolled back or replaced while the pipeline ran? Nothing was"
            + " committed; start the pipeline again to read on from what the destination holds.";

    private Positions() {}

    /**
     * Adds where new splits start. A claim stores that, so that a start at "latest" or at a time is resolved once and not
     * again, later, after a crash.
     */
    public static SourcePosition withNewSplits(Optional<SourcePosition> from, Discovery found) {
        Map<String, String> identity =
                new HashMap<>(from.map(SourcePosition::identity).orElse(Map.of()));
        Map<String, Long> offsets =
                new HashMap<>(from.map(SourcePosition::offsets).orElse(Map.of()));
        identity.putAll(found.identity());
        found.backlog().forEach(range -> offsets.putIfAbsent(range.split().id(), range.from()));
        return new SourcePosition(identity, offsets);
    }

    /** The newer position, with the older one's offsets for the splits that it lacks. */
    static SourcePosition withOffsetsOf(SourcePosition newer, SourcePosition older) {
        Map<String, Long> offsets = new HashMap<>(older.offsets());
        offsets.putAll(newer.offsets());
        return new SourcePosition(newer.identity(), offsets);
    }

    /** The next generation. */
    static Position claimed(Optional<Position> stored, SourcePosition source, String owner, String destination) {
        return new Position(owner, stored.map(Position::generation).orElse(0L) + 1, newCommitId(), destination, source);
    }

    /** The next commit of the same generation. */
    static Position next(Position stored, SourcePosition source) {
        return new Position(stored.owner(), stored.generation(), newCommitId(), stored.destination(), source);
    }

    /** The position after these results, which must be of its generation and continue it without gap or overlap. */
    static SourcePosition advanced(Position stored, List<TaskResult> results) {
        Map<String, String> identity = new HashMap<>(stored.source().identity());
        for (TaskResult result : results) {
            if (result.generation() != stored.generation()) {
                throw new PipelineException("a commit of generation " + result.generation()
                        + " was refused, because the stored position is of generation " + stored.generation() + "."
                        + REPAIR);
            }
            identity.putAll(result.sourceIdentity());
        }
        Map<String, Long> offsets = new HashMap<>(stored.source().offsets());
        List<SplitRange> ranges = results.stream()
                .flatMap(result -> result.ranges().stream())
                .sorted(Comparator.comparingLong(SplitRange::from))
                .toList();
        for (SplitRange range : ranges) {
            Long found = offsets.put(range.split().id(), range.to());
            if (found != null && found != range.from()) {
                throw wrongOffset(range.split().id(), range.from(), "it at " + found);
            }
        }
        return new SourcePosition(identity, offsets);
    }

    static void requireSameOffsets(Position expected, Position found) {
        expected.source().offsets().forEach((split, offset) -> {
            Long stored = found.source().offsets().get(split);
            if (!offset.equals(stored)) {
                throw wrongOffset(split, offset, stored == null ? "no offset for it" : "it at " + stored);
            }
        });
    }

    private static PipelineException wrongOffset(String split, long expected, String found) {
        return new PipelineException("a commit was refused, because it expected " + split + " at offset " + expected
                + " and found " + found + "." + REPAIR);
    }

    private static String newCommitId() {
        return UUID.randomUUID().toString();
    }
}
