package dev.tidewater.kafka.internal.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream.FLG.Bits;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.message.FetchResponseData.AbortedTransaction;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.EndTransactionMarker;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MemoryRecordsBuilder;

/** Kafka's own classes write the batches, and say what they hold. */
class UnpackerTest {
    private static final TopicPartition PARTITION = new TopicPartition("t", 3);
    private static final int LARGEST = 300_000;

    @Property(tries = 150, seed = "1")
    void anyRangeOfAnyBatchesIsWhatKafkaReads(@ForAll long seed, @ForAll CompressionType codec) {
        Random random = new Random(seed);
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        long next = random.nextBoolean() ? 0 : 1L << 40;
        long first = next;
        for (int batches = 1 + random.nextInt(5); batches > 0; batches--) {
            next = appendRandomBatch(log, random, codec, next);
        }
        long from = random.nextBoolean() ? first : random.nextLong(first, next);
        long to = random.nextBoolean() ? Long.MAX_VALUE : random.nextLong(from, next) + 1;

        Unpacked unpacked = unpack(log.toByteArray(), List.of(), from, to, true);

        assertThat(unpacked.messages).isEqualTo(readByKafka(log.toByteArray(), from, to));
        assertThat(unpacked.reached).isEqualTo(Math.min(to, next));
    }

    @Property(tries = 600, seed = "2")
    void damageIsNamedOrHarmlessEvenWithoutChecksums(@ForAll long seed, @ForAll CompressionType codec) {
        Random random = new Random(seed);
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        MemoryRecordsBuilder batch = builder(codec, TimestampType.CREATE_TIME, 0);
        for (int i = 0; i < 5; i++) {
            batch.append(i, bytes(random, 9), bytes(random, 40), headers(random));
        }
        write(log, batch.build());
        byte[] damaged = log.toByteArray();
        damaged[random.nextInt(21, damaged.length)] ^= (byte) random.nextInt(1, 256);

        assertThatThrownBy(() -> unpack(damaged, List.of(), 0, Long.MAX_VALUE, true))
                .hasMessageContainingAll("t-3 at offset 0", "corrupt");
        try {
            assertThat(unpack(damaged, List.of(), 0, Long.MAX_VALUE, false).messages)
                    .hasSizeLessThanOrEqualTo(5);
        } catch (KafkaException e) {
            assertThat(e).hasMessageContainingAll("t-3", "corrupt");
        }
    }

    @Property(seed = "3")
    void aMessageOverTheLimitIsNamedAndThoseAroundItAreRead(@ForAll CompressionType codec) {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        MemoryRecordsBuilder batch = builder(codec, TimestampType.CREATE_TIME, 10);
        Stream.of(5, 9_000_000, LARGEST - 20, 7, LARGEST).forEach(size -> batch.append(0, null, new byte[size]));
        write(log, batch.build());

        Unpacked whole = unpack(log.toByteArray(), List.of(), 10, Long.MAX_VALUE, true);
        Unpacked resumed = unpack(log.toByteArray(), List.of(), 12, 14, true);

        assertThat(whole.offsets()).containsExactly(10L, 12L, 13L);
        assertThat(whole.oversized).containsExactly(11L, 14L);
        assertThat(resumed.offsets()).containsExactly(12L, 13L);
        assertThat(resumed.oversized).isEmpty();
    }

    @Example
    void onlyTheAbortedTransactionsOfAProducerAreLeftOut() {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        transactional(log, 0, 7);
        transactional(log, 1, 8);
        marker(log, 2, 7, ControlRecordType.ABORT);
        transactional(log, 3, 7);
        marker(log, 4, 8, ControlRecordType.COMMIT);
        marker(log, 5, 7, ControlRecordType.COMMIT);
        transactional(log, 6, 7);
        marker(log, 7, 7, ControlRecordType.ABORT);
        List<AbortedTransaction> aborted = Stream.of(6, 0)
                .map(first -> new AbortedTransaction().setProducerId(7).setFirstOffset(first))
                .toList();

        Unpacked unpacked = unpack(log.toByteArray(), aborted, 0, Long.MAX_VALUE, true);

        assertThat(unpacked.offsets()).containsExactly(1L, 3L);
        assertThat(unpacked.reached).isEqualTo(8);
    }

    /** Clients in other languages use options of the frame that Kafka's own does not. */
    @Example
    void anLz4FrameWithLargeBlocksAndEveryChecksumIsRead() throws IOException {
        MemoryRecordsBuilder batch = builder(CompressionType.NONE, TimestampType.CREATE_TIME, 0);
        Random random = new Random(4);
        for (int i = 0; i < 60_000; i++) {
            batch.append(i, null, bytes(random, 200));
        }
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        write(log, batch.build());
        byte[] plain = log.toByteArray();
        int header = 61;
        log.reset();
        log.write(plain, 0, header);
        Bits[] options = {Bits.BLOCK_INDEPENDENCE, Bits.BLOCK_CHECKSUM, Bits.CONTENT_CHECKSUM, Bits.CONTENT_SIZE};
        try (OutputStream frame = new LZ4FrameOutputStream(
                log, LZ4FrameOutputStream.BLOCKSIZE.SIZE_4MB, plain.length - header, options)) {
            frame.write(plain, header, plain.length - header);
        }
        byte[] framed = log.toByteArray();
        ByteBuffer.wrap(framed).putInt(8, framed.length - 12).putShort(21, CompressionType.LZ4.id);

        assertThat(unpack(framed, List.of(), 0, Long.MAX_VALUE, false).messages)
                .isEqualTo(readByKafka(plain, 0, Long.MAX_VALUE));
    }

    @Example
    void aBatchThatTheBrokerCutOffIsLeftForTheNextFetch() {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        transactional(log, 0, 7);
        int one = log.size();
        transactional(log, 1, 7);

        for (int length = 0; length < log.size(); length++) {
            RecordBatch last = RecordBatch.lastWhole(ByteBuffer.wrap(log.toByteArray(), 0, length), PARTITION);
            assertThat(last == null ? 0 : last.end()).isEqualTo(length < one ? 0 : one);
        }
    }

    @Example
    void anOldMessageFormatIsRefusedByName() {
        MemoryRecordsBuilder old = MemoryRecords.builder(
                ByteBuffer.allocate(99), (byte) 1, Compression.NONE, TimestampType.CREATE_TIME, 5);
        old.append(0, null, new byte[1]);

        assertThatThrownBy(() -> RecordBatch.lastWhole(old.build().buffer(), PARTITION))
                .hasMessageContainingAll("t-3 at offset 5", "before Kafka 0.11");
    }

    private record Unpacked(List<List<Object>> messages, List<Long> oversized, long reached) {
        List<Object> offsets() {
            return messages.stream().map(message -> message.get(0)).toList();
        }
    }

    private static Unpacked unpack(byte[] log, List<AbortedTransaction> aborted, long from, long to, boolean checks) {
        List<List<Object>> messages = new ArrayList<>();
        List<Long> oversized = new ArrayList<>();
        Feed feed = new Feed(PARTITION, Uuid.ZERO_UUID, from, to);
        try (Unpacker unpacker = new Unpacker(checks, LARGEST)) {
            unpacker.open(new Fetched(feed, Fetched.Outcome.BATCHES, ByteBuffer.wrap(log), aborted), from, to);
            while (unpacker.hasMore()) {
                List<KafkaEnvelope> block = unpacker.next();
                assertThat(block.size()).isLessThanOrEqualTo(Unpacker.MAX_MESSAGES);
                for (KafkaEnvelope message : block) {
                    List<Header> headers = message.headers().stream()
                            .<Header>map(header -> new RecordHeader(header.name(), header.value()))
                            .toList();
                    messages.add(Arrays.asList(
                            message.offset(), message.millis(), copy(message.key()), copy(message.value()), headers));
                }
                if (unpacker.oversized() != null) {
                    oversized.add(unpacker.oversized().offset());
                }
            }
            return new Unpacked(messages, oversized, unpacker.reached());
        }
    }

    private static List<List<Object>> readByKafka(byte[] log, long from, long to) {
        List<List<Object>> messages = new ArrayList<>();
        MemoryRecords.readableRecords(ByteBuffer.wrap(log)).records().forEach(record -> {
            if (record.offset() >= from && record.offset() < to) {
                messages.add(Arrays.asList(
                        record.offset(), record.timestamp(), record.key(), record.value(), List.of(record.headers())));
            }
        });
        return messages;
    }

    private static long appendRandomBatch(ByteArrayOutputStream log, Random random, CompressionType codec, long base) {
        TimestampType time = random.nextInt(4) == 0 ? TimestampType.LOG_APPEND_TIME : TimestampType.CREATE_TIME;
        MemoryRecordsBuilder batch = builder(codec, time, base);
        int kind = random.nextInt(20);
        int count = 1 + random.nextInt(kind == 0 ? 20_000 : 50);
        int largest = kind == 1 ? LARGEST - 1000 : 60;
        long offset = base;
        for (int i = 0; i < count; i++) {
            // Compaction leaves gaps.
            offset += random.nextInt(10) == 0 ? random.nextInt(300) : 0;
            long millis = random.nextInt(9) == 0 ? -1 : random.nextLong(1L << random.nextInt(1, 50));
            batch.appendWithOffset(offset++, millis, bytes(random, 9), bytes(random, largest), headers(random));
        }
        long next = offset + (random.nextInt(4) == 0 ? 5 : 0);
        batch.overrideLastOffset(next - 1);
        write(log, batch.build());
        return next;
    }

    private static MemoryRecordsBuilder builder(CompressionType codec, TimestampType time, long base) {
        return MemoryRecords.builder(
                ByteBuffer.allocate(1024), Compression.of(codec).build(), time, base, Integer.MAX_VALUE);
    }

    private static void transactional(ByteArrayOutputStream log, long offset, long producer) {
        MemoryRecordsBuilder batch =
                MemoryRecords.builder(ByteBuffer.allocate(99), Compression.NONE, offset, producer, (short) 0, 0, true);
        batch.append(0, null, new byte[1]);
        write(log, batch.build());
    }

    private static void marker(ByteArrayOutputStream log, long offset, long producer, ControlRecordType type) {
        write(
                log,
                MemoryRecords.withEndTransactionMarker(
                        offset, 0, 0, producer, (short) 0, new EndTransactionMarker(type, 0)));
    }

    private static void write(ByteArrayOutputStream log, MemoryRecords records) {
        log.writeBytes(copy(records.buffer()).array());
    }

    private static Header[] headers(Random random) {
        return Stream.generate(() -> new RecordHeader("é".repeat(random.nextInt(3)), bytes(random, 5)))
                .limit(Math.max(0, random.nextInt(-4, 4)))
                .toArray(Header[]::new);
    }

    /** Null, noise, or zeros, which compress. */
    private static byte[] bytes(Random random, int largest) {
        int kind = random.nextInt(8);
        byte[] bytes = new byte[random.nextInt(largest)];
        if (kind > 3) {
            random.nextBytes(bytes);
        }
        return kind == 0 ? null : bytes;
    }

    private static ByteBuffer copy(ByteBuffer bytes) {
        return bytes == null
                ? null
                : ByteBuffer.allocate(bytes.remaining()).put(bytes).flip();
    }
}
