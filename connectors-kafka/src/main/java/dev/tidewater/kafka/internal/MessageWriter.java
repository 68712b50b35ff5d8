package dev.tidewater.kafka.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.kafka.internal.fetch.KafkaEnvelope;
import dev.tidewater.spi.Envelopes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.iceberg.Schema;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** Turns rows into messages, and sends them in a transaction. One thread uses it. */
final class MessageWriter {
    private static final int LARGEST_BATCH = 512 << 10;
    private static final int SMALLEST_BATCH = 16 << 10;
    private static final long USUAL_BUFFER = 16 << 20;

    private final String topic;
    private final SinkTopics.Facts facts;
    private final MessageColumns columns;
    private final boolean relays;
    private final int batchBytes;
    private final long bufferBytes;
    // For rows with no key and no origin. It moves on with each batch of rows, so the producer's batches fill up.
    private int spreadPartition;
    private long bytes;

    MessageWriter(String topic, SinkTopics.Facts facts, MessageLayout layout, Schema input, long memoryLimit) {
        this.topic = topic;
        this.facts = facts;
        this.columns = layout.bind(input);
        this.relays = layout.relays();
        this.spreadPartition = ThreadLocalRandom.current().nextInt(facts.partitions());
        // The buffer is fixed, and the limit falls as more writers open, so it takes half at most.
        this.bufferBytes = Math.min(memoryLimit / 2, Math.max(USUAL_BUFFER, 2L * facts.maxMessageBytes()));
        // Every partition holds a whole batch of the buffer while it fills, and as many again should be in flight.
        long share = Math.max(SMALLEST_BATCH, bufferBytes / 2 / facts.partitions());
        this.batchBytes = (int) Math.min(Math.min(share, LARGEST_BATCH), facts.maxMessageBytes() / 2);
    }

    Map<String, String> producerDefaults() {
        return Map.of(
                "batch.size", Integer.toString(batchBytes),
                "buffer.memory", Long.toString(bufferBytes),
                "max.request.size", Integer.toString(Math.max(facts.maxMessageBytes(), 2 * LARGEST_BATCH)),
                // It costs about what it saves in copying, and spares the network and the brokers.
                "compression.type", "lz4",
                // No reader sees a message before the commit, which sends what is left, so waiting costs nothing.
                "linger.ms", "100");
    }

    /** The bytes of keys and values since this was last asked. */
    long takeBytes() {
        long taken = bytes;
        bytes = 0;
        return taken;
    }

    /** A message that has passed every check that can be made before it is sent. */
    record Outgoing(ProducerRecord<byte[], byte[]> message, long size, long offset, boolean isRelayedTombstone) {}

    /**
     * Makes messages of the rows, and of the tombstones that lay between them in the source. It sends nothing, so a bad
     * record leaves the transaction as it was.
     */
    List<Outgoing> prepare(Batch batch, @Nullable Envelopes envelopes, long largestRequest) {
        List<KafkaEnvelope> origins = relays && envelopes instanceof Messages messages ? messages.inOrder() : List.of();
        spreadPartition = (spreadPartition + 1) % facts.partitions();
        Preparation prepared = new Preparation(batch.split(), largestRequest);
        int next = 0;
        if (batch.size() > 0) {
            BytesColumn values = columns.load(batch);
            for (int row = 0; row < batch.size(); row++) {
                long offset = batch.offsets().get(row);
                while (next < origins.size() && origins.get(next).offset() < offset) {
                    relayIfTombstone(origins.get(next++), prepared);
                }
                boolean known = next < origins.size() && origins.get(next).offset() == offset;
                try {
                    prepared.add(
                            message(row, MessageColumns.bytes(values, row), known ? origins.get(next) : null),
                            offset,
                            false);
                } catch (BadRecordException e) {
                    prepared.bad.add(e.at(batch.split(), offset));
                }
            }
        }
        while (next < origins.size()) {
            relayIfTombstone(origins.get(next++), prepared);
        }
        BadRecordException.throwIfAny(prepared.bad);
        return prepared.messages;
    }

    /** Sends prepared messages, and returns how many of them are relayed tombstones. */
    int send(List<Outgoing> messages, String split, Sender sender) {
        int tombstones = 0;
        for (Outgoing outgoing : messages) {
            send(outgoing, split, sender);
            tombstones += outgoing.isRelayedTombstone() ? 1 : 0;
        }
        return tombstones;
    }

    private ProducerRecord<byte[], byte[]> message(int row, byte @Nullable [] value, @Nullable KafkaEnvelope origin) {
        byte[] key = origin == null || columns.hasKey() ? columns.key(row) : keyOf(origin);
        Long timestamp = origin == null || columns.hasTimestamp() ? columns.timestamp(row) : timestampOf(origin);
        Iterable<Header> headers = origin == null || columns.hasHeaders() ? columns.headers(row) : headersOf(origin);
        Integer partition = columns.partition(row);
        if (partition != null && (partition < 0 || partition >= facts.partitions())) {
            throw new BadRecordException("the partition is " + partition + ", and topic '" + topic + "' has 0 to "
                    + (facts.partitions() - 1));
        }
        // A chosen key is left to Kafka's partitioner, so that it lands where other producers would put it.
        if (partition == null && (key == null || !columns.hasKey())) {
            partition = origin == null ? spreadPartition : origin.partition() % facts.partitions();
        }
        return new ProducerRecord<>(topic, partition, timestamp, key, value, columns.withFormatHeaders(headers));
    }

    /** A tombstone has no columns, so it cannot follow rows whose key or partition comes from one. */
    private void relayIfTombstone(KafkaEnvelope origin, Preparation prepared) {
        if (origin.valueLength() >= 0 || columns.hasKey() || columns.hasPartition()) {
            return;
        }
        int partition = origin.partition() % facts.partitions();
        Iterable<Header> headers = columns.hasHeaders() ? null : headersOf(origin);
        prepared.add(
                new ProducerRecord<>(topic, partition, timestampOf(origin), keyOf(origin), null, headers),
                origin.offset(),
                true);
    }

    private void send(Outgoing outgoing, String split, Sender sender) {
        ProducerRecord<byte[], byte[]> message = outgoing.message();
        long size = outgoing.size();
        bytes += (long) length(message.key()) + length(message.value());
        sender.begin();
        Future<RecordMetadata> answer = sender.send(message);
        // The producer refuses a message at once, and the broker only one that is larger than a batch.
        if (size <= batchBytes && !answer.isDone()) {
            return;
        }
        try {
            sender.flush();
            sender.await(answer);
        } catch (PipelineException e) {
            if (e.getCause() instanceof RecordTooLargeException refusal) {
                throw tooLarge(size, String.valueOf(refusal.getMessage())).at(split, outgoing.offset());
            }
            throw e;
        }
    }

    private BadRecordException tooLarge(long size, String detail) {
        return new BadRecordException("the message has " + size + " bytes, which is too large for topic '" + topic
                + "' or its producer (see max.message.bytes and max.request.size): " + detail);
    }

    private static byte @Nullable [] keyOf(KafkaEnvelope origin) {
        ByteBuffer key = origin.key();
        if (key == null) {
            return null;
        }
        byte[] copy = new byte[key.remaining()];
        key.get(key.position(), copy);
        return copy;
    }

    private static List<Header> headersOf(KafkaEnvelope origin) {
        List<Header> headers = new ArrayList<>();
        origin.headers().forEach(header -> headers.add(new RecordHeader(header.name(), header.value())));
        return headers;
    }

    private static @Nullable Long timestampOf(KafkaEnvelope origin) {
        return origin.millis() < 0 ? null : origin.millis();
    }

    private static int length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }

    /** The messages of one batch, and its bad records. */
    private final class Preparation {
        final List<Outgoing> messages = new ArrayList<>();
        final List<BadRecordException> bad = new ArrayList<>();
        private final String split;
        private final long largestRequest;

        Preparation(String split, long largestRequest) {
            this.split = split;
            this.largestRequest = largestRequest;
        }

        void add(ProducerRecord<byte[], byte[]> message, long offset, boolean isRelayedTombstone) {
            long size = (long) length(message.key()) + length(message.value());
            for (Header header : message.headers().toArray()) {
                size += header.key().length() + length(header.value());
            }
            if (facts.compacted() && message.key() == null) {
                String reason = "the message has no key, which the compacted topic '" + topic + "' needs";
                bad.add(new BadRecordException(reason).at(split, offset));
            } else if (size > largestRequest) {
                bad.add(tooLarge(size, "the producer takes " + largestRequest).at(split, offset));
            } else {
                messages.add(new Outgoing(message, size, offset, isRelayedTombstone));
            }
        }
    }
}
