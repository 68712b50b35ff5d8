package dev.tidewater.kafka.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.kafka.internal.fetch.Cluster;
import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;

/** The two topics of a sink, the destination and its positions: creates them, and notices when one is replaced. */
final class SinkTopics {
    private static final String CLEANUP_POLICY = "cleanup.policy";
    private static final String COMPACT = "compact";
    private static final String KAFKAS_MAX_MESSAGE_BYTES = "1048588";
    // Only closed segments are compacted, and every start reads the whole topic.
    private static final Map<String, String> POSITIONS_CONFIG = Map.of(CLEANUP_POLICY, COMPACT, "segment.ms", "600000");

    private final Destination destination;
    private final Brokers brokers;

    /** What tasks need to know of the topics. */
    record Facts(String topicId, String positionsId, int partitions, int maxMessageBytes, boolean compacted)
            implements Serializable {}

    SinkTopics(Destination destination, Brokers brokers) {
        this.destination = destination;
        this.brokers = brokers;
    }

    boolean hasPositions() {
        Optional<Cluster.Topic> positions = brokers.find(destination.positionsTopic());
        if (positions.isPresent() && positions.get().partitionCount() < PositionRecords.PARTITIONS) {
            throw unfitPositions();
        }
        return positions.isPresent();
    }

    /** Creates what is missing, and returns the destination's id. */
    String ensure() {
        String positions = destination.positionsTopic();
        if (hasPositions()) {
            if (!brokers.config(positions).getOrDefault(CLEANUP_POLICY, COMPACT).equals(COMPACT)) {
                throw unfitPositions();
            }
        } else {
            brokers.create(new NewTopic(positions, Optional.of(PositionRecords.PARTITIONS), Optional.empty())
                    .configs(POSITIONS_CONFIG));
        }
        return Identity.of(brokers.findOrCreate(destination.topic()));
    }

    Facts facts() {
        Cluster.Topic topic = brokers.existing(destination.topic());
        Map<String, String> config = brokers.config(destination.topic());
        return new Facts(
                Identity.of(topic),
                Identity.of(brokers.existing(destination.positionsTopic())),
                topic.partitionCount(),
                Integer.parseInt(config.getOrDefault("max.message.bytes", KAFKAS_MAX_MESSAGE_BYTES)),
                config.getOrDefault(CLEANUP_POLICY, "").contains(COMPACT));
    }

    void requireDestination(String expectedId) {
        if (isReplaced(brokers.find(destination.topic()), expectedId)) {
            throw new PipelineException("Topic '" + destination.topic() + "' has been deleted since the pipeline wrote"
                    + " to it, so the stored position does not match what it holds. To write everything again, run under"
                    + " a new pipeline name, or delete topic '" + destination.positionsTopic() + "'.");
        }
    }

    void requireUnchanged(Facts facts) {
        requireDestination(facts.topicId());
        if (isReplaced(brokers.find(destination.positionsTopic()), facts.positionsId())) {
            throw new PipelineException("Topic '" + destination.positionsTopic()
                    + "' held the pipeline's position, and was deleted while it ran." + Faults.HOW_TO_RESET);
        }
    }

    private static boolean isReplaced(Optional<Cluster.Topic> found, String expectedId) {
        return found.isEmpty() || Identity.differ(expectedId, Identity.of(found.get()));
    }

    private PipelineException unfitPositions() {
        return new PipelineException("Topic '" + destination.positionsTopic() + "' is to hold the pipeline's position,"
                + " and needs " + PositionRecords.PARTITIONS + " partitions and cleanup.policy=compact.");
    }
}
