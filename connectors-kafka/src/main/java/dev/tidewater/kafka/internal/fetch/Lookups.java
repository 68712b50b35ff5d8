package dev.tidewater.kafka.internal.fetch;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsTopic;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/**
 * Topics and offsets, asked for until they come or the time is up. One thread at a time uses it. Kafka's admin client can
 * do the same, and takes longer to start than a small run's reading does.
 */
public final class Lookups implements AutoCloseable {
    /** In place of a time: the oldest message. */
    public static final long EARLIEST = -2;
    /** In place of a time: the end. */
    public static final long LATEST = -1;

    private static final int NOT_A_REPLICA = -1;
    private static final long POLL_MILLIS = 20;
    private static final String UNREACHABLE = "No broker could be reached: check the address, security.protocol, and"
            + " that the addresses which the brokers advertise can be reached from here";

    private final Directory directory;
    private final Duration patience;
    private final Map<TopicPartition, Directory.Leader> leaders = new HashMap<>();
    private String hindrance = UNREACHABLE;

    public Lookups(ConsumerConfig config, Duration patience) {
        this.directory = new Directory(config);
        this.patience = patience;
    }

    /** Takes null for all topics. */
    public Cluster describe(@Nullable Collection<String> topics) {
        AtomicReference<@Nullable Cluster> found = new AtomicReference<>();
        repeat(
                () -> directory.ask(topics, answer -> {
                    leaders.putAll(answer.leaders());
                    if (answer.undecided().isEmpty()) {
                        found.set(answer.cluster());
                    } else {
                        hinder("The brokers do not know yet of " + answer.undecided());
                    }
                }),
                () -> found.get() != null);
        return Objects.requireNonNull(found.get());
    }

    /** Each partition's first offset from a time on, or -1 where there is none. */
    public Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, long time, IsolationLevel level) {
        OffsetSearch search = new OffsetSearch(partitions, time, level);
        repeat(search::ask, search.missing::isEmpty);
        return search.found;
    }

    @Override
    public void close() {
        directory.close();
    }

    private void repeat(Runnable ask, BooleanSupplier isAnswered) {
        long deadline = System.nanoTime() + patience.toNanos();
        hindrance = UNREACHABLE;
        while (!isAnswered.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                leaders.clear();
                directory.distrust();
                throw new TimeoutException(hindrance);
            }
            ask.run();
            directory.links.poll(POLL_MILLIS);
        }
        directory.trust();
    }

    private void hinder(String why) {
        hindrance = why;
        directory.distrust();
    }

    private final class OffsetSearch {
        final Set<TopicPartition> missing;
        final Map<TopicPartition, Long> found = new HashMap<>();
        private final long time;
        private final IsolationLevel level;

        OffsetSearch(Collection<TopicPartition> partitions, long time, IsolationLevel level) {
            this.missing = new HashSet<>(partitions);
            this.time = time;
            this.level = level;
        }

        void ask() {
            Map<Address, List<TopicPartition>> byLeader = new HashMap<>();
            List<TopicPartition> unled = new ArrayList<>();
            for (TopicPartition partition : missing) {
                Directory.Leader leader = leaders.get(partition);
                (leader == null ? unled : byLeader.computeIfAbsent(leader.address(), address -> new ArrayList<>()))
                        .add(partition);
            }
            if (!unled.isEmpty()) {
                directory.ask(unled.stream().map(TopicPartition::topic).toList(), answer -> {
                    leaders.putAll(answer.leaders());
                    unled.stream()
                            .filter(partition -> !leaders.containsKey(partition))
                            .findFirst()
                            .ifPresent(partition -> hinder(partition + " has no leader"));
                });
            }
            byLeader.forEach(this::ask);
        }

        // A link has one request under way, so it is not asked again for what it has yet to answer.
        private void ask(Address broker, List<TopicPartition> partitions) {
            Links.Link link = directory.links.to(broker);
            Links.Reply reply = new Links.Reply() {
                @Override
                public void arrived(ApiMessage body, Runnable release) {
                    read((ListOffsetsResponseData) body);
                }

                @Override
                public void lost() {
                    partitions.forEach(leaders::remove);
                    hinder(UNREACHABLE);
                }
            };
            if (!link.connect()) {
                reply.lost();
            } else if (link.canSend()) {
                link.send(Api.LIST_OFFSETS, request(partitions), link.version(Api.LIST_OFFSETS), reply);
            }
        }

        private ListOffsetsRequestData request(List<TopicPartition> partitions) {
            Map<String, ListOffsetsTopic> topics = new HashMap<>();
            for (TopicPartition partition : partitions) {
                topics.computeIfAbsent(partition.topic(), name -> new ListOffsetsTopic().setName(name))
                        .partitions()
                        .add(new ListOffsetsPartition()
                                .setPartitionIndex(partition.partition())
                                .setTimestamp(time));
            }
            return new ListOffsetsRequestData()
                    .setReplicaId(NOT_A_REPLICA)
                    .setIsolationLevel(level.id())
                    .setTopics(List.copyOf(topics.values()));
        }

        private void read(ListOffsetsResponseData response) {
            for (var topic : response.topics()) {
                for (var answer : topic.partitions()) {
                    TopicPartition partition = new TopicPartition(topic.name(), answer.partitionIndex());
                    if (answer.errorCode() == ErrorCodes.NONE) {
                        missing.remove(partition);
                        found.put(partition, answer.offset());
                    } else {
                        leaders.remove(partition);
                        hinder(partition + ": "
                                + ErrorCodes.requirePassing(
                                        answer.errorCode(), topic.name(), "an offset of " + partition));
                    }
                }
            }
        }
    }
}
