package dev.tidewater.kafka;

import static dev.tidewater.kafka.Reading.discover;
import static dev.tidewater.kafka.Reading.range;
import static dev.tidewater.kafka.Reading.resume;
import static dev.tidewater.kafka.Reading.storedAt;
import static dev.tidewater.kafka.TestTopic.await;
import static dev.tidewater.kafka.TestTopic.bytes;
import static dev.tidewater.kafka.TestTopic.numbers;
import static dev.tidewater.kafka.TestTopic.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Counter;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransientException;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Fault;
import dev.tidewater.testkit.Faults;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.testkit.Step;
import dev.tidewater.text.Text;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs a broker of its own: one to kill, to damage, and to hurry into compaction. */
class BrokerFaultTest {
    @TempDir
    static Path directory;

    private static LocalKafka broker;

    @BeforeAll
    static void start() {
        broker = LocalKafka.options().property("log.cleaner.backoff.ms", "100").start(directory);
    }

    @AfterAll
    static void stop() {
        broker.kill();
        broker.close();
    }

    @Test
    void aStreamRidesOutARestartWhileBoundedReadersAndDiscoveryGiveUp() {
        TestTopic topic = TestTopic.create(broker, uniqueName(), 1).send(0, numbers(0, 5));
        Source source = topic.source(topic.kafka().property("default.api.timeout.ms", "500"));
        SplitRange endless = range(topic.source(), 0, SplitRange.ENDLESS);
        try (Reading stream = new Reading(source);
                SplitEnumerator enumerator = topic.source().openEnumerator()) {
            stream.assign(endless).untilRows(5);
            enumerator.discover(Optional.empty());
            broker.kill();
            try {
                stream.poll(Duration.ofMillis(50));
                stream.poll(Duration.ofMillis(50));
                assertThatThrownBy(() -> discover(source))
                        .isInstanceOf(TransientException.class)
                        .hasMessageContainingAll(broker.bootstrapServers(), "check the address");
                assertThatThrownBy(() -> Reading.of(source, new SplitRange(endless.split(), 1, 5)))
                        .isInstanceOf(TransientException.class)
                        .hasMessageContainingAll(broker.bootstrapServers(), topic.split(0) + " is at offset 1 of 5");
                stream.poll(Duration.ofMillis(50));
            } finally {
                broker.restart();
            }
            topic.send(0, numbers(5, 9));

            assertThat(stream.untilRows(9).values()).isEqualTo(numbers(0, 9));
            assertThat(enumerator.discover(Optional.empty()).backlog().get(0).to())
                    .isEqualTo(9);
        }
    }

    @Test
    void aLogThatLosesItsTailAndGrowsAgainIsNotReadOnAsIfNothingHappened() throws IOException {
        TestTopic topic = TestTopic.create(broker, uniqueName(), 1).send(0, numbers(0, 5));
        long durable = Files.size(segmentOf(topic));
        topic.send(0, numbers(5, 9));
        try (Reading stream = new Reading(topic.source())) {
            stream.assign(range(topic.source(), 0, SplitRange.ENDLESS)).untilRows(9);
            broker.kill();
            try (RandomAccessFile file = new RandomAccessFile(segmentOf(topic).toFile(), "rw")) {
                file.setLength(durable);
            } finally {
                broker.restart();
            }
            try (Producer<byte[], byte[]> producer = broker.newProducer(Map.of())) {
                topic.send(producer, 0, numbers(100, 120));
            }

            assertThatThrownBy(() -> stream.untilRows(10)).hasMessageContainingAll(topic.split(0), "truncated");
            assertThat(stream.values()).isEqualTo(numbers(0, 9));
        }
    }

    @Test
    void aSinkRidesOutABrokerThatIsKilledInTheMiddleOfATransaction() {
        Topics topics = new Topics(broker);
        String out = topics.create(1);
        MemorySource source = MemorySource.of(Text.utf8().schema());
        numbers(0, 500).forEach(number -> source.append("a", number));
        Faults faults = Faults.create();
        Fault held = faults.at(Step.WRITE).after(1).once().hold();
        Sink sink = topics.kafka()
                .property("default.api.timeout.ms", "500")
                .topic(out)
                .format(Text.utf8());

        try (Job job = EmbeddedEngine.create()
                .start(Pipeline.named("outage").read(source).write(faults.around(sink)))) {
            Eventually.until(job, "a transaction is open", held::hasStruck);
            long reads = faults.calls(Step.READ_POSITION);
            broker.kill();
            try {
                held.heal();
                Eventually.until(job, "the run tries to recover", () -> faults.calls(Step.READ_POSITION) > reads);
            } finally {
                broker.restart();
            }
            Eventually.until(
                    job, "all is committed", () -> job.progress().positions().equals(source.ends()));
        }

        assertThat(topics.values(out, 500)).isEqualTo(numbers(0, 500));
    }

    @Test
    void anotherClusterWithTheSameTopicIsRefused() {
        TestTopic original = TestTopic.create(1).send(0, numbers(0, 2));
        TestTopic namesake = TestTopic.create(broker, original.name(), 1).send(0, numbers(0, 9));

        assertThatThrownBy(() -> resume(namesake.source(), storedAt(original, 2)))
                .hasMessageContainingAll("has been reading cluster", "new pipeline name");
        assertThatThrownBy(() -> Reading.of(namesake.source(), range(original.source(), 0, 2)))
                .hasMessageContaining("has been reading cluster");
    }

    @Test
    void gapsLeftByCompactionAreReadThrough() {
        TestTopic topic = new TestTopic(broker, uniqueName());
        broker.createTopic(
                topic.name(),
                1,
                Map.of("cleanup.policy", "compact", "segment.ms", "1000", "min.cleanable.dirty.ratio", "0"));
        topic.send(0, 1, bytes("kept"), "first");
        for (int version = 1; version <= 6; version++) {
            topic.send(0, 1, bytes("changing"), "version " + version);
        }
        // A later timestamp rolls the segment, which lets the cleaner at the ones before.
        topic.send(0, 5000, bytes("last"), "last");
        await(() -> Reading.ofBacklog(topic.source()).rows.size() == 3);

        Reading fromTheGap = Reading.of(topic.source(), range(topic.source(), 2, 8));

        assertThat(fromTheGap.offsets).containsExactly(6L, 7L);
        assertThat(fromTheGap.counts).doesNotContainKey(Counter.LOST_OFFSETS);
        assertThat(Reading.of(topic.source(), range(topic.source(), 0, 4)).values())
                .containsExactly("first");
    }

    @Test
    void aDamagedLogIsAPermanentFaultAndNoBadRecord() throws IOException {
        TestTopic topic = TestTopic.create(broker, uniqueName(), 1).send(0, List.of("a".repeat(100)));
        try (RandomAccessFile file = new RandomAccessFile(segmentOf(topic).toFile(), "rw")) {
            file.seek(file.length() - 10);
            file.write('b');
        }

        assertThatThrownBy(() -> Reading.ofBacklog(topic.source()))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContainingAll(topic.split(0), "corrupt");
    }

    private static Path segmentOf(TestTopic topic) {
        return directory.resolve("data").resolve(topic.split(0)).resolve("0".repeat(20) + ".log");
    }
}
