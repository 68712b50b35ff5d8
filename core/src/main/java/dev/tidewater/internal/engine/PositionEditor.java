package dev.tidewater.internal.engine;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.PipelinePosition.Move;
import dev.tidewater.PipelinePosition.Offset;
import dev.tidewater.PipelinePosition.Report;
import dev.tidewater.PipelinePosition.Reset;
import dev.tidewater.Source;
import dev.tidewater.internal.route.AnchorCommitter;
import dev.tidewater.internal.route.RouteNames;
import dev.tidewater.internal.route.Routing;
import dev.tidewater.internal.side.Anchor;
import dev.tidewater.internal.side.OpenCommit;
import dev.tidewater.internal.side.Side;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.MessageSink;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SeekableSource;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransactionalSink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;

/** An operator's changes to a stored position. Each is a claim, so it fences whatever is running. */
public final class PositionEditor {
    private static final Duration RETRY_LIMIT = Duration.ofSeconds(10);

    private final Pipeline pipeline;
    private final Retries retries;

    public PositionEditor(Pipeline pipeline) {
        this.pipeline = pipeline;
        retries = new Retries(pipeline.name(), RETRY_LIMIT);
    }

    public Optional<Report> show() {
        return read(pipeline.name())
                .filter(stored -> !OperatorNotes.isForgotten(stored.source()))
                .map(this::report);
    }

    public Reset plan(Function<SeekableSource, Source> start, Predicate<String> isMoved) {
        if (!(pipeline.flow().source() instanceof SeekableSource source)) {
            throw failure(pipeline.flow().source() + " has no times or offsets to go to. To read it all again, forget"
                    + " the position.");
        }
        if (pipeline.sink().isOverwrite()) {
            throw failure("an overwrite reads from its source's start in each run, whatever is stored.");
        }
        Position stored = requireStored();
        OperatorNotes.requireNotRenamed(stored.source());
        Discovery found = discover(start.apply(source), Optional.empty());
        Map<String, String> identity = new HashMap<>(stored.source().identity());
        boolean isSameSource = found.identity().entrySet().stream()
                .allMatch(entry ->
                        identity.getOrDefault(entry.getKey(), entry.getValue()).equals(entry.getValue()));
        identity.putAll(found.identity());
        identity.remove(SourcePosition.COMPLETE_THROUGH);

        Map<String, Long> before = isSameSource ? stored.source().offsets() : Map.of();
        Map<String, Long> after = new HashMap<>(before);
        Map<String, Move> moves = new TreeMap<>();
        for (SplitRange range : found.backlog()) {
            String split = range.split().id();
            if (!isSameSource && !isMoved.test(split)) {
                throw failure("its offsets are of another cluster or topic, so give one for " + split + " too.");
            }
            Long from = before.get(split);
            long to = from == null || isMoved.test(split) ? range.from() : from;
            after.put(split, to);
            moves.put(split, new Move(split, from == null ? OptionalLong.empty() : OptionalLong.of(from), to));
        }
        // After a crash, side tables are ahead of the position. A split that does not go back still needs their marks.
        List<String> rewound = before.keySet().stream()
                .filter(split -> after.getOrDefault(split, 0L) < before.getOrDefault(split, 0L))
                .toList();
        if (rewound.size() == before.size()) {
            Anchor.dropMarks(identity);
        } else {
            rewound.forEach(split -> Anchor.dropMarks(identity, split));
        }
        return new Reset() {
            @Override
            public List<Move> moves() {
                return List.copyOf(moves.values());
            }

            @Override
            public void apply() {
                replace(stored, OpenCommit.closed(new SourcePosition(identity, after)), "a reset");
            }
        };
    }

    public boolean forget() {
        Optional<Position> stored =
                read(pipeline.name()).filter(position -> !OperatorNotes.isForgotten(position.source()));
        stored.ifPresent(position -> replace(position, OperatorNotes.forgotten(), "forgetting the position"));
        return stored.isPresent();
    }

    public boolean accept() {
        Optional<Position> stored = read(pipeline.name())
                .filter(position -> OpenCommit.in(position.source()).isPresent());
        stored.ifPresent(position -> replace(position, OpenCommit.closed(position.source()), "accepting a commit"));
        return stored.isPresent();
    }

    // The old name goes first, so that the two names never both run from this position.
    public void renameTo(String name) {
        Pipeline.named(name);
        Position stored = requireStored();
        if (OpenCommit.in(stored.source()).isPresent()) {
            // A run that is alive would go on to commit marks under the old name, which the new one never reads.
            throw failure("a commit is under way, or was cut short. Let the pipeline commit once more, stop it, and"
                    + " try again.");
        }
        Optional<Position> taken = read(name);
        if (taken.filter(position -> !OperatorNotes.isForgotten(position.source()))
                .isPresent()) {
            throw failure("'" + name + "' has a position of its own in " + pipeline.sink() + ". Forget that first.");
        }
        SourcePosition source = OperatorNotes.withoutRename(stored.source(), name);
        replace(stored, OperatorNotes.renamed(source, name), "a rename");
        for (Side side : sideTables(source)) {
            retries.call(() -> {
                side.copyMarks(pipeline.name(), name);
                return true;
            });
        }
        try (SinkCommitter sink = retries.call(() -> pipeline.sink().openPositions(name))) {
            retries.call(() -> {
                sink.inheritFrom(pipeline.name());
                return true;
            });
        }
        SourcePosition moved = source.with(Map.of(SourcePosition.FORMER_NAME, pipeline.name()), Map.of());
        store(name, taken, moved, "a rename");
    }

    private List<Side> sideTables(SourcePosition stored) {
        List<Side> sides = new ArrayList<>();
        pipeline.deadLetters()
                .filter(letters -> !(letters.sink() instanceof MessageSink))
                .ifPresent(letters -> sides.add(new Side(letters.sink(), null)));
        try (SinkCommitter sink = retries.call(() -> pipeline.sink().openPositions(pipeline.name()))) {
            if (sink instanceof AnchorCommitter anchor) {
                Routing routing = anchor.routing();
                new RouteNames(stored, routing.most()).all().forEach(route -> sides.add(routing.side(route)));
            }
        }
        return sides;
    }

    private Report report(Position stored) {
        Map<String, Offset> splits = new TreeMap<>();
        stored.source()
                .offsets()
                .forEach((split, next) -> splits.put(split, new Offset(split, next, OptionalLong.empty())));
        Optional<String> problem = Optional.empty();
        try {
            OperatorNotes.requireNotRenamed(stored.source());
            for (SplitRange range : discover(pipeline.flow().source(), Optional.of(stored.source()))
                    .backlog()) {
                String split = range.split().id();
                splits.put(split, new Offset(split, range.from(), OptionalLong.of(range.length())));
            }
        } catch (PipelineException e) {
            problem = Optional.of(String.valueOf(e.getMessage()));
        }
        return new Report(
                stored.owner(),
                stored.generation(),
                new ArrayList<>(splits.values()),
                stored.source().completeThrough(),
                problem);
    }

    private void replace(Position stored, SourcePosition source, String action) {
        store(pipeline.name(), Optional.of(stored), source, action);
    }

    private void store(String name, Optional<Position> stored, SourcePosition source, String action) {
        String owner = UUID.randomUUID() + " (" + action + ")";
        try (SinkCommitter sink = retries.call(() -> pipeline.sink().openPositions(name))) {
            if (!retries.call(sink::position).equals(stored)) {
                throw new PositionConflictException();
            }
            String destination =
                    stored.map(Position::destination).orElseGet(() -> retries.call(sink::ensureDestination));
            // A transactional sink's claim moves no offset, since its tasks may be committing until they are fenced.
            boolean inTwoSteps = stored.isPresent() && pipeline.sink() instanceof TransactionalSink;
            Position claim = Positions.claimed(stored, inTwoSteps ? stored.get().source() : source, owner, destination);
            retries.call(() -> sink.commit(stored, claim, List.of()));
            if (inTwoSteps) {
                Optional<Position> claimed = retries.call(sink::position);
                if (!claimed.map(Position::source).equals(Optional.of(claim.source()))) {
                    throw new PositionConflictException();
                }
                Position next = Positions.next(claim, source);
                retries.call(() -> sink.commit(claimed, next, List.of()));
            }
        } catch (PositionConflictException e) {
            throw failure("it has moved meanwhile. Stop the pipeline, and try again.");
        }
    }

    private Position requireStored() {
        return read(pipeline.name())
                .filter(stored -> !OperatorNotes.isForgotten(stored.source()))
                .orElseThrow(() ->
                        failure(pipeline.sink() + " has none. Its first run begins at the source's chosen start."));
    }

    private Optional<Position> read(String name) {
        try (SinkCommitter sink = retries.call(() -> pipeline.sink().openPositions(name))) {
            return retries.call(sink::position);
        }
    }

    private Discovery discover(Source source, Optional<SourcePosition> from) {
        try (SplitEnumerator splits = retries.call(source::openEnumerator)) {
            return retries.call(() -> splits.discover(from));
        }
    }

    private PipelineException failure(String reason) {
        return new PipelineException("Cannot change the position of pipeline '" + pipeline.name() + "': " + reason);
    }
}
