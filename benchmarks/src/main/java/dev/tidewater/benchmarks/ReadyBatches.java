package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.Messages;
import dev.tidewater.benchmarks.data.Shape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/**
 * One partition's messages as compressed record batches, which are sent over and over. A row's user id, divided by
 * {@link Inputs#PARTS}, leaves its partition.
 */
final class ReadyBatches {
    private final List<ByteBuffer> batches = new ArrayList<>();

    /** Element n is the sum of the first n messages' hashes. */
    private final long[] hashSums;

    ReadyBatches(Shape shape, int part, int count, int batchMessages) {
        Messages messages = new Messages(shape, part);
        hashSums = new long[count * batchMessages + 1];
        for (int batch = 0; batch < count; batch++) {
            SimpleRecord[] records = new SimpleRecord[batchMessages];
            for (int i = 0; i < batchMessages; i++) {
                records[i] = new SimpleRecord(System.currentTimeMillis(), messages.nextOfPart(part, Inputs.PARTS));
                hashSums[batch * batchMessages + i + 1] = messages.checksum().hashSum();
            }
            batches.add(MemoryRecords.withRecords(Compression.lz4().build(), records)
                    .buffer());
        }
    }

    ByteBuffer batch(int number) {
        return batches.get(number % batches.size()).duplicate();
    }

    Checksum checksumOfFirst(long messages) {
        int cycle = hashSums.length - 1;
        return new Checksum(messages, messages / cycle * hashSums[cycle] + hashSums[(int) (messages % cycle)]);
    }
}
