package dev.tidewater.spi;

import dev.tidewater.column.LongColumn;
import java.time.Instant;
import java.util.Optional;

/**
 * What a source knows of one batch's records beside their rows, such as Kafka's keys, headers and tombstones. It goes
 * around the transforms to the sink, which finds a row's record by {@link dev.tidewater.column.Batch#offsets()}. A sink
 * ignores a kind that it does not know. It is lent, like the batch.
 */
public interface Envelopes {
    /** Those of the records from one offset to another, both included. */
    Envelopes between(long first, long last);

    /** The envelope of the record at each of these offsets, in order, under new offsets that count up from the first. */
    Envelopes renumbered(LongColumn offsets, long first);

    /** The envelope of the record at this offset, if it is among these. */
    Optional<Envelope> at(long offset);

    /** The time of the last of these records, if it has one. */
    default Optional<Instant> lastTime() {
        return Optional.empty();
    }
}
