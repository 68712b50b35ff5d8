package dev.tidewater.kafka.internal.fetch;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** One fetch request for the feeds of one broker, and what its response means for them. */
final class FetchExchange {
    private static final int FIRST_VERSION_WITH_LAST_EPOCH = 12;
    private static final int FIRST_VERSION_BY_ID = 13;
    private static final int SMALLEST_SHARE = 1 << 20;

    private final List<Feed> feeds;
    private final Links.Link link;
    private final Directory directory;
    private final short version;
    // As they stood at the request, since a look-up may change the feeds before the answer comes.
    private final Map<Feed, Integer> epochsAsked = new HashMap<>();
    private final Set<Feed> askedOfFollower = new HashSet<>();

    FetchExchange(List<Feed> feeds, Links.Link link, Directory directory) {
        this.feeds = feeds;
        this.link = link;
        this.directory = directory;
        boolean haveIds = feeds.stream().noneMatch(feed -> feed.topicId.equals(Uuid.ZERO_UUID));
        short newest = link.version(Api.FETCH);
        this.version = haveIds ? newest : (short) Math.min(newest, FIRST_VERSION_BY_ID - 1);
    }

    short version() {
        return version;
    }

    /** The brokers share the fetch size, so that the heap needed does not grow with the cluster. */
    FetchRequestData request(ConsumerConfig config, int brokers) {
        int bytes = config.getInt(ConsumerConfig.FETCH_MAX_BYTES_CONFIG);
        String isolation = config.getString(ConsumerConfig.ISOLATION_LEVEL_CONFIG);
        FetchRequestData request = new FetchRequestData()
                .setMaxWaitMs(config.getInt(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG))
                .setMinBytes(config.getInt(ConsumerConfig.FETCH_MIN_BYTES_CONFIG))
                .setMaxBytes(Math.min(bytes, Math.max(SMALLEST_SHARE, bytes / brokers)))
                .setIsolationLevel(IsolationLevel.valueOf(isolation.toUpperCase(Locale.ROOT))
                        .id())
                .setRackId(config.getString(ConsumerConfig.CLIENT_RACK_CONFIG));
        int partitionBytes = config.getInt(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG);
        FetchTopic topic = null;
        for (Feed feed : feeds) {
            // A topic may be listed more than once, which keeps the feeds' order.
            if (topic == null || !topic.topic().equals(feed.partition.topic())) {
                topic = new FetchTopic().setTopic(feed.partition.topic()).setTopicId(feed.topicId);
                request.topics().add(topic);
            }
            boolean validates = feed.mayHaveDiverged && version >= FIRST_VERSION_WITH_LAST_EPOCH;
            topic.partitions()
                    .add(new FetchPartition()
                            .setPartition(feed.partition.partition())
                            .setCurrentLeaderEpoch(feed.leaderEpoch)
                            .setLastFetchedEpoch(validates ? feed.fetchedEpoch : Feed.NO_EPOCH)
                            .setFetchOffset(feed.offset)
                            .setPartitionMaxBytes(partitionBytes));
            feed.isWaiting = true;
            epochsAsked.put(feed, feed.leaderEpoch);
            if (feed.isOnFollower) {
                askedOfFollower.add(feed);
            }
        }
        return request;
    }

    List<Fetched> read(FetchResponseData response) {
        link.throttle(response.throttleTimeMs());
        if (response.errorCode() != ErrorCodes.NONE) {
            abandon();
            feeds.forEach(feed -> hinder(feed, response.errorCode()));
            return List.of();
        }
        Map<List<Object>, Feed> asked = new HashMap<>();
        for (Feed feed : feeds) {
            feed.isWaiting = false;
            asked.put(key(feed.partition.topic(), feed.topicId, feed.partition.partition()), feed);
        }
        List<Fetched> parts = new ArrayList<>();
        for (FetchResponseData.FetchableTopicResponse topic : response.responses()) {
            for (PartitionData partition : topic.partitions()) {
                Feed feed = asked.remove(key(topic.topic(), topic.topicId(), partition.partitionIndex()));
                Fetched part = feed == null ? null : read(feed, partition);
                if (part != null) {
                    parts.add(part);
                }
            }
        }
        if (feeds.stream().allMatch(feed -> feed.broker != null)) {
            directory.trust();
        } else {
            directory.distrust();
        }
        return parts;
    }

    /** Has the feeds look for their leaders again. */
    void abandon() {
        for (Feed feed : feeds) {
            feed.isWaiting = false;
            feed.broker = null;
        }
        directory.distrust();
    }

    private List<Object> key(String topic, Uuid topicId, int partition) {
        return List.of(version >= FIRST_VERSION_BY_ID ? topicId : topic, partition);
    }

    private @Nullable Fetched read(Feed feed, PartitionData partition) {
        if (partition.errorCode() != ErrorCodes.NONE) {
            return refused(feed, partition.errorCode());
        }
        feed.served();
        if (partition.divergingEpoch().epoch() != Feed.NO_EPOCH) {
            feed.isWaiting = true;
            return Fetched.without(feed, Fetched.Outcome.TRUNCATED);
        }
        // The answer says nothing of a leader that was elected while it was on its way.
        boolean isCurrent = Objects.equals(epochsAsked.get(feed), feed.leaderEpoch);
        if (partition.preferredReadReplica() >= 0) {
            feed.broker = directory.addressOf(partition.preferredReadReplica());
            feed.isOnFollower = true;
        } else if (isCurrent) {
            feed.mayHaveDiverged = false;
        }
        ByteBuffer records = MovedClasses.records(partition);
        if (!records.hasRemaining()) {
            return null;
        }
        RecordBatch last = RecordBatch.lastWhole(records, feed.partition);
        if (last == null) {
            // Only the first partition with data is given a batch that exceeds the fetch size. It will be this one's
            // turn.
            return null;
        }
        feed.offset = Math.max(feed.offset, last.nextOffset());
        feed.fetchedEpoch = last.leaderEpoch();
        return new Fetched(
                feed,
                Fetched.Outcome.BATCHES,
                records.limit(last.end()),
                Objects.requireNonNullElse(partition.abortedTransactions(), List.of()));
    }

    private @Nullable Fetched refused(Feed feed, short error) {
        if (error != Errors.OFFSET_OUT_OF_RANGE.code()) {
            hinder(feed, error);
        } else if (!askedOfFollower.contains(feed)) {
            // A follower's log may just be shorter than its leader's.
            feed.isWaiting = true;
            return Fetched.without(feed, Fetched.Outcome.OUT_OF_RANGE);
        }
        feed.broker = null;
        return null;
    }

    private static void hinder(Feed feed, short error) {
        feed.hinder(
                ErrorCodes.requirePassing(error, feed.partition.topic(), feed.partition + " at offset " + feed.offset));
    }
}
