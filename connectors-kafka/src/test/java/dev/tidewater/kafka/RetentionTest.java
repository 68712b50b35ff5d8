package dev.tidewater.kafka;

import static dev.tidewater.kafka.Reading.range;
import static dev.tidewater.kafka.Reading.resume;
import static dev.tidewater.kafka.Reading.storedAt;
import static dev.tidewater.kafka.TestTopic.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.tidewater.Counter;
import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RetentionTest {
    private final TestTopic topic = TestTopic.create(1).send(0, numbers(0, 10));
    private final String gap = "offsets 2 to 5 of " + topic.split(0) + " (4 offsets)";

    @Test
    void retentionPassingTheStoredOffsetFailsTheStart() {
        topic.deleteBefore(0, 6);

        assertThatThrownBy(() -> resume(topic.source(), storedAt(topic, 2)))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContainingAll(gap, "skipLostOffsets()");
    }

    @Test
    void retentionPassingAReaderFailsIt() {
        topic.deleteBefore(0, 6);

        assertThatThrownBy(() -> Reading.of(topic.source(), range(topic.source(), 2, 10)))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContainingAll(gap, "skipLostOffsets()");
    }

    @Test
    void retentionPassingOnlyTheCommittedOffsetOfARunningStreamIsNoLoss() {
        Optional<SourcePosition> committed = Optional.of(storedAt(topic, 2));
        try (SplitEnumerator enumerator = topic.source().openEnumerator()) {
            enumerator.discover(committed);
            topic.deleteBefore(0, 6);

            assertThat(enumerator.discover(committed).backlog().get(0).from()).isEqualTo(2);
        }
    }

    @Test
    void skippingResumesAtTheEarliestAndCountsTheGap() {
        topic.deleteBefore(0, 6);
        Source source = topic.source().skipLostOffsets();

        SplitRange backlog = resume(source, storedAt(topic, 2)).backlog().get(0);
        Reading reading = Reading.of(source, backlog);

        assertThat(backlog.from()).isEqualTo(2);
        assertThat(reading.values()).isEqualTo(numbers(6, 10));
        assertThat(reading.counts).containsEntry(Counter.LOST_OFFSETS, 4L);
    }

    @Test
    void eachRangeCountsOnlyItsOwnPartOfAGap() {
        topic.deleteBefore(0, 6);
        Source source = topic.source().skipLostOffsets();

        assertThat(Reading.of(source, range(source, 1, 4)).counts).containsOnly(entry(Counter.LOST_OFFSETS, 3L));
        assertThat(Reading.of(source, range(source, 4, 8)).counts).containsEntry(Counter.LOST_OFFSETS, 2L);
    }
}
