package dev.tidewater.kafka.internal.fetch;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The brokers of a cluster, one of which at a time is asked where partitions are. */
final class Directory implements AutoCloseable {
    /** Earlier versions may give an epoch that is out of date. */
    private static final int FIRST_VERSION_WITH_EPOCHS = 9;

    final Links links;

    private final List<Address> bootstrap;
    private final Backoff backoff;
    private final Map<Integer, Address> brokers = new HashMap<>();
    private int turn = ThreadLocalRandom.current().nextInt();
    private Links.@Nullable Link chosen;
    private boolean isAsking;

    record Leader(Address address, int epoch) {}

    /** @param undecided the topics of which the broker cannot tell yet whether they exist */
    record Answer(Cluster cluster, Map<TopicPartition, Leader> leaders, Set<String> undecided) {}

    Directory(ConsumerConfig config) {
        bootstrap = ClientUtils.parseAndValidateAddresses(
                        config.getList(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG),
                        config.getString(ConsumerConfig.CLIENT_DNS_LOOKUP_CONFIG))
                .stream()
                .map(address -> new Address(address.getHostString(), address.getPort()))
                .toList();
        backoff = new Backoff(
                config.getLong(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG),
                config.getLong(ConsumerConfig.RETRY_BACKOFF_MAX_MS_CONFIG));
        links = new Links(config);
    }

    /** Asks about these topics, or all, if no question is open and a broker is ready. Call it until the answer has come. */
    void ask(@Nullable Collection<String> topics, Consumer<Answer> answered) {
        Links.Link link = isAsking || !backoff.isOver() ? null : anyBroker();
        if (link == null || !link.canSend()) {
            return;
        }
        MetadataRequestData request = new MetadataRequestData()
                .setAllowAutoTopicCreation(false)
                .setTopics(
                        topics == null
                                ? null
                                : topics.stream()
                                        .distinct()
                                        .map(topic -> new MetadataRequestData.MetadataRequestTopic().setName(topic))
                                        .toList());
        short version = link.version(Api.METADATA);
        isAsking = true;
        link.send(Api.METADATA, request, version, new Links.Reply() {
            @Override
            public void arrived(ApiMessage body, Runnable release) {
                isAsking = false;
                answered.accept(read((MetadataResponseData) body, version));
            }

            @Override
            public void lost() {
                isAsking = false;
                distrust();
            }
        });
    }

    @Nullable
    Address addressOf(int broker) {
        return brokers.get(broker);
    }

    /** Reports that an answer has proved right. */
    void trust() {
        backoff.reset();
    }

    /** Reports an answer that was of no use. The next question goes to another broker, after a pause. */
    void distrust() {
        if (backoff.isOver()) {
            chosen = null;
            backoff.begin();
        }
    }

    @Override
    public void close() {
        links.close();
    }

    private Answer read(MetadataResponseData response, short version) {
        brokers.clear();
        for (MetadataResponseData.MetadataResponseBroker broker : response.brokers()) {
            brokers.put(broker.nodeId(), new Address(broker.host(), broker.port()));
        }
        Map<String, Cluster.Topic> topics = new TreeMap<>();
        Map<TopicPartition, Leader> leaders = new HashMap<>();
        Set<String> undecided = new HashSet<>();
        for (MetadataResponseTopic topic : response.topics()) {
            String name = topic.name();
            if (topic.errorCode() == ErrorCodes.NONE) {
                topics.put(
                        name,
                        new Cluster.Topic(
                                name, topic.topicId(), topic.partitions().size(), topic.isInternal()));
            } else if (topic.errorCode() != Errors.UNKNOWN_TOPIC_OR_PARTITION.code()) {
                ErrorCodes.requirePassing(topic.errorCode(), name, "the partitions of topic '" + name + "'");
                undecided.add(name);
            }
            for (MetadataResponsePartition partition : topic.partitions()) {
                Address leader = brokers.get(partition.leaderId());
                if (leader != null) {
                    int epoch = version >= FIRST_VERSION_WITH_EPOCHS ? partition.leaderEpoch() : Feed.NO_EPOCH;
                    leaders.put(new TopicPartition(name, partition.partitionIndex()), new Leader(leader, epoch));
                }
            }
        }
        return new Answer(new Cluster(response.clusterId(), topics), leaders, undecided);
    }

    // The addresses that we began with stay candidates, since every broker that we knew may have been replaced.
    private Links.@Nullable Link anyBroker() {
        if (chosen != null && chosen.connect()) {
            return chosen;
        }
        Set<Address> distinct = new LinkedHashSet<>(brokers.values());
        distinct.addAll(bootstrap);
        List<Address> candidates = new ArrayList<>(distinct);
        chosen = null;
        for (int tried = 0; tried < candidates.size() && chosen == null; tried++) {
            Links.Link link = links.to(candidates.get(Math.floorMod(turn++, candidates.size())));
            chosen = link.connect() ? link : null;
        }
        return chosen;
    }
}
