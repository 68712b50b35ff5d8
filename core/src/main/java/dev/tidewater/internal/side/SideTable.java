package dev.tidewater.internal.side;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.Background;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.TransientException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a side table, and to its marks: the offsets whose rows it holds although the anchor may not have passed
 * them. They are stored as a {@link Position}, in the same commit as the rows. Nobody claims a side table, so one that
 * gets no rows costs nothing.
 */
final class SideTable implements AutoCloseable {
    private static final String ANCHOR = "anchor";
    private static final String MARKS = "marks.";

    private final Side side;
    private final SinkCommitter committer;
    private final String destination;
    private final SinkWriter.Factory writers;
    private @Nullable Attempt unsettled;

    /** How much of the marks is still needed. */
    @FunctionalInterface
    interface Floors {
        /** The offset before which the split will not be read again, given the generation that stored the marks. */
        long of(String split, long generation);
    }

    private record Attempt(Optional<Position> expected, Position next) {}

    /** Creates the table if it is missing. Parallel tasks may race to do so. */
    SideTable(Side side, String pipeline, Schema input) {
        this.side = side;
        committer = side.sink().openCommitter(side.positionName(pipeline), input);
        try {
            destination = committer.ensureDestination();
            writers = committer.writerFactory();
        } catch (RuntimeException | Error e) {
            committer.close();
            throw e;
        }
    }

    void useBackground(Background background) {
        committer.useBackground(background);
    }

    String destination() {
        return destination;
    }

    SinkWriter openWriter(LongSupplier memoryLimit) {
        return writers.open(memoryLimit);
    }

    boolean areWritersOutdated() {
        return committer.areWritersOutdated();
    }

    Map<String, OffsetRanges> marks(Anchor anchor) {
        return marksIn(committer.position().filter(stored -> counts(stored, anchor)), anchor);
    }

    /**
     * Commits output with its marks. After a {@link TransientException}, the same call settles the outcome.
     *
     * @param isCurrent whether the anchor is still as given. If so, a later generation here was rolled back there. A
     *     task cannot ask, and gives null.
     * @return false if the run must claim again: the table has some of these rows, or a later generation has written
     */
    boolean commit(Anchor anchor, List<SideStaged> output, Floors floors, @Nullable BooleanSupplier isCurrent) {
        if (output.stream().anyMatch(staged -> !staged.destination().equals(destination))) {
            throw new PipelineException(side.sink() + " was dropped and created again while the pipeline was writing to"
                    + " it. Start the pipeline again to go on with the new table.");
        }
        committer.noteSourceSplits(anchor.position().source().offsets().keySet());
        Attempt refused = null;
        while (true) {
            if (unsettled == null) {
                Optional<Position> stored = committer.position();
                if (refused != null && stored.equals(refused.expected())) {
                    throw new PipelineException(
                            side.sink() + " refused a commit, although its position has not changed.");
                }
                Optional<Position> ours = stored.filter(position -> counts(position, anchor));
                long generation = ours.map(Position::generation).orElse(0L);
                Map<String, OffsetRanges> marks = marksIn(ours, anchor);
                // After a reset the later run's marks are of another epoch, and must not be replaced either.
                boolean isLater = stored.map(Position::generation).orElse(0L)
                                > anchor.position().generation()
                        && (ours.isPresent() || isCurrent != null);
                if ((isLater && (isCurrent == null || !isCurrent.getAsBoolean())) || overlap(marks, output)) {
                    return false;
                }
                marks.replaceAll((split, held) ->
                        held.minus(OffsetRanges.between(Long.MIN_VALUE, floors.of(split, generation))));
                output.forEach(staged ->
                        staged.written().forEach((split, more) -> marks.merge(split, more, OffsetRanges::plus)));
                unsettled = new Attempt(stored, positionOf(marks, anchor));
            }
            Attempt attempt = unsettled;
            try {
                committer.commit(attempt.expected(), attempt.next(), parts(output));
                unsettled = null;
                return true;
            } catch (PositionConflictException e) {
                unsettled = null;
                refused = attempt;
            }
        }
    }

    void discard(List<SideStaged> output) {
        committer.discard(parts(output));
    }

    @Override
    public void close() {
        committer.close();
    }

    private boolean counts(Position stored, Anchor anchor) {
        Map<String, String> identity = stored.source().identity();
        // Dead letters of an earlier life of the pipeline are history. Routed rows would be there twice.
        if (side.route() != null && !anchor.position().destination().equals(identity.get(ANCHOR))) {
            throw new PipelineException(side.sink() + " holds rows that pipeline '" + anchor.pipeline() + "' wrote"
                    + " while its position was in another table than the present anchor, so they would be written"
                    + " again. Name that table with .anchor(...), drop this one, or use a new pipeline name.");
        }
        return anchor.epoch().equals(identity.get(SourcePosition.EPOCH))
                && stored.destination().equals(destination);
    }

    private Position positionOf(Map<String, OffsetRanges> marks, Anchor anchor) {
        Position leader = anchor.position();
        Map<String, String> identity =
                new HashMap<>(Map.of(ANCHOR, leader.destination(), SourcePosition.EPOCH, anchor.epoch()));
        marks.forEach((split, held) -> {
            if (!held.isEmpty()) {
                identity.put(MARKS + split, held.toString());
                identity.compute(Anchor.REWOUND + split, (key, absent) -> anchor.rewound(split));
            }
        });
        return new Position(
                leader.owner(),
                leader.generation(),
                UUID.randomUUID().toString(),
                destination,
                new SourcePosition(identity, Map.of()));
    }

    private static Map<String, OffsetRanges> marksIn(Optional<Position> stored, Anchor anchor) {
        Map<String, String> identity =
                stored.map(position -> position.source().identity()).orElse(Map.of());
        Map<String, OffsetRanges> marks = new HashMap<>();
        identity.forEach((key, value) -> {
            if (key.startsWith(MARKS)) {
                marks.put(key.substring(MARKS.length()), OffsetRanges.parse(value));
            }
        });
        marks.keySet().removeIf(split -> !Objects.equals(identity.get(Anchor.REWOUND + split), anchor.rewound(split)));
        return marks;
    }

    private static boolean overlap(Map<String, OffsetRanges> marks, List<SideStaged> output) {
        return output.stream()
                .flatMap(staged -> staged.written().entrySet().stream())
                .anyMatch(written ->
                        marks.getOrDefault(written.getKey(), OffsetRanges.NONE).overlaps(written.getValue()));
    }

    private static List<Staged> parts(List<SideStaged> output) {
        return output.stream().flatMap(staged -> staged.parts().stream()).toList();
    }
}
