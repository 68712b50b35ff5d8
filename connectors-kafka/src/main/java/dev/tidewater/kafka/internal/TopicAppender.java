package dev.tidewater.kafka.internal;

import dev.tidewater.spi.Header;
import dev.tidewater.spi.MessageSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Sends raw messages outside any transaction. */
public final class TopicAppender implements MessageSink.Appender {
    private static final int MOST_UNANSWERED = 10_000;
    // The topic decides what is too large. The producer's own limit would refuse a message that the source took.
    private static final String LARGEST_MESSAGE = Integer.toString(32 << 20);

    private final String topic;
    private final Sender sender;
    private final List<Future<RecordMetadata>> answers = new ArrayList<>();

    /** Creates the topic if it is missing. */
    public TopicAppender(Connection connection, String topic) {
        this.topic = topic;
        try (Brokers brokers = new Brokers(connection)) {
            brokers.findOrCreate(topic);
        }
        sender = new Sender(connection, topic, Map.of("compression.type", "lz4", "max.request.size", LARGEST_MESSAGE));
    }

    @Override
    public void append(byte @Nullable [] key, byte @Nullable [] value, List<Header> headers) {
        ProducerRecord<byte[], byte[]> message = new ProducerRecord<>(topic, key, value);
        headers.forEach(header -> message.headers().add(header.name(), header.value()));
        answers.add(sender.send(message));
        if (answers.size() >= MOST_UNANSWERED) {
            flush();
        }
    }

    @Override
    public void flush() {
        sender.flush();
        answers.forEach(sender::await);
        answers.clear();
    }

    @Override
    public void close() {
        sender.close();
    }
}
