package dev.tidewater.kafka.internal;

import dev.tidewater.spi.Split;
import org.apache.kafka.common.TopicPartition;

/**
 * One partition of one incarnation of a topic.
 *
 * @param clusterId the cluster's id, or {@link Identity#UNKNOWN}
 * @param topicId the topic's id, or {@link Identity#UNKNOWN}
 */
record PartitionSplit(TopicPartition partition, String clusterId, String topicId) implements Split {
    /** The partition that an id names. */
    static TopicPartition partitionOf(String id) {
        int dash = id.lastIndexOf('-');
        return new TopicPartition(id.substring(0, dash), Integer.parseInt(id.substring(dash + 1)));
    }

    @Override
    public String id() {
        return partition.topic() + "-" + partition.partition();
    }

    @Override
    public boolean isDivisible() {
        return true;
    }
}
