package dev.tidewater.kafka;

import static dev.tidewater.kafka.Reading.discover;
import static dev.tidewater.kafka.Reading.range;
import static dev.tidewater.kafka.Reading.resume;
import static dev.tidewater.kafka.Reading.storedAt;
import static dev.tidewater.kafka.TestTopic.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransientException;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceIdentityTest {
    private static final String RESET = "run under a new pipeline name";

    @Test
    void aRecreatedTopicIsRefusedAtTheStart() {
        TestTopic topic = TestTopic.create(1).send(0, numbers(0, 3));
        SourcePosition stored = storedAt(topic, 3);
        topic.recreateWith(numbers(0, 9));

        assertThatThrownBy(() -> resume(topic.source(), stored))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContainingAll(topic.name(), "created again", RESET);
    }

    @Test
    void aTopicRecreatedBeforeTheReaderStartsGivesNoRow() {
        TestTopic topic = TestTopic.create(1).send(0, numbers(0, 3));
        SplitRange range = range(topic.source(), 0, 3);
        topic.recreateWith(numbers(100, 109));

        try (Reading reading = new Reading(topic.source()).assign(range)) {
            assertThatThrownBy(reading::finish).hasMessageContainingAll("created again", RESET);
            assertThat(reading.rows).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 20})
    void aTopicRecreatedUnderARunningReaderIsNeverReadAsTheOldOne(int newMessages) {
        TestTopic topic = TestTopic.create(1).send(0, numbers(0, 5));
        Source source = topic.source().skipLostOffsets();
        try (Reading reading = new Reading(source)) {
            reading.assign(range(source, 0, SplitRange.ENDLESS)).untilRows(5);
            topic.recreateWith(numbers(100, 100 + newMessages));

            assertThatThrownBy(reading::finish)
                    .isExactlyInstanceOf(PipelineException.class)
                    .hasMessageContainingAll(topic.name(), "created again", RESET);
            assertThat(reading.values()).isEqualTo(numbers(0, 5));
            assertThat(reading.positions).containsOnly(entry(topic.split(0), 5L));
        }
    }

    @Test
    void aTopicDeletedUnderARunningReaderIsReportedAndNotCreatedAgain() {
        TestTopic topic = TestTopic.create(1).send(0, numbers(0, 5));
        try (Reading reading = new Reading(topic.source())) {
            reading.assign(range(topic.source(), 0, SplitRange.ENDLESS)).untilRows(5);
            topic.delete();

            assertThatThrownBy(reading::finish)
                    .isInstanceOf(TransientException.class)
                    .hasMessageContaining("no longer has topic '" + topic.name());
        }
        assertThatThrownBy(() -> discover(topic.source())).hasMessageContaining("has no topic");
    }

    @Test
    void anOffsetPastTheEndOfTheLogIsRefused() {
        TestTopic topic = TestTopic.create(1).send(0, numbers(0, 3));
        String problem = "offset 7 of " + topic.split(0) + ", whose log ends at 3";

        assertThatThrownBy(() -> resume(topic.source(), storedAt(topic, 7))).hasMessageContainingAll(problem, RESET);
        assertThatThrownBy(() -> Reading.of(topic.source().skipLostOffsets(), range(topic.source(), 7, 9)))
                .hasMessageContainingAll(problem, RESET);
    }

    @Test
    void anOffsetInsideAnOpenTransactionIsNotPastTheEnd() {
        TestTopic topic = TestTopic.create(1);
        try (Producer<byte[], byte[]> producer = topic.transactionalProducer()) {
            producer.beginTransaction();
            topic.send(producer, 0, numbers(0, 5));

            assertThat(resume(topic.source(), storedAt(topic, 3)).backlog())
                    .extracting(SplitRange::from, SplitRange::to)
                    .containsExactly(tuple(3L, 3L));
        }
    }

    @Test
    void aNameReusedForOtherTopicsIsRefused() {
        TestTopic first = TestTopic.create(1);
        TestTopic other = TestTopic.create(1);

        assertThatThrownBy(() -> resume(other.source(), storedAt(first, 0)))
                .hasMessageContainingAll(first.name(), other.name(), RESET);
    }

    @Test
    void aNameReusedFromAnotherKindOfSourceIsRefused() {
        SourcePosition ofFiles = new SourcePosition(Map.of("directory", "/data"), Map.of("a.csv", 10L));

        assertThatThrownBy(() -> resume(TestTopic.create(1).source(), ofFiles))
                .hasMessageContainingAll("other than Kafka", RESET);
    }

    @Test
    void topicsMayJoinAndLeaveTheList() {
        TestTopic first = TestTopic.create(1).send(0, numbers(0, 4));
        TestTopic second = TestTopic.create(1).send(0, numbers(0, 2));

        Discovery both = resume(first.kafka().topics(first.name(), second.name()), storedAt(first, 3));
        SourcePosition stored = new SourcePosition(both.identity(), Map.of(first.split(0), 4L, second.split(0), 1L));

        assertThat(both.backlog())
                .extracting(range -> range.split().id(), SplitRange::from)
                .containsExactlyInAnyOrder(tuple(first.split(0), 3L), tuple(second.split(0), 0L));
        assertThat(resume(second.source(), stored).backlog())
                .extracting(range -> range.split().id(), SplitRange::from)
                .containsExactly(tuple(second.split(0), 1L));
    }
}
