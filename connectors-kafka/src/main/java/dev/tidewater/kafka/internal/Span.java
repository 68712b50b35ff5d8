package dev.tidewater.kafka.internal;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Which part of each partition to read, and whether Kafka may have deleted some of it.
 *
 * @param mirror the consumer group that is told how far it has been committed
 */
public record Span(
        Bound start,
        @Nullable Bound end,
        boolean skipsLostOffsets,
        @Nullable String mirror) implements Serializable {
    public static final Span EVERYTHING = new Span(new Bound.Earliest(), null, false, null);

    public Span {
        if (start instanceof Bound.Time from
                && end instanceof Bound.Time to
                && from.instant().isAfter(to.instant())) {
            throw new IllegalArgumentException("The start, " + from + ", is after the end, " + to);
        }
    }

    public Span startingAt(Bound newStart) {
        return new Span(newStart, end, skipsLostOffsets, mirror);
    }

    public Span endingAt(Bound newEnd) {
        return new Span(start, newEnd, skipsLostOffsets, mirror);
    }

    public Span skippingLostOffsets() {
        return new Span(start, end, true, mirror);
    }

    public Span mirroredTo(String group) {
        return new Span(start, end, skipsLostOffsets, group);
    }

    @Override
    public String toString() {
        return "from " + start + (end == null ? "" : " to " + end) + (skipsLostOffsets ? ", skipping lost offsets" : "")
                + (mirror == null ? "" : ", mirrored to group '" + mirror + "'");
    }
}
