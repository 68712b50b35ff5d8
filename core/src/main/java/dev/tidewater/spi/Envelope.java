package dev.tidewater.spi;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One message as it arrived, before decoding. It is lent: its bytes are neither changed nor kept. */
public interface Envelope {
    /** The topic that it was read from. */
    String topic();

    /** Its partition of that topic. */
    int partition();

    /** The remaining bytes of a buffer that has an array, or null if it has no key. */
    @Nullable
    ByteBuffer key();

    /** The remaining bytes of a buffer that has an array, or null for a tombstone. */
    @Nullable
    ByteBuffer value();

    /** Its headers, in order and with repeated names. */
    List<Header> headers();

    /** The value of the last header of this name. It is cheap where there are no headers. */
    byte @Nullable [] lastHeader(String name);

    /** When it was produced or stored, if that is known. */
    @Nullable
    Instant timestamp();
}
