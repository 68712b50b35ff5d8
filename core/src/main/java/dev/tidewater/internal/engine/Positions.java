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

/** The two ways in which one position follows from another. Neither does any I/O. */
final class Positions {
    static final String REPAIR = " Was the destination rolled back or replaced while the pipeline ran? Nothing was"
            + " committed; start the pipeline again to read on from what the destination holds.";

    private Positions() {}

    /**
     * The next generation. It records where new splits start, so that a start at "latest" or at a time is resolved once
     * and not again, later, after a crash.
     */
    static Position claimed(Optional<Position> stored, Discovery found, String owner, String destination) {
        Map<String, String> identity = new HashMap<>();
        Map<String, Long> offsets = new HashMap<>();
        stored.ifPresent(position -> {
            identity.putAll(position.source().identity());
            offsets.putAll(position.source().offsets());
        });
        identity.putAll(found.identity());
        found.backlog().forEach(range -> offsets.putIfAbsent(range.split().id(), range.from()));
        long generation = stored.map(Position::generation).orElse(0L) + 1;
        return new Position(owner, generation, newCommitId(), destination, new SourcePosition(identity, offsets));
    }

    /** The position after these results, which must be of its generation and continue it without gap or overlap. */
    static Position advanced(Position stored, List<TaskResult> results) {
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
        return new Position(
                stored.owner(),
                stored.generation(),
                newCommitId(),
                stored.destination(),
                new SourcePosition(identity, offsets));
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
