package dev.tidewater.kafka;

import static dev.tidewater.kafka.Reading.discover;
import static dev.tidewater.kafka.Reading.range;
import static dev.tidewater.kafka.TestTopic.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.Source;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.text.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RangeTest {
    @ParameterizedTest
    @ValueSource(strings = {"none", "lz4", "zstd", "snappy", "gzip"})
    void aRangeStartsAndEndsInTheMiddleOfABatch(String codec) {
        TestTopic topic = TestTopic.create(1);
        try (Producer<byte[], byte[]> producer =
                topic.broker().newProducer(Map.of("compression.type", codec, "linger.ms", "10000"))) {
            topic.send(producer, 0, numbers(0, 100));
        }

        assertThat(Reading.of(topic.source(), range(topic.source(), 17, 42)).values())
                .isEqualTo(numbers(17, 42));
    }

    @Test
    void aPartitionThatEndsInAMarkerOrAnAbortedTransactionIsFinished() {
        TestTopic topic = TestTopic.create(1);
        try (Producer<byte[], byte[]> producer = topic.transactionalProducer()) {
            transact(topic, producer, numbers(0, 3), true);
            topic.awaitStableOffset(4);
            assertThat(Reading.ofBacklog(topic.source()).positions).containsEntry(topic.split(0), 4L);

            transact(topic, producer, numbers(3, 6), false);
            topic.awaitStableOffset(8);
            Reading reading = Reading.ofBacklog(topic.source());

            assertThat(reading.values()).isEqualTo(numbers(0, 3));
            assertThat(reading.positions).containsEntry(topic.split(0), 8L);
        }
    }

    @Test
    void rangesCutAtAnyOffsetOfInterleavedTransactionsGiveEachCommittedMessageOnce() {
        TestTopic topic = TestTopic.create(1);
        try (Producer<byte[], byte[]> committing = topic.transactionalProducer();
                Producer<byte[], byte[]> aborting = topic.transactionalProducer()) {
            aborting.beginTransaction();
            topic.send(aborting, 0, List.of("x", "x"));
            committing.beginTransaction();
            topic.send(committing, 0, numbers(0, 3)).send(aborting, 0, List.of("x"));
            aborting.abortTransaction();
            topic.send(committing, 0, numbers(3, 5));
            committing.commitTransaction();
            transact(topic, aborting, numbers(5, 7), true);
        }
        int end = 13;
        topic.awaitStableOffset(end);
        SplitRange whole = range(topic.source(), 0, end);

        try (Reading head = new Reading(topic.source());
                Reading tail = new Reading(topic.source())) {
            for (int cut = 1; cut < end; cut++) {
                head.assign(new SplitRange(whole.split(), 0, cut));
                tail.assign(new SplitRange(whole.split(), cut, end));
                List<Object> values = new ArrayList<>(head.finish().values());
                values.addAll(tail.finish().values());

                assertThat(values).as("cut at %d", cut).isEqualTo(numbers(0, 7));
                head.rows.clear();
                tail.rows.clear();
            }
        }
    }

    @Test
    void anOpenTransactionIsReadOnlyOnceCommittedUnlessThePropertySaysOtherwise() {
        TestTopic topic = TestTopic.create(1).send(0, numbers(0, 2));
        try (Producer<byte[], byte[]> producer = topic.transactionalProducer();
                Reading reading = new Reading(topic.source())) {
            producer.beginTransaction();
            topic.send(producer, 0, numbers(2, 4));
            Source uncommitted = topic.source(topic.kafka().property("isolation.level", "read_uncommitted"));

            assertThat(Reading.ofBacklog(uncommitted).values()).isEqualTo(numbers(0, 4));
            assertThat(discover(topic.source()).backlog().get(0).to()).isEqualTo(2);
            reading.assign(range(topic.source(), 0, SplitRange.ENDLESS)).untilRows(2);
            assertThat(reading.values()).isEqualTo(numbers(0, 2));

            producer.commitTransaction();
            assertThat(reading.untilRows(4).values()).isEqualTo(numbers(0, 4));
        }
    }

    @Test
    void aTailOfTombstonesIsCountedAndMovesThePosition() {
        TestTopic topic = TestTopic.create(1).send(0, Arrays.asList("abc", null, "", null, null));
        try (Reading reading = new Reading(topic.source())) {
            reading.assign(range(topic.source(), 0, SplitRange.ENDLESS))
                    .until(() -> reading.positions.get(topic.split(0)) == 5);

            assertThat(reading.values()).containsExactly("abc", "");
            assertThat(reading.offsets).containsExactly(0L, 2L);
            assertThat(reading.counts).containsOnly(entry(Counter.TOMBSTONES, 3L), entry(Counter.BYTES_READ, 3L));
        }
    }

    @Test
    void aBadRecordIsNamedByItsSplitAndOffsetUnlessItLiesPastTheEnd() {
        TestTopic topic = TestTopic.create(1).send(0, List.of("{\"n\":1}", "{\"n\":2}", "{\"n\":\"x\"}"));
        Source source = topic.source().format(Json.of("n int"));

        assertThat(Reading.of(source, range(source, 0, 2)).values()).containsExactly(1, 2);
        assertThatThrownBy(() -> Reading.ofBacklog(source))
                .isInstanceOf(BadRecordException.class)
                .hasMessageStartingWith(topic.split(0) + ", offset 2: ");
    }

    @Test
    void aFinishedPartitionIsNoLongerFetchedWhileOthersGoOn() {
        TestTopic topic = TestTopic.create(2).send(0, numbers(0, 2));
        List<SplitRange> backlog = discover(topic.source()).backlog();
        try (Reading reading = new Reading(topic.source())) {
            reading.assign(backlog.get(0), new SplitRange(backlog.get(1).split(), 0, SplitRange.ENDLESS))
                    .untilRows(2);
            // Fetching on from offset 2 would now fail.
            topic.send(0, numbers(50, 60)).deleteBefore(0, 10);
            topic.send(1, numbers(2, 3));
            reading.untilRows(3);
            topic.send(1, numbers(3, 4));

            assertThat(reading.untilRows(4).values()).isEqualTo(numbers(0, 4));
        }
    }

    @Test
    @Timeout(60)
    void closingDoesNotWaitForALongPoll() {
        TestTopic topic = TestTopic.create(1).send(0, numbers(0, 2));
        Kafka patient = topic.kafka().properties(Map.of("fetch.max.wait.ms", "600000", "request.timeout.ms", "700000"));

        assertThat(Reading.ofBacklog(topic.source(patient)).values()).isEqualTo(numbers(0, 2));
    }

    @Test
    void batchesAreCappedByRowsAndByBytes() {
        TestTopic small = TestTopic.create(1).send(0, numbers(0, 20_000));
        TestTopic large = TestTopic.create(1);
        // Compressed, so that one fetch holds more than one batch may.
        try (Producer<byte[], byte[]> producer = large.broker().newProducer(Map.of("compression.type", "zstd"))) {
            large.send(producer, 0, Collections.nCopies(40, "x".repeat(200_000)));
        }

        Reading many = Reading.ofBacklog(small.source());
        Reading few = Reading.ofBacklog(large.source());

        assertThat(many.values()).isEqualTo(numbers(0, 20_000));
        assertThat(Collections.max(many.batchSizes)).isBetween(1000, 8192);
        assertThat(few.rows).hasSize(40);
        assertThat(Collections.max(few.batchSizes)).isLessThan(25);
    }

    @Test
    void oneReaderReadsManyPartitions() {
        TestTopic topic = TestTopic.create(40);
        for (int partition = 0; partition < 40; partition++) {
            topic.send(partition, numbers(partition * 3, partition * 3 + 3));
        }

        assertThat(Reading.ofBacklog(topic.source()).values()).containsExactlyInAnyOrderElementsOf(numbers(0, 120));
    }

    private static void transact(
            TestTopic topic, Producer<byte[], byte[]> producer, List<String> values, boolean commit) {
        producer.beginTransaction();
        topic.send(producer, 0, values);
        if (commit) {
            producer.commitTransaction();
        } else {
            producer.abortTransaction();
        }
    }
}
