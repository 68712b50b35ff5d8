package dev.tidewater.kafka.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.Envelopes;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransactionalWriter;
import dev.tidewater.spi.TransientException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** One task's transactions, each of which holds messages and the offsets that they came from. */
final class KafkaWriter implements TransactionalWriter {
    // Readers see nothing until the commit, so it does not wait for the pipeline's interval.
    private static final Duration LONGEST_TRANSACTION = Duration.ofMillis(500);

    private final Factory spec;
    private final MessageWriter messages;
    private final long largestRequest;
    private final PositionRecords records;
    private final Brokers brokers;
    private final SinkTopics topics;
    private @Nullable Slot slot;
    private @Nullable Sender sender;
    private @Nullable RuntimeException failure;
    private long begunNanos;

    record Factory(Destination destination, SinkTopics.Facts facts, MessageLayout layout, Schema input)
            implements SinkWriter.Factory {
        @Override
        public SinkWriter open(LongSupplier memoryLimit) {
            return new KafkaWriter(this, memoryLimit.getAsLong());
        }
    }

    private KafkaWriter(Factory spec, long memoryLimit) {
        Destination destination = spec.destination();
        this.spec = spec;
        this.messages = new MessageWriter(destination.topic(), spec.facts(), spec.layout(), spec.input(), memoryLimit);
        this.largestRequest = destination.connection().largestRequest(messages.producerDefaults());
        this.records = new PositionRecords(destination.positionsTopic());
        this.brokers = new Brokers(destination.connection());
        this.topics = new SinkTopics(destination, brokers);
    }

    @Override
    public Map<String, Long> take(long generation, List<SplitRange> ranges) {
        return step(() -> {
            Destination destination = spec.destination();
            if (slot == null) {
                slot = new Slot(destination, brokers);
            }
            String id = slot.lease(generation, ranges);
            if (sender == null) {
                Map<String, String> defaults =
                        TransactionTimeouts.addedTo(messages.producerDefaults(), records.topic());
                sender = Sender.transactional(destination.connection(), destination.topic(), id, defaults);
            }
            return slot.confirm(generation, ranges);
        });
    }

    @Override
    public void write(Batch batch) {
        send(batch, null);
    }

    @Override
    public int write(Batch batch, Envelopes envelopes) {
        return send(batch, envelopes);
    }

    @Override
    public boolean isFull() {
        return sender != null
                && sender.inTransaction()
                && System.nanoTime() - begunNanos >= LONGEST_TRANSACTION.toNanos();
    }

    @Override
    public long commit(List<SplitRange> ranges, Map<String, String> sourceIdentity) {
        return step(() -> {
            // The offsets go last, since readers of the position wait from then until the commit.
            noteBeginning();
            sender().flush();
            topics.requireUnchanged(spec.facts());
            try {
                sender().commit(records.progress(ranges, sourceIdentity));
            } catch (TransientException e) {
                throw Faults.isFenced(e) ? new PositionConflictException() : e;
            }
            Objects.requireNonNull(slot).committed(ranges);
            return messages.takeBytes();
        });
    }

    @Override
    public void close() {
        try (brokers;
                Slot held = slot) {
            boolean settled = sender == null || !sender.inTransaction();
            if (sender != null) {
                sender.close();
            }
            // After a fault the lease stays, for the next claim or try to fence.
            if (held != null && settled && failure == null) {
                Connection.closeDespiteInterrupt(held::release);
            }
        }
    }

    private int send(Batch batch, @Nullable Envelopes envelopes) {
        if (failure != null) {
            throw failure;
        }
        List<MessageWriter.Outgoing> prepared;
        try {
            prepared = messages.prepare(batch, envelopes, largestRequest);
        } catch (RuntimeException e) {
            failure = e instanceof BadRecordException ? null : e;
            throw e;
        }
        return step(() -> {
            noteBeginning();
            return messages.send(prepared, batch.split(), sender());
        });
    }

    private void noteBeginning() {
        if (!sender().inTransaction()) {
            begunNanos = System.nanoTime();
        }
    }

    private <T> T step(Supplier<T> work) {
        if (failure != null) {
            throw failure;
        }
        try {
            return work.get();
        } catch (RuntimeException e) {
            failure = e;
            if (sender != null && sender.inTransaction()) {
                TransactionTimeouts.failedAfter(Duration.ofNanos(System.nanoTime() - begunNanos), records.topic());
            }
            throw e;
        }
    }

    private Sender sender() {
        if (sender == null) {
            throw new IllegalStateException("This writer has taken no split");
        }
        return sender;
    }
}
