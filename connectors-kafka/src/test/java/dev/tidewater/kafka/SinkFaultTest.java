package dev.tidewater.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.Sink;
import dev.tidewater.TakenOverException;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Fault;
import dev.tidewater.testkit.Faults;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.testkit.Step;
import dev.tidewater.text.Text;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 5, unit = TimeUnit.MINUTES)
class SinkFaultTest {
    private static final String NAME = "numbers";

    private final Topics topics = new Topics(LocalKafka.shared());
    private final Kafka kafka = topics.kafka();
    private final String out = topics.create(1);
    private final Sink sink = kafka.topic(out).format(Text.utf8());
    private final MemorySource source = MemorySource.of(Text.utf8().schema());
    private final Faults faults = Faults.create();
    private final List<String> produced = new ArrayList<>();

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"OPEN_ENUMERATOR", "DISCOVER"})
    void aFaultAtAnyStepLeavesEachRowOnceAndInOrder(Step step) {
        produce(300);
        Fault fault = faults.at(step).once().failTransiently();

        EmbeddedEngine.create().run(pipeline(faults.around(sink)));

        assertThat(fault.hasStruck()).isTrue();
        assertEachRowOnceInOrder();
    }

    @Test
    void aStreamsRowsAppearLongBeforeItsCommitInterval() {
        produce(1);
        try (Job job = EmbeddedEngine.create().start(pipeline(sink))) {
            awaitAll(job);
            produce(1);
            awaitAll(job);
        }
        assertEachRowOnceInOrder();
    }

    @Test
    void aRunThatIsHeldBeforeItsCommitLearnsWhoTookOverAndAddsNothing() {
        produce(100);
        Fault held = faults.at(Step.BEFORE_COMMIT).hold();
        Job first = EmbeddedEngine.create().start(pipeline(faults.around(sink)));
        Eventually.until(first, "it is about to commit", held::hasStruck);
        try (Job second = EmbeddedEngine.create().start(pipeline(sink))) {
            awaitAll(second);
            held.heal();

            assertThatThrownBy(first::await).isInstanceOf(TakenOverException.class);
            produce(100);
            awaitAll(second);
        } finally {
            held.heal();
        }
        assertEachRowOnceInOrder();
    }

    @Test
    void aTransactionThatADeadTaskLeftOpenHidesNoLaterCommit() throws Exception {
        produce(10);
        EmbeddedEngine.create().run(pipeline(sink));
        String positions = positionsTopic();
        String slot = positions.substring(1) + "-99";
        try (Producer<byte[], byte[]> dead = topics.broker().newProducer(Map.of("transactional.id", slot))) {
            // A task of the first generation, in slot 99, that dies between writing its offset and committing.
            byte[] lease =
                    ByteBuffer.allocate(20).putLong(1).putInt(99).putLong(-1).array();
            Fault held = faults.at(Step.BEFORE_COMMIT).once().hold();
            produce(10);
            CompletableFuture<RunResult> run =
                    CompletableFuture.supplyAsync(() -> EmbeddedEngine.create().run(pipeline(faults.around(sink))));
            Eventually.until("the run is about to commit", held::hasStruck);
            topics.broker()
                    .producer()
                    .send(new ProducerRecord<>(positions, 0, "lease/dead".getBytes(UTF_8), lease))
                    .get();
            dead.initTransactions();
            dead.beginTransaction();
            dead.send(new ProducerRecord<>(positions, 1, "offset/a".getBytes(UTF_8), "999".getBytes(UTF_8)))
                    .get();
            held.heal();
            run.join();

            produce(10);
            assertThat(EmbeddedEngine.create().run(pipeline(sink)).rowsWritten())
                    .isEqualTo(10);
        }
        assertEachRowOnceInOrder();
    }

    @Test
    void aRecreatedDestinationIsNoticedWhileRunningAndAtTheNextStart() {
        produce(1);
        assertThatThrownBy(() -> {
                    try (Job job = EmbeddedEngine.create().start(pipeline(sink))) {
                        awaitAll(job);
                        topics.delete(out);
                        topics.broker().createTopic(out, 1);
                        produce(1);
                        job.await();
                    }
                })
                .hasMessageContainingAll(out, "has been deleted since");
        assertThatThrownBy(() -> EmbeddedEngine.create().run(pipeline(sink)))
                .hasMessageContainingAll("cannot start", "delete topic '" + positionsTopic() + "'");
        assertThat(topics.read(out)).isEmpty();

        topics.delete(positionsTopic());
        EmbeddedEngine.create().run(pipeline(sink));
        assertEachRowOnceInOrder();
    }

    @Test
    void aPositionsTopicThatWouldExpireIsRefused() {
        produce(1);
        EmbeddedEngine.create().run(pipeline(sink));
        String positions = positionsTopic();
        assertThat(kafka.listTopics()).doesNotContain(positions);
        topics.delete(positions);
        topics.broker().createTopic(positions, 2);

        assertThatThrownBy(() -> EmbeddedEngine.create().run(pipeline(sink)))
                .hasMessageContainingAll(positions, "cleanup.policy=compact");
    }

    private String positionsTopic() {
        return topics.names().stream()
                .filter(name -> name.startsWith("_tidewater-" + NAME + "-" + out))
                .findFirst()
                .orElseThrow();
    }

    private Pipeline pipeline(Sink to) {
        return Pipeline.named(NAME).read(faults.around(source)).write(to).commitEvery(Duration.ofDays(1));
    }

    private void produce(int rows) {
        for (int i = 0; i < rows; i++) {
            produced.add(Integer.toString(produced.size()));
            source.append("a", produced.get(produced.size() - 1));
        }
    }

    private void awaitAll(Job job) {
        Eventually.until(job, "all rows can be read", () -> topics.read(out).size() >= produced.size());
    }

    private void assertEachRowOnceInOrder() {
        assertThat(topics.values(out, produced.size())).isEqualTo(produced);
    }
}
