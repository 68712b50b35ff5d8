package dev.tidewater.kafka;

import dev.tidewater.kafka.internal.Chores;
import dev.tidewater.kafka.internal.Connection;
import dev.tidewater.kafka.internal.TopicSelection;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A Kafka cluster: its address and its clients' properties. It is immutable, and holds no connection.
 *
 * <pre>{@code
 * Kafka kafka = Kafka.at("broker:9093").property("security.protocol", "SSL");
 * Source clicks = kafka.topic("clicks").format(Json.of("user_id long, url string"));
 * }</pre>
 */
public final class Kafka implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Connection connection;

    private Kafka(Connection connection) {
        this.connection = connection;
    }

    /** The cluster behind these bootstrap servers: {@code host:port}, or several with commas between. */
    public static Kafka at(String bootstrapServers) {
        return new Kafka(Connection.to(bootstrapServers));
    }

    /**
     * Passes a property to Kafka's consumer, producer and admin clients. Its value is never printed.
     *
     * @throws IllegalArgumentException for a property that the connector must set itself, such as
     *     {@code auto.offset.reset}; the message says what to use instead
     */
    public Kafka property(String name, String value) {
        return properties(Map.of(name, value));
    }

    /** Passes several properties, as {@link #property} does. */
    public Kafka properties(Map<String, String> properties) {
        return new Kafka(connection.with(properties));
    }

    /** One topic, to read or to write. One that is read must exist when the pipeline starts. */
    public KafkaTopics topic(String name) {
        return topics(name);
    }

    /** Several topics with one format, which must all exist when the pipeline starts. */
    public KafkaTopics topics(String... names) {
        return topics(List.of(names));
    }

    /** As {@link #topics(String...)}. */
    public KafkaTopics topics(List<String> names) {
        return new KafkaTopics(connection, new TopicSelection.Named(names));
    }

    /** Every topic whose whole name matches, now or later, except internal ones. */
    public KafkaTopics topicsMatching(String regex) {
        return new KafkaTopics(connection, new TopicSelection.Matching(Pattern.compile(regex)));
    }

    /** Creates a topic with the brokers' default replication, and returns false if there is one of that name already. */
    public boolean createTopic(String name, int partitions) {
        if (partitions < 1) {
            throw new IllegalArgumentException("A topic needs at least one partition, and " + partitions + " is less");
        }
        return Chores.createTopic(connection, name, partitions);
    }

    /** The names of the topics, sorted, without the internal ones. */
    public List<String> listTopics() {
        return Chores.listTopics(connection);
    }

    /** Sends a few messages without keys, in order, to one partition, and waits for them. A missing topic is created. */
    public void produce(String topic, String... messages) {
        Chores.produce(connection, topic, List.of(messages));
    }

    /** The last committed messages of a topic, oldest first. Partitions are merged by timestamp. */
    public List<Message> tail(String topic, int count) {
        if (count < 0) {
            throw new IllegalArgumentException("The number of messages cannot be " + count);
        }
        return Chores.tail(connection, topic, count);
    }

    @Override
    public String toString() {
        return connection.toString();
    }
}
