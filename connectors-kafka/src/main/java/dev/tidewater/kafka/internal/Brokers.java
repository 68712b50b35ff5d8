package dev.tidewater.kafka.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.kafka.internal.fetch.Cluster;
import dev.tidewater.kafka.internal.fetch.Lookups;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.FenceProducersOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.jspecify.annotations.Nullable;

/** Questions and requests to a cluster, each with a bounded wait. One thread at a time asks. */
final class Brokers implements AutoCloseable {
    // A topic that was just created takes a moment to reach every broker.
    private static final int LOOKS_FOR_A_MISSING_TOPIC = 5;
    private static final long MILLIS_BETWEEN_LOOKS = 200;

    private final Connection connection;
    private final Lookups lookups;
    private final int timeoutMillis;
    // Made at first need, since a source seldom has any.
    private @Nullable Admin admin;

    Brokers(Connection connection) {
        this.connection = connection;
        try {
            this.lookups = new Lookups(connection.fetchConfig(), connection.patience());
        } catch (KafkaException e) {
            throw Faults.ofSetUp(connection, e);
        }
        this.timeoutMillis = Math.toIntExact(connection.patience().toMillis());
    }

    /** The cluster with the selected topics. One that is named must exist. */
    Cluster topics(TopicSelection selection) {
        if (!(selection instanceof TopicSelection.Named named)) {
            Cluster all = all();
            all.topics().keySet().removeIf(name -> !selection.includes(name));
            return all;
        }
        for (int look = 1; ; look++) {
            Cluster found = describe(named.names());
            List<String> missing = new ArrayList<>(named.names());
            missing.removeAll(found.topics().keySet());
            if (missing.isEmpty()) {
                return found;
            }
            if (look == LOOKS_FOR_A_MISSING_TOPIC) {
                throw new PipelineException(connection + " has no " + new TopicSelection.Named(missing)
                        + ". Check the name, or create the topic first.");
            }
            pause(MILLIS_BETWEEN_LOOKS);
        }
    }

    /** The cluster with those of the topics that exist. */
    Cluster describe(List<String> topics) {
        return lookUp("reading the partitions of " + new TopicSelection.Named(topics), () -> lookups.describe(topics));
    }

    /** As {@link Lookups#offsets}. */
    Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, long time, IsolationLevel isolation) {
        return lookUp("reading offsets", () -> lookups.offsets(partitions, time, isolation));
    }

    /** An offset of one partition's whole log, open transactions included. */
    long offset(TopicPartition partition, long time) {
        return Objects.requireNonNull(offsets(List.of(partition), time, IsolationLevel.READ_UNCOMMITTED)
                .get(partition));
    }

    /** What a consumer group has committed, once its open transactions have ended. */
    Map<TopicPartition, Long> groupOffsets(String group) {
        ListConsumerGroupOffsetsOptions options =
                new ListConsumerGroupOffsetsOptions().requireStable(true).timeoutMs(timeoutMillis);
        Map<TopicPartition, Long> offsets = new HashMap<>();
        await(
                        admin().listConsumerGroupOffsets(group, options).partitionsToOffsetAndMetadata(),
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
        return admin().alterConsumerGroupOffsets(
                        group, offsets, new AlterConsumerGroupOffsetsOptions().timeoutMs(timeoutMillis))
                .all();
    }

    Optional<Cluster.Topic> find(String topic) {
        return Optional.ofNullable(describe(List.of(topic)).topics().get(topic));
    }

    /** A missing topic is created with the brokers' own defaults. */
    Cluster.Topic findOrCreate(String topic) {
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
                    admin().createTopics(List.of(topic), new CreateTopicsOptions().timeoutMs(timeoutMillis))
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
            await(
                            admin().describeConfigs(resource, options).all(),
                            "reading the configuration of topic '" + topic + "'")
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
                admin().fenceProducers(transactionalIds, new FenceProducersOptions().timeoutMs(timeoutMillis))
                        .all(),
                "fencing earlier writers");
    }

    /** The cluster with all topics but Kafka's internal ones, and those that hold positions. */
    Cluster all() {
        Cluster all = lookUp("reading the list of topics", () -> lookups.describe(null));
        all.topics()
                .values()
                .removeIf(topic -> topic.isInternal() || topic.name().startsWith(Destination.POSITIONS_PREFIX));
        return all;
    }

    Cluster.Topic existing(String topic) {
        return Objects.requireNonNull(
                topics(new TopicSelection.Named(List.of(topic))).topics().get(topic));
    }

    /** Any thread may use it. */
    synchronized Admin admin() {
        if (admin == null) {
            admin = connection.openAdmin();
        }
        return admin;
    }

    @Override
    public synchronized void close() {
        try (lookups) {
            if (admin != null) {
                admin.close(Duration.ZERO);
            }
        }
    }

    private <T> T lookUp(String doing, Supplier<T> question) {
        try {
            return question.get();
        } catch (KafkaException e) {
            throw Faults.of(connection, doing, e);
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
