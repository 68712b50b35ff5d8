package dev.tidewater.spi;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The envelope of a record that is no message, such as a line of a file. Its topic is empty.
 *
 * @param value its text, in a buffer that has an array
 */
public record RawRecord(ByteBuffer value) implements Envelope {
    @Override
    public String topic() {
        return "";
    }

    @Override
    public int partition() {
        return 0;
    }

    @Override
    public @Nullable ByteBuffer key() {
        return null;
    }

    @Override
    public List<Header> headers() {
        return List.of();
    }

    @Override
    public byte @Nullable [] lastHeader(String name) {
        return null;
    }

    @Override
    public @Nullable Instant timestamp() {
        return null;
    }
}
