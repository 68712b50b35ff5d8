package dev.tidewater.spi;

import java.io.Serializable;

/** A part of a source whose records have rising offsets, perhaps with gaps: a Kafka partition, for one. */
public interface Split extends Serializable {
    /** The name under which its offset is stored and reported, the same in every run: {@code clicks-3}. */
    String id();

    /** Whether a reader can start and end at any offset, so that several tasks may share a long backlog. */
    default boolean isDivisible() {
        return false;
    }
}
