package dev.tidewater.kafka;

import static dev.tidewater.kafka.Reading.range;
import static dev.tidewater.kafka.TestTopic.await;
import static dev.tidewater.kafka.TestTopic.done;
import static dev.tidewater.kafka.TestTopic.numbers;
import static dev.tidewater.kafka.TestTopic.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.local.LocalKafka;
import dev.tidewater.spi.SplitRange;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A cluster, in which leaders move and followers serve reads. */
class TwoBrokersTest {
    @TempDir
    static Path directory;

    private static LocalKafka first;
    private static LocalKafka second;

    @BeforeAll
    static void start() throws IOException {
        LocalKafka.Options options = LocalKafka.options()
                .property("replica.selector.class", "org.apache.kafka.common.replica.RackAwareReplicaSelector");
        first = options.property("broker.rack", "one").start(directory.resolve("1"));
        String voters = "controller.quorum.voters";
        Files.writeString(
                Files.createDirectories(directory.resolve("2/data")).resolve("meta.properties"),
                "version=1\nnode.id=2\ncluster.id="
                        + done(first.admin().describeCluster().clusterId()));
        second = options.property("broker.rack", "two")
                .property("node.id", "2")
                .property("process.roles", "broker")
                .property("listeners", "PLAINTEXT://127.0.0.1:0")
                .property(
                        voters,
                        Utils.loadProps(directory + "/1/server.properties").getProperty(voters))
                .start(directory.resolve("2"));
        await(() -> done(first.admin().describeCluster().nodes()).size() == 2);
    }

    @AfterAll
    static void stop() {
        for (LocalKafka broker : List.of(second, first)) {
            broker.kill();
            broker.close();
        }
    }

    @Test
    void aStreamFollowsItsPartitionFromBrokerToBroker() {
        TestTopic topic = create(Map.of(0, List.of(1))).send(0, numbers(0, 5));
        try (Reading stream = new Reading(topic.source())) {
            stream.assign(range(topic.source(), 0, SplitRange.ENDLESS)).untilRows(5);
            for (int move = 1; move <= 2; move++) {
                done(first.admin()
                        .alterPartitionReassignments(Map.of(
                                new TopicPartition(topic.name(), 0),
                                Optional.of(new NewPartitionReassignment(List.of(1 + move % 2)))))
                        .all());
                await(() -> done(first.admin().listPartitionReassignments().reassignments())
                        .isEmpty());
                topic.send(0, numbers(5 * move, 5 * move + 5));
                stream.untilRows(5 * move + 5);
            }

            assertThat(stream.values()).isEqualTo(numbers(0, 15));
        }
    }

    @Test
    void partitionsOnBothBrokersAreReadThoughEachBatchExceedsTheFetchSize() {
        TestTopic topic = create(Map.of(0, List.of(1), 1, List.of(2), 2, List.of(1), 3, List.of(2)));
        for (int part = 0; part < 20; part++) {
            topic.send(part % 4, numbers(100 * part, 100 * part + 100));
        }

        Reading reading = Reading.ofBacklog(topic.source(topic.kafka().property("fetch.max.bytes", "100")));

        assertThat(reading.values()).containsExactlyInAnyOrderElementsOf(numbers(0, 2000));
    }

    @Test
    void aReaderInTheFollowersRackReadsFromTheFollower() throws IOException {
        List<String> values = List.of("a".repeat(100));
        TestTopic topic = create(Map.of(0, List.of(1, 2))).send(0, values);
        // Only the follower's copy is left whole.
        Path segment = directory.resolve("1/data/" + topic.split(0) + "/" + "0".repeat(20) + ".log");
        try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "rw")) {
            file.seek(file.length() - 10);
            file.write('b');
        }

        assertThat(Reading.ofBacklog(topic.source(topic.kafka().property("client.rack", "two")))
                        .values())
                .isEqualTo(values);
        assertThatThrownBy(() -> Reading.ofBacklog(topic.source())).hasMessageContaining("corrupt");
    }

    private static TestTopic create(Map<Integer, List<Integer>> replicas) {
        String name = uniqueName();
        done(first.admin().createTopics(List.of(new NewTopic(name, replicas))).all());
        return new TestTopic(first, name);
    }
}
