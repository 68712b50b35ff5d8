package dev.tidewater.kafka.internal.fetch;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The header of a batch in Kafka's message format 2.
 *
 * @param buffer a buffer with an array
 * @param start where the batch begins in it
 */
record RecordBatch(ByteBuffer buffer, int start) {
    private static final int LENGTH = 8;
    private static final int LEADER_EPOCH = 12;
    private static final int MAGIC = 16;
    private static final int CHECKSUM = 17;
    private static final int ATTRIBUTES = 21;
    private static final int LAST_OFFSET_DELTA = 23;
    private static final int BASE_TIMESTAMP = 27;
    private static final int MAX_TIMESTAMP = 35;
    private static final int PRODUCER_ID = 43;
    private static final int COUNT = 57;
    private static final int RECORDS = 61;

    private static final int FORMAT = 2;
    private static final int CODEC_BITS = 0x07;
    private static final int APPEND_TIME_BIT = 0x08;
    private static final int TRANSACTIONAL_BIT = 0x10;
    private static final int CONTROL_BIT = 0x20;

    /** The last batch that the broker did not cut off, after checking that all up to it have a whole header. */
    static @Nullable RecordBatch lastWhole(ByteBuffer buffer, TopicPartition partition) {
        int last = -1;
        int start = 0;
        while (buffer.limit() - start > MAGIC) {
            int length = buffer.getInt(start + LENGTH);
            byte format = buffer.get(start + MAGIC);
            if (format != FORMAT || length < RECORDS - LEADER_EPOCH) {
                throw new KafkaException("the batch of " + partition + " at offset " + buffer.getLong(start)
                        + (format == 0 || format == 1
                                ? " is in a message format from before Kafka 0.11, which is not supported"
                                : " is corrupt"));
            }
            if (length > buffer.limit() - start - LEADER_EPOCH) {
                break;
            }
            last = start;
            start += LEADER_EPOCH + length;
        }
        return last < 0 ? null : new RecordBatch(buffer, last);
    }

    int end() {
        return start + LEADER_EPOCH + buffer.getInt(start + LENGTH);
    }

    long baseOffset() {
        return buffer.getLong(start);
    }

    /** Compaction leaves this as it was, even when it removes the last messages. */
    long nextOffset() {
        return baseOffset() + buffer.getInt(start + LAST_OFFSET_DELTA) + 1;
    }

    int leaderEpoch() {
        return buffer.getInt(start + LEADER_EPOCH);
    }

    int count() {
        return buffer.getInt(start + COUNT);
    }

    long producerId() {
        return buffer.getLong(start + PRODUCER_ID);
    }

    int codec() {
        return attributes() & CODEC_BITS;
    }

    /** Whether the broker stamped the batch, so that its messages' own differences in time do not count. */
    boolean hasAppendTime() {
        return (attributes() & APPEND_TIME_BIT) != 0;
    }

    long baseTimestamp() {
        return buffer.getLong(start + (hasAppendTime() ? MAX_TIMESTAMP : BASE_TIMESTAMP));
    }

    boolean isTransactional() {
        return (attributes() & TRANSACTIONAL_BIT) != 0;
    }

    boolean isControl() {
        return (attributes() & CONTROL_BIT) != 0;
    }

    boolean matchesChecksum() {
        CRC32C checksum = new CRC32C();
        checksum.update(buffer.array(), buffer.arrayOffset() + start + ATTRIBUTES, end() - start - ATTRIBUTES);
        return (int) checksum.getValue() == buffer.getInt(start + CHECKSUM);
    }

    /** The records as they are stored, which may be compressed. */
    ByteBuffer records() {
        return buffer.slice(start + RECORDS, end() - start - RECORDS);
    }

    private int attributes() {
        return buffer.getShort(start + ATTRIBUTES);
    }
}
