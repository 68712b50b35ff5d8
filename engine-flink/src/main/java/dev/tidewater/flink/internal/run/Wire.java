package dev.tidewater.flink.internal.run;

import dev.tidewater.flink.internal.job.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * Carries messages as Flink's source events, which arrive in order or fail their task. A message goes in parts, because
 * Flink refuses an event above 10 MB and the metrics of a thousand wide files are more than that.
 */
final class Wire {
    private static final int PART_BYTES = 1 << 20;

    private ByteArrayOutputStream received = new ByteArrayOutputStream();

    static void send(Message message, Consumer<SourceEvent> channel) {
        byte[] bytes = Bytes.of(message);
        for (int from = 0; from < bytes.length; from += PART_BYTES) {
            int to = Math.min(bytes.length, from + PART_BYTES);
            channel.accept(new Part(Arrays.copyOfRange(bytes, from, to), to == bytes.length));
        }
    }

    /** Takes the next event of one sender, and returns the message that it completes. */
    Optional<Message> receive(SourceEvent event) {
        Part part = (Part) event;
        received.writeBytes(part.bytes());
        if (!part.last()) {
            return Optional.empty();
        }
        byte[] whole = received.toByteArray();
        received = new ByteArrayOutputStream();
        return Optional.of(Bytes.read(whole, Message.class));
    }

    private record Part(byte[] bytes, boolean last) implements SourceEvent {}
}
