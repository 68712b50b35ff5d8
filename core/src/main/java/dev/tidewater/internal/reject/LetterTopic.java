package dev.tidewater.internal.reject;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Header;
import dev.tidewater.spi.MessageSink;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.Staged;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Sends each dead letter as the message that it was, with headers that say where it came from and why. */
final class LetterTopic implements Letters {
    private final String pipeline;
    private final MessageSink.Appender topic;

    LetterTopic(MessageSink sink, String pipeline) {
        this.pipeline = pipeline;
        topic = sink.openAppender();
    }

    @Override
    public void add(Letter letter) {
        List<Header> headers = new ArrayList<>(letter.headers());
        BiConsumer<String, Object> add = (name, value) ->
                headers.add(new Header("tidewater." + name, value.toString().getBytes(UTF_8)));
        add.accept("pipeline", pipeline);
        add.accept("split", letter.split());
        add.accept("source_offset", letter.offset());
        Envelope message = letter.ofTopic();
        if (message != null) {
            add.accept("topic", message.topic());
            add.accept("source_partition", message.partition());
            Optional.ofNullable(message.timestamp()).ifPresent(time -> add.accept("source_timestamp", time));
        }
        add.accept("failed_at", Instant.now());
        add.accept("step", letter.step());
        add.accept("cause", letter.cause());
        add.accept("payload", letter.payload().text());
        topic.append(copy(letter.key()), copy(letter.value()), headers);
    }

    @Override
    public boolean isFull() {
        return false;
    }

    @Override
    public List<Staged> flush(@Nullable List<SplitRange> unstored) {
        topic.flush();
        return List.of();
    }

    @Override
    public void close() {
        topic.close();
    }

    private static byte @Nullable [] copy(@Nullable ByteBuffer bytes) {
        return bytes == null ? null : ByteBuffers.toByteArray(ByteBuffers.copy(bytes));
    }
}
