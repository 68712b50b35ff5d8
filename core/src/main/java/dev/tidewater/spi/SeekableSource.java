package dev.tidewater.spi;

import dev.tidewater.Source;
import java.time.Instant;
import java.util.Map;

/** A source that can begin anywhere, so that a pipeline's position can be reset. Each method returns a changed copy. */
public interface SeekableSource extends Source {
    /** Begins at the oldest record of each split. */
    Source startAtEarliest();

    /** Begins after what the splits hold. */
    Source startAtLatest();

    /** Begins at each split's first record of this time or later. */
    Source startAt(Instant time);

    /** Begins at these offsets, by split id. */
    Source startAt(Map<String, Long> offsets);
}
