package dev.tidewater.benchmarks;

import static java.util.stream.Collectors.toMap;

import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.local.LocalKafka;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/**
 * The topic that one run writes to.
 *
 * @param sums makes what sums the messages of one partition
 */
record OutputTopic(LocalKafka kafka, String name, Supplier<Checksum.OfMessages> sums) implements Destination {
    /** In the name of every such topic, and so in that of the topic in which Tidewater keeps its position. */
    private static final String MARK = "benchmark-output-";

    private static final Duration READ_TIMEOUT = Duration.ofMinutes(5);
    private static final Map<String, String> CONSUMER_CONFIG = Map.of(
            "isolation.level", "read_committed",
            "auto.offset.reset", "earliest",
            "receive.buffer.bytes", "-1",
            "max.poll.records", "5000",
            "fetch.max.wait.ms", "10");

    OutputTopic(LocalKafka kafka, Supplier<Checksum.OfMessages> sums) {
        this(kafka, MARK + UUID.randomUUID(), sums);
    }

    @Override
    public String address() {
        return name;
    }

    @Override
    public void create() {
        kafka.createTopic(name, Inputs.PARTS);
    }

    /** Only committed messages count. */
    @Override
    public long check(Checksum expected) throws ExecutionException, InterruptedException {
        // The high watermarks, since a consumer's own ends lag until the broker has finished a commit.
        Map<TopicPartition, OffsetSpec> latest = IntStream.range(0, Inputs.PARTS)
                .boxed()
                .collect(toMap(partition -> new TopicPartition(name, partition), partition -> OffsetSpec.latest()));
        Checksum found = List.copyOf(
                        kafka.admin().listOffsets(latest).all().get().entrySet())
                .parallelStream()
                .map(end -> read(end.getKey(), end.getValue().offset()))
                .reduce(Checksum.EMPTY, Checksum::plus);
        if (!found.equals(expected)) {
            throw new IllegalStateException(
                    "Topic %s has the wrong contents: expected %s, found %s".formatted(name, expected, found));
        }
        return bytesOnDisk();
    }

    /** Also deletes what a failed run left in kept data. */
    @Override
    public void delete() throws ExecutionException, InterruptedException {
        List<String> outputs = kafka.admin().listTopics().names().get().stream()
                .filter(topic -> topic.contains(MARK))
                .toList();
        kafka.admin().deleteTopics(outputs).all().get();
    }

    private Checksum read(TopicPartition partition, long end) {
        Map<String, Object> config = new HashMap<>(CONSUMER_CONFIG);
        config.put("bootstrap.servers", kafka.bootstrapServers());
        Checksum.OfMessages sum = sums.get();
        try (var consumer = new KafkaConsumer<>(config, new ByteBufferDeserializer(), new ByteBufferDeserializer())) {
            consumer.assign(List.of(partition));
            long deadline = System.nanoTime() + READ_TIMEOUT.toNanos();
            while (consumer.position(partition) < end) {
                if (System.nanoTime() > deadline) {
                    throw new IllegalStateException(
                            "Cannot read to the end of " + partition + ". Is a transaction open?");
                }
                for (ConsumerRecord<ByteBuffer, ByteBuffer> message : consumer.poll(Duration.ofMillis(20))) {
                    add(message, sum);
                }
            }
        }
        return sum.total();
    }

    private void add(ConsumerRecord<ByteBuffer, ByteBuffer> message, Checksum.OfMessages sum) {
        try {
            sum.add(message.value());
        } catch (RuntimeException e) {
            throw new IllegalStateException(
                    "Topic %s has the wrong contents in partition %d, at offset %d"
                            .formatted(name, message.partition(), message.offset()),
                    e);
        }
    }

    private long bytesOnDisk() throws ExecutionException, InterruptedException {
        List<Integer> brokers = kafka.admin().describeCluster().nodes().get().stream()
                .map(Node::id)
                .toList();
        return kafka.admin().describeLogDirs(brokers).allDescriptions().get().values().stream()
                .flatMap(directories -> directories.values().stream())
                .flatMap(directory -> directory.replicaInfos().entrySet().stream())
                .filter(replica -> replica.getKey().topic().equals(name))
                .mapToLong(replica -> replica.getValue().size())
                .sum();
    }
}
