package dev.tidewater.internal.engine;

import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Works out the event time up to which a destination is complete: the earliest, over the splits that are moving or
 * behind, of the time of the last record read. A split that is idle holds nothing back. Thread-safe.
 */
final class EventTime {
    private final Map<String, Instant> lastRead = new HashMap<>();
    private final Map<String, Long> ends = new HashMap<>();
    private Instant endsSeenAt = Instant.MIN;

    /** Notes where the splits ended, as of a moment before they were asked. */
    public synchronized void saw(Discovery found, Instant askedAt) {
        ends.clear();
        found.backlog().forEach(range -> ends.put(range.split().id(), range.to()));
        lastRead.keySet().retainAll(ends.keySet());
        endsSeenAt = askedAt;
    }

    /** For a discovery that another process made, at a time that is not known here. */
    public synchronized void sawUnlessKnown(Discovery found) {
        if (ends.isEmpty()) {
            saw(found, Instant.MIN);
        }
    }

    /** The position with its time moved on, given the time of the last record read in each split that moved. */
    public synchronized SourcePosition advanced(SourcePosition position, Map<String, Instant> moved) {
        if (moved.isEmpty()) {
            return position;
        }
        lastRead.putAll(moved);
        Instant through = moved.values().stream().min(Instant::compareTo).orElseThrow();
        for (Map.Entry<String, Long> end : ends.entrySet()) {
            if (!moved.containsKey(end.getKey())) {
                boolean isBehind = position.offsets().getOrDefault(end.getKey(), 0L) < end.getValue();
                // Of an idle split, we know only that it was so when it was last asked.
                Instant holdsAt = isBehind ? lastRead.getOrDefault(end.getKey(), Instant.MIN) : endsSeenAt;
                through = holdsAt.isBefore(through) ? holdsAt : through;
            }
        }
        Optional<Instant> before = position.completeThrough();
        return through.isAfter(before.orElse(Instant.MIN))
                ? position.with(Map.of(SourcePosition.COMPLETE_THROUGH, through.toString()), Map.of())
                : position;
    }
}
