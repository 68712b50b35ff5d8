package dev.tidewater.kafka.internal.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Header;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** A Kafka message, as a view of the block that holds it. */
public final class KafkaEnvelope implements Envelope {
    public static final long NO_TIMESTAMP = -1;

    private final MessageBlock block;
    private final int index;
    private final long offset;

    KafkaEnvelope(MessageBlock block, int index, long offset) {
        this.block = block;
        this.index = index;
        this.offset = offset;
    }

    /** The same message under another offset. */
    public KafkaEnvelope at(long otherOffset) {
        return new KafkaEnvelope(block, index, otherOffset);
    }

    public long offset() {
        return offset;
    }

    /** Milliseconds since the epoch, or {@link #NO_TIMESTAMP}. */
    public long millis() {
        return block.timestamps[index];
    }

    /** The array that holds the value. */
    public byte[] bytes() {
        return block.window.bytes;
    }

    public int valueStart() {
        return block.valueStarts[index];
    }

    /** Negative for a tombstone. */
    public int valueLength() {
        return block.valueLengths[index];
    }

    /** Negative if there is no key. */
    public int keyLength() {
        return block.keyLengths[index];
    }

    @Override
    public String topic() {
        return block.partition.topic();
    }

    @Override
    public int partition() {
        return block.partition.partition();
    }

    @Override
    public @Nullable ByteBuffer key() {
        return view(block.keyStarts[index], keyLength());
    }

    @Override
    public @Nullable ByteBuffer value() {
        return view(valueStart(), valueLength());
    }

    @Override
    public List<Header> headers() {
        int start = valueStart() + Math.max(0, valueLength());
        if (bytes()[start] == 0) {
            return List.of();
        }
        Window in = new Window(bytes(), start, block.ends[index]);
        List<Header> headers = new ArrayList<>();
        try {
            for (long count = in.varint(); count > 0; count--) {
                byte[] name = Objects.requireNonNull(copyNext(in));
                headers.add(new Header(new String(name, UTF_8), copyNext(in)));
            }
        } catch (RuntimeException e) {
            throw new KafkaException("the headers of " + block.partition + " at offset " + offset + " are corrupt", e);
        }
        return headers;
    }

    @Override
    public byte @Nullable [] lastHeader(String name) {
        byte[] last = null;
        for (Header header : headers()) {
            last = header.name().equals(name) ? header.value() : last;
        }
        return last;
    }

    @Override
    public @Nullable Instant timestamp() {
        return millis() == NO_TIMESTAMP ? null : Instant.ofEpochMilli(millis());
    }

    private @Nullable ByteBuffer view(int start, int length) {
        return length < 0 ? null : ByteBuffer.wrap(bytes()).slice(start, length);
    }

    private static byte @Nullable [] copyNext(Window in) {
        long length = in.varint();
        Objects.checkFromIndexSize(in.at, Math.max(0, length), in.filled);
        if (length < 0) {
            return null;
        }
        in.at += (int) length;
        return Arrays.copyOfRange(in.bytes, in.at - (int) length, in.at);
    }
}
