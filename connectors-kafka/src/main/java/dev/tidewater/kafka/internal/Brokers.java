package dev.tidewater.kafka.internal;

import dev.tidewater.PipelineException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.FenceProducersOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Questions to a cluster, each with a bounded wait. A method that returns a supplier has only sent its question, so
 * that several can share a round trip.
 */
final class Brokers implements AutoCloseable {
    // A topic that was just created takes a moment to reach every broker.
    private static final int LOOKS_FOR_A_MISSING_TOPIC = 5;
    private static final long MILLIS_BETWEEN_LOOKS = 200;

    private final Connection connection;
    private final Admin admin;
    private final int timeoutMillis;

    Brokers(Connection connection) {
        this.connection = connection;
        this.admin = connection.openAdmin();
        this.timeoutMillis = Math.toIntExact(connection.patience().toMillis());
    }

    Supplier<String> clusterId() {
        KafkaFuture<String> id = admin.describeCluster(new DescribeClusterOptions().timeoutMs(timeoutMillis))
                .clusterId();
        return () -> Identity.of(await(id, "reading the cluster's id"));
    }

    /** The selected topics, by name. One that is named must exist. */
    List<TopicDescription> topics(TopicSelection selection) {
        List<String> names = selection instanceof TopicSelection.Named named ? named.names() : matching(selection);
        for (int look = 1; ; look++) {
            List<TopicDescription> found = new ArrayList<>();
            List<String> missing = new ArrayList<>();
            describe(names)
                    .forEach((name, answer) ->
                            ifItExists(name, answer).ifPresentOrElse(found::add, () -> missing.add(name)));
            if (missing.isEmpty() || selection instanceof TopicSelection.Matching) {
                return found;
            }
            if (look == LOOKS_FOR_A_MISSING_TOPIC) {
                throw new PipelineException(connection + " has no " + new TopicSelection.Named(missing)
                        + ". Check the name, or create the topic first.");
            }
            pause(MILLIS_BETWEEN_LOOKS);
        }
    }

    Map<String, KafkaFuture<TopicDescription>> describe(Collection<String> topics) {
        return new TreeMap<>(admin.describeTopics(topics, new DescribeTopicsOptions().timeoutMs(timeoutMillis))
                .topicNameValues());
    }

    /** The offset of each partition, or -1 where a timestamp finds no message. */
    Supplier<Map<TopicPartition, Long>> offsets(
            Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> question = new HashMap<>();
        partitions.forEach(partition -> question.put(partition, which));
        ListOffsetsResult answer =
                admin.listOffsets(question, new ListOffsetsOptions(isolation).timeoutMs(timeoutMillis));
        return () -> {
            Map<TopicPartition, Long> offsets = new HashMap<>();
            await(answer.all(), "reading offsets")
                    .forEach((partition, found) -> offsets.put(partition, found.offset()));
            return offsets;
        };
    }

    /** What a consumer group has committed, once its open transactions have ended. */
    Map<TopicPartition, Long> groupOffsets(String group) {
        ListConsumerGroupOffsetsOptions options =
                new ListConsumerGroupOffsetsOptions().requireStable(true).timeoutMs(timeoutMillis);
        Map<TopicPartition, Long> offsets = new HashMap<>();
        await(
                        admin.listConsumerGroupOffsets(group, options).partitionsToOffsetAndMetadata(),
                        "reading the offsets of group '" + group + "'")
                .forEach((partition, committed) -> {
                    if (committed != null) {
                        offsets.put(partition, committed.offset());
                    }
                });
        return offsets;
    }

    /** Sends offsets to a consumer group, and does not wait. */
    KafkaFuture<Void> sendGroupOffsets(String group, Map<TopicPartition, OffsetAndMetadata> offsets) {
        return admin.alterConsumerGroupOffsets(
                        group, offsets, new AlterConsumerGroupOffsetsOptions().timeoutMs(timeoutMillis))
                .all();
    }

    Optional<TopicDescription> find(String topic) {
        return ifItExists(topic, Objects.requireNonNull(describe(List.of(topic)).get(topic)));
    }

    /** A missing topic is created with the brokers' own defaults. */
    TopicDescription findOrCreate(String topic) {
        return find(topic).orElseGet(() -> {
            create(new NewTopic(topic, Optional.empty(), Optional.empty()));
            return existing(topic);
        });
    }

    /** Creates a topic unless it exists, waits until the brokers know of it, and returns whether it was created. */
    boolean create(NewTopic topic) {
        boolean created = true;
        try {
            await(
                    admin.createTopics(List.of(topic), new CreateTopicsOptions().timeoutMs(timeoutMillis))
                            .all(),
                    "creating topic '" + topic.name() + "'");
        } catch (PipelineException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
            created = false;
        }
        long deadline = System.nanoTime() + connection.patience().toNanos();
        while (find(topic.name()).isEmpty() && System.nanoTime() < deadline) {
            pause(MILLIS_BETWEEN_LOOKS / 10);
        }
        return created;
    }

    /** A topic's configuration, or none if the user may not see it. */
    Map<String, String> config(String topic) {
        List<ConfigResource> resource = List.of(new ConfigResource(ConfigResource.Type.TOPIC, topic));
        DescribeConfigsOptions options = new DescribeConfigsOptions().timeoutMs(timeoutMillis);
        Map<String, String> config = new HashMap<>();
        try {
            await(admin.describeConfigs(resource, options).all(), "reading the configuration of topic '" + topic + "'")
                    .values()
                    .forEach(found -> found.entries().forEach(entry -> config.put(entry.name(), entry.value())));
        } catch (PipelineException e) {
            if (!(e.getCause() instanceof AuthorizationException)) {
                throw e;
            }
        }
        return config;
    }

    /** On return, the producers that had these ids can commit no more, and their transactions have ended. */
    void fence(Collection<String> transactionalIds) {
        await(
                admin.fenceProducers(transactionalIds, new FenceProducersOptions().timeoutMs(timeoutMillis))
                        .all(),
                "fencing earlier writers");
    }

    /** The names of all topics but Kafka's internal ones, and those that hold positions. */
    List<String> names() {
        ListTopicsOptions options = new ListTopicsOptions().listInternal(false).timeoutMs(timeoutMillis);
        return await(admin.listTopics(options).names(), "reading the list of topics").stream()
                .filter(name -> !name.startsWith(Destination.POSITIONS_PREFIX))
                .toList();
    }

    TopicDescription existing(String topic) {
        return topics(new TopicSelection.Named(List.of(topic))).get(0);
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private List<String> matching(TopicSelection selection) {
        return names().stream().filter(selection::includes).toList();
    }

    private Optional<TopicDescription> ifItExists(String topic, KafkaFuture<TopicDescription> answer) {
        try {
            return Optional.of(await(answer, "reading the partitions of topic '" + topic + "'"));
        } catch (PipelineException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private <T> T await(KafkaFuture<T> answer, String doing) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw Faults.of(connection, doing, e.getCause() == null ? e : e.getCause());
        } catch (InterruptedException e) {
            throw Faults.of(connection, doing, e);
        }
    }

    private void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw Faults.of(connection, "reading a topic's partitions", e);
        }
    }
}
