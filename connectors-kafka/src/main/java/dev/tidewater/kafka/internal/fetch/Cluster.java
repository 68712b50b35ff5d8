package dev.tidewater.kafka.internal.fetch;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * What a broker said of the topics that it was asked about.
 *
 * @param topics those that exist, by name
 */
public record Cluster(@Nullable String id, Map<String, Topic> topics) {
    /**
     * One topic.
     *
     * @param id {@link Uuid#ZERO_UUID} if the brokers give none
     */
    public record Topic(String name, Uuid id, int partitionCount, boolean isInternal) {
        public List<TopicPartition> partitions() {
            return IntStream.range(0, partitionCount)
                    .mapToObj(partition -> new TopicPartition(name, partition))
                    .toList();
        }
    }
}
