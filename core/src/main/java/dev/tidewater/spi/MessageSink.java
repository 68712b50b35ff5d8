package dev.tidewater.spi;

import dev.tidewater.Sink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sink that can also take raw messages outside any pipeline's commits, as a topic of dead letters does. */
public interface MessageSink extends Sink {
    /** Connects, and creates the destination if it is missing. */
    Appender openAppender();

    /** Appends messages at least once. One thread uses it. Any method may throw {@link TransientException}. */
    interface Appender extends AutoCloseable {
        /** Sends a message, perhaps later. The arrays are not changed afterwards. */
        void append(byte @Nullable [] key, byte @Nullable [] value, List<Header> headers);

        /** Returns when every message so far is stored. */
        void flush();

        @Override
        void close();
    }
}
