package dev.tidewater.kafka.internal;

import dev.tidewater.kafka.internal.fetch.Cluster;
import dev.tidewater.spi.TransientException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** The ids that tell a cluster and its topics from others of the same name, as they are stored with the offsets. */
final class Identity {
    /** The id of a cluster or topic whose brokers give none. It matches any other. */
    static final String UNKNOWN = "";

    private static final String CLUSTER = "kafka.cluster";
    private static final String TOPIC = "kafka.topic.";

    private Identity() {}

    static String of(Cluster.Topic topic) {
        return topic.id().equals(Uuid.ZERO_UUID) ? UNKNOWN : topic.id().toString();
    }

    static Uuid toUuid(String topicId) {
        return topicId.equals(UNKNOWN) ? Uuid.ZERO_UUID : Uuid.fromString(topicId);
    }

    static String of(@Nullable String clusterId) {
        return clusterId == null ? UNKNOWN : clusterId;
    }

    static boolean differ(String expected, String found) {
        return !expected.equals(UNKNOWN) && !found.equals(UNKNOWN) && !expected.equals(found);
    }

    /** Checks that a stored identity came from this cluster, and from at least one of the selected topics. */
    static void checkSource(
            Map<String, String> stored, Connection connection, String clusterId, TopicSelection selection) {
        if (stored.isEmpty()) {
            return;
        }
        String storedCluster = stored.get(CLUSTER);
        if (storedCluster == null) {
            throw Faults.notTheSameSource("The pipeline has been reading a source other than Kafka");
        }
        if (differ(storedCluster, clusterId)) {
            throw Faults.otherCluster(connection, storedCluster, clusterId);
        }
        List<String> topics = stored.keySet().stream()
                .filter(key -> key.startsWith(TOPIC))
                .map(key -> key.substring(TOPIC.length()))
                .toList();
        if (!topics.isEmpty() && topics.stream().noneMatch(selection::includes)) {
            throw Faults.notTheSameSource(
                    "The pipeline has been reading " + new TopicSelection.Named(topics) + ", not " + selection);
        }
    }

    /** Checks a split against what the brokers say now. */
    static void checkSplit(PartitionSplit split, Connection connection, Cluster cluster) {
        String topic = split.partition().topic();
        if (differ(split.clusterId(), of(cluster.id()))) {
            throw Faults.otherCluster(connection, split.clusterId(), of(cluster.id()));
        }
        Cluster.Topic found = cluster.topics().get(topic);
        if (found == null) {
            // The next discovery decides: a named topic is missed, and a pattern goes on without it.
            throw new TransientException(connection + " no longer has topic '" + topic + "'", null);
        }
        if (differ(split.topicId(), of(found))) {
            throw Faults.recreated(topic, split.topicId(), of(found));
        }
    }

    /** Returns the identity to store, after checking that no topic was recreated. An id once known is kept. */
    static Map<String, String> merge(Map<String, String> stored, String clusterId, List<Cluster.Topic> topics) {
        Map<String, String> identity = new HashMap<>();
        identity.put(CLUSTER, known(stored.getOrDefault(CLUSTER, UNKNOWN), clusterId));
        for (Cluster.Topic topic : topics) {
            String expected = stored.getOrDefault(TOPIC + topic.name(), UNKNOWN);
            String found = of(topic);
            if (differ(expected, found)) {
                throw Faults.recreated(topic.name(), expected, found);
            }
            identity.put(TOPIC + topic.name(), known(expected, found));
        }
        return identity;
    }

    private static String known(String stored, String found) {
        return found.equals(UNKNOWN) ? stored : found;
    }
}
