package dev.tidewater.kafka;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A message as {@link Kafka#tail} shows it. Its key and value are for people to read: bytes that are not UTF-8 appear
 * as U+FFFD.
 *
 * @param key null if it has none
 * @param value null for a tombstone
 */
public record Message(
        int partition,
        long offset,
        Instant timestamp,
        @Nullable String key,
        @Nullable String value) {}
