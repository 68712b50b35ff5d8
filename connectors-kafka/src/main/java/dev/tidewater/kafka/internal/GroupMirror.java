package dev.tidewater.kafka.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies committed offsets to a consumer group, for dashboards. They are never read back, so a failure is only logged. */
final class GroupMirror {
    private static final Logger LOG = LoggerFactory.getLogger(GroupMirror.class);
    private static final long SECONDS_FOR_THE_LAST = 5;

    private final Brokers brokers;
    private final String group;
    private CompletableFuture<Void> sent = CompletableFuture.completedFuture(null);
    private Map<String, Long> unsent = Map.of();
    private boolean failing;

    GroupMirror(Brokers brokers, String group) {
        this.brokers = brokers;
        this.group = group;
        // Now, since sending may neither block nor throw.
        brokers.admin();
    }

    /** One request is under way at a time, so that an older one never overtakes a newer. */
    synchronized void send(Map<String, Long> offsets) {
        unsent = offsets;
        sent = sent.thenCompose(before -> sendUnsent());
    }

    void finish() {
        CompletableFuture<Void> last;
        synchronized (this) {
            last = sent;
        }
        last.copy()
                .completeOnTimeout(null, SECONDS_FOR_THE_LAST, TimeUnit.SECONDS)
                .join();
    }

    private synchronized CompletableFuture<Void> sendUnsent() {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        unsent.forEach(
                (split, offset) -> offsets.put(PartitionSplit.partitionOf(split), new OffsetAndMetadata(offset)));
        unsent = Map.of();
        if (offsets.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        return brokers.sendGroupOffsets(group, offsets)
                .toCompletionStage()
                .toCompletableFuture()
                .handle((done, fault) -> {
                    report(fault);
                    return null;
                });
    }

    private synchronized void report(@Nullable Throwable fault) {
        if (fault != null && !failing) {
            LOG.warn(
                    "Offsets were not mirrored to group '{}', which must have no members: {}", group, fault.toString());
        }
        failing = fault != null;
    }
}
