package dev.tidewater.spi.engine;

import dev.tidewater.spi.SplitRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Holds results back until they continue the position: a later piece of a divided split waits for the earlier ones. */
public final class CommitQueue {
    private final Map<String, Long> nextOffsets = new HashMap<>();
    private final List<TaskResult> waiting = new ArrayList<>();

    /** Notes where whole splits begin. */
    public void expect(List<Assignment> work) {
        work.forEach(assignment ->
                nextOffsets.put(assignment.split(), assignment.range().from()));
    }

    /** Takes results, in any order. */
    public void addAll(List<TaskResult> results) {
        waiting.addAll(results);
    }

    /** Removes and returns the results that can be committed now. */
    public List<TaskResult> takeReady() {
        List<TaskResult> ready = new ArrayList<>();
        int before;
        do {
            before = ready.size();
            for (Iterator<TaskResult> results = waiting.iterator(); results.hasNext(); ) {
                TaskResult result = results.next();
                if (result.ranges().stream().allMatch(this::isNext)) {
                    result.ranges()
                            .forEach(range -> nextOffsets.put(range.split().id(), range.to()));
                    ready.add(result);
                    results.remove();
                }
            }
        } while (ready.size() > before);
        return ready;
    }

    /** The results that are still held back. */
    public List<TaskResult> waiting() {
        return List.copyOf(waiting);
    }

    private boolean isNext(SplitRange range) {
        return Long.valueOf(range.from()).equals(nextOffsets.get(range.split().id()));
    }
}
