package dev.tidewater.kafka.internal;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Which part of each partition to read, and whether Kafka may have deleted some of it. */
public record Span(Bound start, @Nullable Bound end, boolean skipsLostOffsets) implements Serializable {
    public static final Span EVERYTHING = new Span(new Bound.Earliest(), null, false);

    public Span {
        if (start instanceof Bound.Time from
                && end instanceof Bound.Time to
                && from.instant().isAfter(to.instant())) {
            throw new IllegalArgumentException("The start, " + from + ", is after the end, " + to);
        }
    }

    public Span startingAt(Bound newStart) {
        return new Span(newStart, end, skipsLostOffsets);
    }

    public Span endingAt(Bound newEnd) {
        return new Span(start, newEnd, skipsLostOffsets);
    }

    public Span skippingLostOffsets() {
        return new Span(start, end, true);
    }

    @Override
    public String toString() {
        return "from " + start + (end == null ? "" : " to " + end)
                + (skipsLostOffsets ? ", skipping lost offsets" : "");
    }
}
