package dev.tidewater.kafka.internal;

import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Header;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** A Kafka message, as formats and dead letters see it. */
record KafkaEnvelope(ConsumerRecord<ByteBuffer, ByteBuffer> message) implements Envelope {
    @Override
    public String topic() {
        return message.topic();
    }

    @Override
    public int partition() {
        return message.partition();
    }

    @Override
    public @Nullable ByteBuffer key() {
        return message.key();
    }

    @Override
    public @Nullable ByteBuffer value() {
        return message.value();
    }

    @Override
    public List<Header> headers() {
        return Arrays.stream(message.headers().toArray())
                .map(header -> new Header(header.key(), header.value()))
                .toList();
    }

    @Override
    public byte @Nullable [] lastHeader(String name) {
        org.apache.kafka.common.header.Header header = message.headers().lastHeader(name);
        return header == null ? null : header.value();
    }

    @Override
    public @Nullable Instant timestamp() {
        return message.timestamp() == ConsumerRecord.NO_TIMESTAMP ? null : Instant.ofEpochMilli(message.timestamp());
    }
}
