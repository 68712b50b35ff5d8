package dev.tidewater.kafka.internal.fetch;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.message.FetchResponseData.AbortedTransaction;

/**
 * One partition's part of a response.
 *
 * @param batches whole record batches, the first of which may begin before the offset that was asked for
 * @param aborted the transactions among them whose messages must not be read
 */
public record Fetched(Feed feed, Outcome outcome, ByteBuffer batches, List<AbortedTransaction> aborted) {
    /** What the broker said of the offset. */
    public enum Outcome {
        BATCHES,
        /** The log does not hold it. The feed waits for {@link Feed#resumeAt}. */
        OUT_OF_RANGE,
        /** A new leader has other messages than those that were read before it. */
        TRUNCATED
    }

    static Fetched without(Feed feed, Outcome outcome) {
        return new Fetched(feed, outcome, ByteBuffer.allocate(0), List.of());
    }
}
