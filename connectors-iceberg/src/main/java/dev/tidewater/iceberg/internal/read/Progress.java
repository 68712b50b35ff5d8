package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.SourcePosition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What a position says: the last snapshot that has been read in full, and the steps that have been begun since. Steps
 * may finish in any order, and one that has no progress may be missing.
 */
final class Progress {
    static final String TABLE = "table";
    // Tasks repeat a discovery's identity in each commit, so what moves needs a key that no discovery sets.
    static final String START = "start";
    // Present if the source reads the latest state of a branch, and not a past one.
    static final String BRANCH = "branch";
    private static final String SNAPSHOT = "snapshot";

    static final String HOW_TO_RESET = " To start afresh, overwrite the destination, or run under a new pipeline name,"
            + " which keeps the rows that were already written.";

    private final SourcePosition position;
    private final Map<Step, Map<String, Long>> steps = new LinkedHashMap<>();
    private final Map<String, List<Step>> byStart = new HashMap<>();
    private final Map<String, Long> offsets;
    private String read;

    private Progress(SourcePosition position) {
        this.position = position;
        offsets = new HashMap<>(position.offsets());
        read = position.identity().getOrDefault(SNAPSHOT, position.identity().getOrDefault(START, Step.NOTHING));
        position.offsets()
                .forEach((split, offset) -> Step.of(split)
                        .ifPresent(step -> steps.computeIfAbsent(step, unused -> new HashMap<>())
                                .put(split, offset)));
        steps.keySet()
                .forEach(step -> byStart.computeIfAbsent(step.from(), unused -> new ArrayList<>())
                        .add(step));
    }

    static Progress of(SourcePosition position) {
        Progress progress = new Progress(position);
        progress.fold();
        return progress;
    }

    /** Refuses a position that came from anything but this table. */
    static void requireSameTable(SourcePosition stored, String identity, Object name) {
        String found = stored.identity().get(TABLE);
        if (!identity.equals(found)) {
            throw new PipelineException((found == null
                            ? "The pipeline's position is not from an Iceberg table, and so not from " + name
                            : "The pipeline has been reading the table with UUID " + found + ", but " + name + " is "
                                    + identity + ": it is another table, or was dropped and created again")
                    + "." + HOW_TO_RESET);
        }
    }

    /** The last snapshot that has been read in full, with all before it, or {@link Step#NOTHING}. */
    String read() {
        return read;
    }

    /** The steps on record that begin here: one that has progress, or else any that were only claimed. */
    List<Step> stepsFrom(String snapshot) {
        List<Step> known = byStart.getOrDefault(snapshot, List.of());
        List<Step> begun = known.stream().filter(this::isBegun).toList();
        return begun.isEmpty() ? known : begun;
    }

    /** The steps that have progress and are not yet part of {@link #read}. */
    List<Step> begun() {
        return steps.keySet().stream().filter(this::isBegun).toList();
    }

    private boolean isBegun(Step step) {
        // A route or the dead letters may hold rows of a step whose offsets have not moved here.
        return position.hasSideOutputs() || offsetsOf(step).values().stream().anyMatch(offset -> offset > 0);
    }

    boolean isFinished(Step step) {
        Map<String, Long> parts = offsetsOf(step);
        return parts.size() == step.parts()
                && parts.entrySet().stream().allMatch(part -> part.getValue() == Step.endOf(part.getKey()));
    }

    long offset(String split) {
        return offsets.getOrDefault(split, 0L);
    }

    SourcePosition compacted() {
        Map<String, String> identity = new HashMap<>(position.identity());
        if (!read.equals(identity.getOrDefault(START, Step.NOTHING))) {
            identity.put(SNAPSHOT, read);
        }
        return new SourcePosition(identity, offsets);
    }

    private void fold() {
        for (List<Step> next = stepsFrom(read); next.size() == 1 && isFinished(next.get(0)); next = stepsFrom(read)) {
            read = next.get(0).next();
            drop(next.get(0));
        }
        // A step that was claimed and never begun holds a run to its snapshot, until another step takes its place.
        Set<Step> ahead = new HashSet<>();
        Deque<Step> unvisited = new ArrayDeque<>(stepsFrom(read));
        while (!unvisited.isEmpty()) {
            Step step = unvisited.remove();
            if (ahead.add(step)) {
                unvisited.addAll(stepsFrom(step.next()));
            }
        }
        for (Step step : List.copyOf(steps.keySet())) {
            if (!ahead.contains(step) && !isBegun(step)) {
                drop(step);
            }
        }
    }

    private void drop(Step step) {
        offsetsOf(step).keySet().forEach(offsets::remove);
        steps.remove(step);
        Objects.requireNonNull(byStart.get(step.from())).remove(step);
    }

    private Map<String, Long> offsetsOf(Step step) {
        return steps.getOrDefault(step, Map.of());
    }
}
