package dev.tidewater.spi;

/**
 * What a source knows of one batch's records beside their rows, such as Kafka's keys, headers and tombstones. It goes
 * around the transforms to the sink, which finds a row's record by {@link dev.tidewater.column.Batch#offsets()}. A sink
 * ignores a kind that it does not know. It is lent, like the batch.
 */
public interface Envelopes {}
