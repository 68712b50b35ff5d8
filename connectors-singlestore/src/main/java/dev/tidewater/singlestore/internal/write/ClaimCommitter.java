package dev.tidewater.singlestore.internal.write;

import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Staged;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Claims and keeps books for tasks that commit for themselves. Only a claim changes the stored commit id. */
final class ClaimCommitter extends Committer {
    ClaimCommitter(Target target, String pipeline, @Nullable Destination destination) {
        super(target, pipeline, destination);
    }

    @Override
    public SinkWriter.Factory writerFactory() {
        LoadPlan plan = plan();
        String name = pipeline;
        return memoryLimit -> new TaskWriter(plan, name, memoryLimit);
    }

    @Override
    public OptionalLong commit(Optional<Position> expected, Position next, List<Staged> staged) {
        if (expected.isEmpty() || expected.get().generation() != next.generation()) {
            claim(expected, next);
        } else if (!expected.get().source().equals(next.source())) {
            amend(expected.get().source(), next);
        } else if (positions.read().filter(stored -> isOf(next, stored)).isEmpty()) {
            throw new PositionConflictException();
        }
        return OptionalLong.empty();
    }

    @Override
    public void discard(List<Staged> staged) {
        // Tasks stage nothing.
    }

    private void claim(Optional<Position> expected, Position next) {
        session.begin();
        Optional<Position> stored = positions.lock().map(Positions.Entry::position);
        if (isSameCommit(stored, Optional.of(next))) {
            session.rollBack();
            return;
        }
        if (!isSameCommit(stored, expected)) {
            throw positions.conflict();
        }
        Map<String, Long> moved = new HashMap<>();
        if (stored.isPresent()) {
            SourcePosition seen = expected.orElseThrow().source();
            SourcePosition now = stored.get().source();
            if (!now.identity().equals(seen.identity())
                    || !now.offsets().keySet().equals(seen.offsets().keySet())) {
                throw positions.conflict();
            }
            moved.putAll(now.offsets());
            moved.entrySet().removeAll(seen.offsets().entrySet());
        }
        positions.write(next.withSource(next.source().with(Map.of(), moved)), Map.of());
        session.commit();
    }

    // Tasks may be further on than the coordinator knows, so only the difference is applied.
    private void amend(SourcePosition before, Position next) {
        session.begin();
        Positions.Entry stored =
                positions.lock().filter(entry -> isOf(next, entry.position())).orElseThrow(positions::conflict);
        SourcePosition now = stored.position().source();
        SourcePosition amended = now.amended(before, next.source());
        stored.holders()
                .keySet()
                .removeIf(split ->
                        now.offsets().containsKey(split) && !amended.offsets().containsKey(split));
        positions.write(stored.position().withSource(amended), stored.holders());
        session.commit();
    }

    private static boolean isOf(Position claim, Position stored) {
        return stored.generation() == claim.generation() && stored.owner().equals(claim.owner());
    }
}
