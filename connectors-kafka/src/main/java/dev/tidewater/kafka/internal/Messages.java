package dev.tidewater.kafka.internal;

import dev.tidewater.spi.Envelopes;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The messages that one batch was read from, tombstones included, in order. It is a view, and costs no copy. */
record Messages(List<ConsumerRecord<ByteBuffer, ByteBuffer>> inOrder) implements Envelopes {}
