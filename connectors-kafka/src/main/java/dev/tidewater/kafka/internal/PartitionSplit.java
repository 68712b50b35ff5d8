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
    @Override
    public String id() {
        return partition.topic() + "-" + partition.partition();
    }

    @Override
    public boolean isDivisible() {
        return true;
    }
}
