/**
 * Fetches partitions and unpacks their record batches into one reused array.
 *
 * <p>{@code KafkaConsumer} makes several objects and a copy of each message, which costs more than decoding it, and sets
 * no bound on what it decompresses. Sockets, TLS, SASL and the protocol's messages are still kafka-clients'.
 */
@NullMarked
package dev.tidewater.kafka.internal.fetch;

import org.jspecify.annotations.NullMarked;
