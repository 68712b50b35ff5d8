package dev.tidewater.spi;

import java.io.Serializable;

/**
 * The unit of work: the records of a split from one offset up to, and not including, another.
 *
 * @param to the end, or {@link #ENDLESS}
 */
public record SplitRange(Split split, long from, long to) implements Serializable {
    /** The end of a range that is read until the run is stopped. */
    public static final long ENDLESS = Long.MAX_VALUE;

    /** Checks that the range does not run backwards. */
    public SplitRange {
        if (from > to) {
            throw new IllegalArgumentException("The range of " + split.id() + " runs back from " + from + " to " + to);
        }
    }

    /** The number of offsets, which is at least the number of records. */
    public long length() {
        return to - from;
    }
}
