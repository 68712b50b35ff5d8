package dev.tidewater.internal.engine;

import dev.tidewater.internal.side.OpenCommit;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.TaskResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Holds results back until all records of an {@link OpenCommit} have been read again, since it is checked as a whole. */
public final class Repetition {
    private final Map<String, Long> awaited = new HashMap<>();
    private final List<TaskResult> held = new ArrayList<>();
    private Map<String, Long> openEnds = Map.of();

    /** A bounded run's ends, moved up to those of a commit that was begun after they were frozen. */
    public static Map<String, Long> reaching(Map<String, Long> ends, SourcePosition stored, Discovery found) {
        Map<String, Long> open = OpenCommit.endsIn(stored);
        Map<String, Long> later = new HashMap<>(ends);
        found.backlog().stream()
                .map(range -> range.split().id())
                .filter(open::containsKey)
                .forEach(split -> later.merge(split, open.getOrDefault(split, 0L), Math::max));
        return later;
    }

    /** Begins a generation. Records that its work lacks are not waited for, and make the check fail. */
    public void expect(SourcePosition claimed, List<Assignment> work) {
        openEnds = OpenCommit.endsIn(claimed);
        awaited.clear();
        for (Assignment assignment : work) {
            Long end = openEnds.get(assignment.split());
            if (end != null && end > assignment.range().from()) {
                awaited.put(assignment.split(), Math.min(end, assignment.range().to()));
            }
        }
    }

    /** The same work, which says of each range whether it is waited for. */
    public List<Assignment> marked(List<Assignment> work) {
        return work.stream()
                .map(assignment -> awaited.containsKey(assignment.split()) ? assignment.awaited() : assignment)
                .toList();
    }

    public boolean isWaiting() {
        return !awaited.isEmpty();
    }

    /** How far the held results reach into the open commit, in all splits together. */
    public long offsetsHeld() {
        return held.stream()
                .flatMap(result -> result.ranges().stream())
                .mapToLong(range -> {
                    long end = openEnds.getOrDefault(range.split().id(), range.from());
                    return Math.max(0, Math.min(end, range.to()) - range.from());
                })
                .sum();
    }

    /** Takes results, and returns those that may be committed now. */
    public List<TaskResult> pass(List<TaskResult> results) {
        held.addAll(results);
        results.stream()
                .flatMap(result -> result.ranges().stream())
                .forEach(range ->
                        awaited.computeIfPresent(range.split().id(), (split, end) -> end <= range.to() ? null : end));
        return awaited.isEmpty() ? release() : List.of();
    }

    /** Where reading goes on: at the stored position, or past the results that are held. */
    public SourcePosition readUpTo(Position stored) {
        return Positions.advanced(stored, held);
    }

    /** Hands over whatever is held. */
    public List<TaskResult> release() {
        List<TaskResult> results = List.copyOf(held);
        held.clear();
        return results;
    }
}
