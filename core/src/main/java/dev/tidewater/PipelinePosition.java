package dev.tidewater;

import dev.tidewater.internal.engine.PositionEditor;
import dev.tidewater.spi.SeekableSource;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * Shows and changes where a pipeline stands. It needs no engine, and each call connects for itself.
 *
 * <pre>{@code
 * PipelinePosition.Reset reset = PipelinePosition.of(clicks).resetTo(Instant.parse("2026-03-01T09:00:00Z"));
 * reset.moves().forEach(System.out::println); // a dry run
 * reset.apply();
 * }</pre>
 *
 * <p>A change takes the pipeline over, so a run that is still alive can commit nothing more. No row is changed.
 */
public final class PipelinePosition {
    private final PositionEditor editor;

    private PipelinePosition(Pipeline pipeline) {
        editor = new PositionEditor(pipeline);
    }

    /** The position that this pipeline's sink keeps under its name. */
    public static PipelinePosition of(Pipeline pipeline) {
        return new PipelinePosition(pipeline);
    }

    /** Empty if the pipeline has never run, or was forgotten. */
    public Optional<Report> show() {
        return editor.show();
    }

    /** Plans to read on from each partition's first record of this time or later. */
    public Reset resetTo(Instant time) {
        return reset(source -> source.startAt(time));
    }

    /** Plans to read on from these offsets, such as {@code Map.of("clicks-0", 120L)}. Other splits stay as they are. */
    public Reset resetTo(Map<String, Long> offsets) {
        return editor.plan(source -> source.startAt(offsets), offsets::containsKey);
    }

    /** Plans to read again all that the source still holds. */
    public Reset resetToEarliest() {
        return reset(SeekableSource::startAtEarliest);
    }

    /** Plans to pass over all that the source holds now. */
    public Reset resetToLatest() {
        return reset(SeekableSource::startAtLatest);
    }

    /**
     * Moves the position to a name that has none. The old name then refuses to start, until it is forgotten. If this is
     * cut short, call it again.
     */
    public void renameTo(String name) {
        editor.renameTo(name);
    }

    /** Makes the next run a first one, which begins at the source's chosen start. Returns whether there was a position. */
    public boolean forget() {
        return editor.forget();
    }

    /**
     * Lets the next run go on although it sends the records of a commit that was cut short to other routes, or sets others
     * aside, than that commit did. Some of them may then be written twice, or not at all. Returns whether there was such
     * a commit.
     */
    public boolean accept() {
        return editor.accept();
    }

    private Reset reset(Function<SeekableSource, Source> start) {
        return editor.plan(start, split -> true);
    }

    /**
     * A stored position, beside its source.
     *
     * @param owner the run that last claimed it
     * @param splits in the order of their names; finished files and snapshots are not listed
     * @param completeThrough see {@link RunResult#completeThrough()}
     * @param problem why the source cannot go on from here, or could not be asked; there is then no lag
     */
    public record Report(
            String owner,
            long generation,
            List<Offset> splits,
            Optional<Instant> completeThrough,
            Optional<String> problem) {
        /** The offsets that wait in all splits. */
        public OptionalLong lag() {
            return problem.isPresent()
                    ? OptionalLong.empty()
                    : OptionalLong.of(splits.stream()
                            .mapToLong(split -> split.lag().orElse(0))
                            .sum());
        }
    }

    /**
     * Where one split stands.
     *
     * @param next the next offset to read
     * @param lag how many offsets follow; empty if the source did not list the split
     */
    public record Offset(String split, long next, OptionalLong lag) {}

    /**
     * What a reset does to one split.
     *
     * @param from empty if the split has no offset, or has one of another cluster or topic
     */
    public record Move(String split, OptionalLong from, long to) {
        @Override
        public String toString() {
            if (from.isEmpty()) {
                return split + ": to " + to;
            }
            long distance = to - from.getAsLong();
            String effect = distance < 0 ? -distance + " to read again" : distance + " passed over";
            return split + ": " + from.getAsLong() + " to " + to + (distance == 0 ? "" : " (" + effect + ")");
        }
    }

    /** A reset that has been worked out, and has changed nothing yet. */
    public interface Reset {
        /** For each split, in the order of their names. */
        List<Move> moves();

        /**
         * Stores the new offsets.
         *
         * @throws PipelineException if the position has moved since this was planned, as it does while a run is alive
         */
        void apply();
    }
}
