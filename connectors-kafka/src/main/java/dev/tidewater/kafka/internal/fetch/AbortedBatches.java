package dev.tidewater.kafka.internal.fetch;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.apache.kafka.common.message.FetchResponseData.AbortedTransaction;

/** Tells the batches of aborted transactions in one response. It must be shown every batch, in order. */
final class AbortedBatches {
    private static final short ABORT = 0;

    private final Queue<AbortedTransaction> ahead =
            new PriorityQueue<>(Comparator.comparingLong(AbortedTransaction::firstOffset));
    private final Set<Long> producers = new HashSet<>();

    AbortedBatches(List<AbortedTransaction> transactions) {
        ahead.addAll(transactions);
    }

    boolean includes(RecordBatch batch) {
        while (!ahead.isEmpty() && ahead.element().firstOffset() < batch.nextOffset()) {
            producers.add(ahead.remove().producerId());
        }
        if (producers.isEmpty() || !producers.contains(batch.producerId())) {
            return false;
        }
        if (batch.isControl() && batch.count() > 0 && markerOf(batch) == ABORT) {
            producers.remove(batch.producerId());
        }
        return batch.isTransactional();
    }

    /** A marker is never compressed. Its key is a version and then its type. */
    private static short markerOf(RecordBatch control) {
        ByteBuffer record = control.records();
        // Before the key: the length, the attributes, which are zero, two deltas and the key's length.
        for (int varints = 5; varints > 0; ) {
            varints -= record.get() >= 0 ? 1 : 0;
        }
        return record.getShort(record.position() + Short.BYTES);
    }
}
