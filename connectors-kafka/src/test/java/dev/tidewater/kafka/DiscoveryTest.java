package dev.tidewater.kafka;

import static dev.tidewater.kafka.Reading.discover;
import static dev.tidewater.kafka.Reading.resume;
import static dev.tidewater.kafka.Reading.storedAt;
import static dev.tidewater.kafka.TestTopic.done;
import static dev.tidewater.kafka.TestTopic.numbers;
import static dev.tidewater.kafka.TestTopic.sharedKafka;
import static dev.tidewater.kafka.TestTopic.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiscoveryTest {
    @Test
    void messagesFromBeforeTheFirstStartAreReadByDefault() {
        TestTopic topic = TestTopic.create(2).send(0, numbers(0, 3)).send(1, numbers(3, 5));

        Discovery found = discover(topic.source());

        assertThat(found.backlog())
                .extracting(range -> range.split().id(), SplitRange::from, SplitRange::to)
                .containsExactly(tuple(topic.split(0), 0L, 3L), tuple(topic.split(1), 0L, 2L));
        assertThat(found.backlog()).allMatch(range -> range.split().isDivisible());
        assertThat(found.complete()).isFalse();
        assertThat(found.limits()).isEmpty();
        assertThat(Reading.ofBacklog(topic.source()).values()).containsExactlyInAnyOrderElementsOf(numbers(0, 5));
    }

    @Test
    void aMissingTopicFailsAndIsNotCreated() {
        TestTopic present = TestTopic.create(1);
        String missing = uniqueName();

        assertThatThrownBy(() -> discover(present.kafka().topics(present.name(), missing)))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContaining("has no topic '" + missing + "'");
        assertThat(done(present.broker().admin().listTopics().names())).doesNotContain(missing);
    }

    @Test
    void aListGivenAsOneNameIsPointedToTheCallForSeveral() {
        assertThatThrownBy(() -> discover(TestTopic.create(1).kafka().topic("a,b")))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContainingAll("'a,b'", "topics(...)");
    }

    @Test
    void aPatternWaitsForTopicsAndReadsThemFromTheirBeginning() {
        String prefix = uniqueName();
        Source source = sharedKafka().topicsMatching(prefix + "-\\d").startAtLatest();
        try (SplitEnumerator enumerator = source.openEnumerator()) {
            Discovery first = enumerator.discover(Optional.empty());
            assertThat(first.backlog()).isEmpty();

            TestTopic match =
                    TestTopic.create(LocalKafka.shared(), prefix + "-1", 1).send(0, numbers(0, 4));
            TestTopic.create(LocalKafka.shared(), prefix + "-1-longer", 1);

            assertThat(enumerator
                            .discover(Optional.of(new SourcePosition(first.identity(), Map.of())))
                            .backlog())
                    .extracting(range -> range.split().id(), SplitRange::from, SplitRange::to)
                    .containsExactly(tuple(match.split(0), 0L, 4L));
        }
    }

    @Test
    void aBoundedPatternMustMatchSomething() {
        assertThatThrownBy(() ->
                        discover(sharedKafka().topicsMatching(uniqueName()).endAtLatest()))
                .hasMessageContaining("has no topics matching");
    }

    @Test
    void aPatternLeavesOutInternalTopics() {
        TestTopic topic = TestTopic.create(1);
        topic.transactionalProducer().close();

        assertThat(discover(topic.kafka().topicsMatching("__.*|" + topic.name()))
                        .backlog())
                .extracting(range -> range.split().id())
                .containsExactly(topic.split(0));
    }

    @Test
    void aNewPartitionStartsAtItsBeginningWhateverTheChosenStart() {
        TestTopic topic = TestTopic.create(1).send(0, numbers(0, 5));
        SourcePosition stored = storedAt(topic, 2);
        topic.growTo(2);
        try (Producer<byte[], byte[]> producer = topic.broker().newProducer(Map.of())) {
            topic.send(producer, 1, numbers(0, 3));
        }

        assertThat(resume(topic.source().startAtLatest(), stored).backlog())
                .extracting(SplitRange::from, SplitRange::to)
                .containsExactly(tuple(2L, 5L), tuple(0L, 3L));
    }

    @Test
    void startsAtLatest() {
        TestTopic topic = TestTopic.create(1).send(0, numbers(0, 5));

        assertThat(discover(topic.source().startAtLatest()).backlog())
                .extracting(SplitRange::from, SplitRange::to)
                .containsExactly(tuple(5L, 5L));
    }

    @Test
    void readsFromOneTimestampUpToAnother() {
        TestTopic topic = TestTopic.create(2).send(1, 500, null, "early");
        for (int second = 1; second <= 5; second++) {
            topic.send(0, second * 1000L, null, "at " + second);
        }
        Source source = topic.source().startAt(Instant.ofEpochSecond(1, 1)).endAt(Instant.ofEpochSecond(4));

        Discovery found = discover(source);

        assertThat(found.complete()).isTrue();
        assertThat(found.limits()).containsOnly(entry(topic.split(0), 3L), entry(topic.split(1), 1L));
        assertThat(Reading.ofBacklog(source).values()).containsExactly("at 2", "at 3");
    }

    @Test
    void aStartBeforeTheEpochMeansEverything() {
        TestTopic topic = TestTopic.create(1).send(0, numbers(0, 2));

        assertThat(Reading.ofBacklog(topic.source().startAt(Instant.ofEpochMilli(-1)))
                        .values())
                .isEqualTo(numbers(0, 2));
    }

    @Test
    void aTimeThatHasNotComeIsRefused() {
        TestTopic topic = TestTopic.create(1).send(0, numbers(0, 2));
        Instant tomorrow = Instant.now().plus(Duration.ofDays(1));

        assertThatThrownBy(() -> discover(topic.source().endAt(tomorrow)))
                .hasMessageContainingAll("The end", "in the future", topic.split(0));
        assertThatThrownBy(() -> discover(topic.source().startAt(tomorrow)))
                .hasMessageContainingAll("The start", "in the future");
    }

    @Test
    void readsBetweenOffsetsAndAllOfAPartitionThatIsNotNamed() {
        TestTopic topic = TestTopic.create(2).send(0, numbers(0, 9)).send(1, numbers(10, 12));
        Source source = topic.source().startAt(Map.of(topic.split(0), 3L)).endAt(Map.of(topic.split(0), 5L));

        assertThat(discover(source).limits()).containsOnly(entry(topic.split(0), 5L), entry(topic.split(1), 2L));
        assertThat(Reading.ofBacklog(source).values()).containsExactlyInAnyOrder("3", "4", "10", "11");
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, 1, 6})
    void anOffsetOutsideTheLogIsRefused(long offset) {
        TestTopic topic = TestTopic.create(1).send(0, numbers(0, 5));
        topic.deleteBefore(0, 2);
        Map<String, Long> offsets = Map.of(topic.split(0), offset);
        String problem = "offset of " + topic.split(0) + " is " + offset + ", but its log runs from 2 to 5";

        assertThatThrownBy(() -> discover(topic.source().startAt(offsets))).hasMessageContaining("start " + problem);
        assertThatThrownBy(() -> discover(topic.source().endAt(offsets))).hasMessageContaining("end " + problem);
    }

    @Test
    void anOffsetOfAPartitionThatDoesNotExistIsRefused() {
        TestTopic topic = TestTopic.create(1);
        Map<String, Long> offsets = Map.of(topic.split(7), 0L);

        assertThatThrownBy(() -> discover(topic.source().startAt(offsets)))
                .hasMessageContainingAll(topic.split(7), "no such partition");
        assertThatThrownBy(() -> discover(topic.source().endAt(offsets))).hasMessageContaining("no such partition");
    }

    @Test
    void theEndAtLatestStaysWhereItWasAtTheStart() {
        TestTopic topic = TestTopic.create(1).send(0, numbers(0, 5));
        try (SplitEnumerator enumerator = topic.source().endAtLatest().openEnumerator()) {
            Discovery first = enumerator.discover(Optional.empty());
            topic.growTo(2);
            topic.send(0, numbers(5, 9));

            assertThat(first.complete()).isTrue();
            assertThat(first.limits()).containsOnly(entry(topic.split(0), 5L));
            assertThat(enumerator.discover(Optional.of(storedAt(topic, 0)))).isEqualTo(first);
        }
    }

    @Test
    void aPipelineThatHasPassedItsEndHasNothingToRead() {
        TestTopic topic = TestTopic.create(1).send(0, numbers(0, 9));
        topic.deleteBefore(0, 8);

        Discovery found = resume(topic.source().endAt(Map.of(topic.split(0), 3L)), storedAt(topic, 4));

        assertThat(found.backlog()).extracting(SplitRange::from, SplitRange::to).containsExactly(tuple(4L, 4L));
        assertThat(found.limits()).containsOnly(entry(topic.split(0), 4L));
    }
}
