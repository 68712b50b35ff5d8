package dev.tidewater.kafka.internal.fetch;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Finds the broker that leads each feed's partition. */
final class Leaders implements Links.Reply {
    /** The first that can forbid a broker to create the topic. */
    private static final int OLDEST_VERSION = 4;
    /** Earlier versions may give an epoch that is out of date. */
    private static final int FIRST_VERSION_WITH_EPOCHS = 9;

    private final Links links;
    private final Fetcher.Guard guard;
    private final List<Address> bootstrap;
    private final Backoff backoff;
    private final long maxAgeNanos;
    private final Map<Integer, Address> brokers = new HashMap<>();
    private List<Feed> asked = List.of();
    private short version;
    private int turn = ThreadLocalRandom.current().nextInt();
    private long answeredNanos = System.nanoTime();

    Leaders(Links links, List<Address> bootstrap, ConsumerConfig config, Fetcher.Guard guard) {
        this.links = links;
        this.bootstrap = bootstrap;
        this.guard = guard;
        backoff = new Backoff(
                config.getLong(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG),
                config.getLong(ConsumerConfig.RETRY_BACKOFF_MAX_MS_CONFIG));
        maxAgeNanos = TimeUnit.MILLISECONDS.toNanos(config.getLong(ConsumerConfig.METADATA_MAX_AGE_CONFIG));
    }

    static List<Address> bootstrap(ConsumerConfig config) {
        return ClientUtils.parseAndValidateAddresses(
                        config.getList(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG),
                        config.getString(ConsumerConfig.CLIENT_DNS_LOOKUP_CONFIG))
                .stream()
                .map(address -> new Address(address.getHostString(), address.getPort()))
                .toList();
    }

    /** Asks if any of the feeds lacks a broker, or the last answer is old. */
    void lookUp(Collection<Feed> feeds) {
        boolean needed = feeds.stream().anyMatch(feed -> feed.broker == null && feed.needsFetch())
                || (!feeds.isEmpty() && System.nanoTime() - answeredNanos > maxAgeNanos);
        Links.Link link = needed && asked.isEmpty() && backoff.isOver() ? anyBroker() : null;
        if (link == null || !link.canSend()) {
            return;
        }
        asked = List.copyOf(feeds);
        MetadataRequestData request = new MetadataRequestData().setAllowAutoTopicCreation(false);
        asked.stream()
                .map(feed -> feed.partition.topic())
                .distinct()
                .forEach(topic -> request.topics().add(new MetadataRequestData.MetadataRequestTopic().setName(topic)));
        version = link.version(ApiMessageType.METADATA, OLDEST_VERSION);
        link.send(request, version, this);
    }

    @Nullable
    Address addressOf(int broker) {
        return brokers.get(broker);
    }

    @Override
    public void arrived(ApiMessage body, Runnable release) {
        MetadataResponseData answer = (MetadataResponseData) body;
        brokers.clear();
        answer.brokers().forEach(broker -> brokers.put(broker.nodeId(), new Address(broker.host(), broker.port())));
        Map<TopicPartition, MetadataResponsePartition> partitions = new HashMap<>();
        for (MetadataResponseTopic topic : answer.topics()) {
            Errors error = Errors.forCode(topic.errorCode());
            if (error == Errors.TOPIC_AUTHORIZATION_FAILED) {
                throw new TopicAuthorizationException(Set.of(topic.name()));
            }
            Uuid id = error == Errors.UNKNOWN_TOPIC_OR_PARTITION ? null : topic.topicId();
            guard.check(answer.clusterId(), topic.name(), id);
            topic.partitions()
                    .forEach(found -> partitions.put(new TopicPartition(topic.name(), found.partitionIndex()), found));
        }
        boolean allLed = true;
        for (Feed feed : asked) {
            MetadataResponsePartition partition = partitions.get(feed.partition);
            Address leader = partition == null ? null : brokers.get(partition.leaderId());
            if (partition != null && leader != null) {
                feed.follow(leader, version >= FIRST_VERSION_WITH_EPOCHS ? partition.leaderEpoch() : Feed.NO_EPOCH);
            } else {
                feed.hinder("it has no leader");
            }
            allLed &= feed.broker != null;
        }
        asked = List.of();
        answeredNanos = System.nanoTime();
        if (!allLed) {
            distrust();
        }
    }

    @Override
    public void lost() {
        asked = List.of();
        distrust();
    }

    /** Reports that a broker which was named has served its partitions. */
    void trust() {
        backoff.reset();
    }

    /** Reports an answer that was of no use. The next question goes to another broker, after a pause. */
    void distrust() {
        if (backoff.isOver()) {
            turn++;
            backoff.begin();
        }
    }

    // The addresses that we began with stay candidates, since every broker that we knew may have been replaced.
    private Links.@Nullable Link anyBroker() {
        Set<Address> distinct = new LinkedHashSet<>(brokers.values());
        distinct.addAll(bootstrap);
        List<Address> candidates = new ArrayList<>(distinct);
        for (int tried = 0; tried < candidates.size(); tried++, turn++) {
            Links.Link link = links.to(candidates.get(Math.floorMod(turn, candidates.size())));
            if (link.connect()) {
                return link;
            }
        }
        return null;
    }
}
