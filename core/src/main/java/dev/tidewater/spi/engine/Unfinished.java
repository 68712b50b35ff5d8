package dev.tidewater.spi.engine;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.SplitRange;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What is left of each split's range in a bounded claim. */
final class Unfinished {
    private final Map<String, Assignment> bySplit = new LinkedHashMap<>();

    void reset(List<Assignment> work) {
        bySplit.clear();
        work.forEach(assignment -> bySplit.put(assignment.split(), assignment));
    }

    void remove(List<SplitRange> done) {
        for (SplitRange range : done) {
            bySplit.computeIfPresent(range.split().id(), (split, left) -> {
                long from = Math.max(left.range().from(), range.to());
                return from < left.range().to() ? left.piece(from, left.range().to()) : null;
            });
        }
    }

    /** The rest of each range, all of which counts as backlog. */
    List<Assignment> work() {
        return bySplit.values().stream()
                .map(work -> new Assignment(work.range(), work.range().to(), work.sourceIdentity(), work.needsOrder()))
                .toList();
    }

    boolean isEmpty() {
        return bySplit.isEmpty();
    }

    void requireEmpty() {
        bySplit.values().stream().findFirst().ifPresent(left -> {
            throw new PipelineException("the run should have ended with " + left.split() + " at offset "
                    + left.range().to() + ", but the stored position is "
                    + left.range().from());
        });
    }
}
