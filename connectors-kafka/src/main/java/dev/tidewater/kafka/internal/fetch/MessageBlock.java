package dev.tidewater.kafka.internal.fetch;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.RandomAccess;
import org.apache.kafka.common.TopicPartition;

/** Successive messages of one partition, as places in one array. It is refilled, so its messages are only lent. */
final class MessageBlock extends AbstractList<KafkaEnvelope> implements RandomAccess {
    private static final int FIRST_CAPACITY = 256;

    final Window window = new Window();
    TopicPartition partition = new TopicPartition("", 0);
    long[] offsets = new long[FIRST_CAPACITY];
    long[] timestamps = new long[FIRST_CAPACITY];
    int[] keyStarts = new int[FIRST_CAPACITY];
    int[] valueStarts = new int[FIRST_CAPACITY];
    // A length of -1 stands for null.
    int[] keyLengths = new int[FIRST_CAPACITY];
    int[] valueLengths = new int[FIRST_CAPACITY];
    int[] ends = new int[FIRST_CAPACITY];
    int size;

    void makeRoom(int messages) {
        if (offsets.length < messages) {
            int capacity = Math.max(messages, 2 * offsets.length);
            offsets = Arrays.copyOf(offsets, capacity);
            timestamps = Arrays.copyOf(timestamps, capacity);
            keyStarts = Arrays.copyOf(keyStarts, capacity);
            valueStarts = Arrays.copyOf(valueStarts, capacity);
            keyLengths = Arrays.copyOf(keyLengths, capacity);
            valueLengths = Arrays.copyOf(valueLengths, capacity);
            ends = Arrays.copyOf(ends, capacity);
        }
    }

    @Override
    public KafkaEnvelope get(int index) {
        return new KafkaEnvelope(this, index, offsets[index]);
    }

    @Override
    public int size() {
        return size;
    }
}
