package dev.tidewater.internal.side;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** An immutable set of offsets, as ranges that neither touch nor overlap. */
final class OffsetRanges implements Serializable {
    static final OffsetRanges NONE = new OffsetRanges(new long[0]);

    private static final long serialVersionUID = 1L;

    // Rising. Each even index begins a range, and the next one is just past its end.
    private final long[] bounds;

    private OffsetRanges(long[] bounds) {
        this.bounds = bounds;
    }

    static OffsetRanges between(long from, long to) {
        return from < to ? new OffsetRanges(new long[] {from, to}) : NONE;
    }

    /** Takes offsets in any order. */
    static OffsetRanges of(long[] offsets) {
        long[] bounds = new long[2 * offsets.length];
        int size = 0;
        for (long offset : LongStream.of(offsets).sorted().toArray()) {
            if (size == 0 || offset > bounds[size - 1]) {
                bounds[size] = offset;
                size += 2;
            }
            bounds[size - 1] = offset + 1;
        }
        return new OffsetRanges(Arrays.copyOf(bounds, size));
    }

    /** Reads what {@link #toString()} wrote. */
    static OffsetRanges parse(String text) {
        long[] bounds = Stream.of(text.split(" ")).mapToLong(Long::parseLong).toArray();
        Arrays.parallelPrefix(bounds, Long::sum);
        return new OffsetRanges(bounds);
    }

    boolean isEmpty() {
        return bounds.length == 0;
    }

    /** Just past the highest offset. */
    long end() {
        return isEmpty() ? Long.MIN_VALUE : bounds[bounds.length - 1];
    }

    boolean contains(long offset) {
        int found = Arrays.binarySearch(bounds, offset);
        return (found >= 0 ? found : -found) % 2 == 0;
    }

    boolean overlaps(OffsetRanges other) {
        return !where(other, offset -> contains(offset) && other.contains(offset))
                .isEmpty();
    }

    OffsetRanges plus(OffsetRanges other) {
        return where(other, offset -> contains(offset) || other.contains(offset));
    }

    OffsetRanges minus(OffsetRanges other) {
        return where(other, offset -> contains(offset) && !other.contains(offset));
    }

    /** The first bound, and then the distance to each next one. */
    @Override
    public String toString() {
        return IntStream.range(0, bounds.length)
                .mapToObj(i -> Long.toString(bounds[i] - (i == 0 ? 0 : bounds[i - 1])))
                .collect(Collectors.joining(" "));
    }

    // Membership can change only at a bound of one of the two.
    private OffsetRanges where(OffsetRanges other, LongPredicate isMember) {
        long[] all = LongStream.concat(LongStream.of(bounds), LongStream.of(other.bounds))
                .sorted()
                .toArray();
        int size = 0;
        for (long bound : all) {
            if (isMember.test(bound) == (size % 2 == 0)) {
                all[size++] = bound;
            }
        }
        return new OffsetRanges(Arrays.copyOf(all, size));
    }
}
