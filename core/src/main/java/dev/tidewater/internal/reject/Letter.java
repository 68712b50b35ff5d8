package dev.tidewater.internal.reject;

import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Header;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One bad record. It is lent, like its message.
 *
 * @param step where it failed: reading, writing, or a step's line in the plan
 * @param message null if the source has none
 * @param value the message's value, or else the record's text or row, as far as it is kept
 */
record Letter(
        String split,
        long offset,
        String step,
        String cause,
        @Nullable Envelope message,
        Payload payload,
        @Nullable ByteBuffer value) {
    /** What is kept of the record. */
    enum Payload {
        /** The bytes that arrived. */
        RAW,
        /** The source's row, as JSON. */
        ROW,
        NONE;

        String text() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The message, if it came from a topic. */
    @Nullable
    Envelope ofTopic() {
        return message == null || message.topic().isEmpty() ? null : message;
    }

    @Nullable
    ByteBuffer key() {
        return message != null && payload == Payload.RAW ? message.key() : null;
    }

    List<Header> headers() {
        return message != null && payload == Payload.RAW ? message.headers() : List.of();
    }
}
