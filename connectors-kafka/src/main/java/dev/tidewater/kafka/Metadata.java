package dev.tidewater.kafka;

/** What Kafka knows of a message beside its key and value. {@link KafkaTopics#withMetadata} makes it a column. */
public enum Metadata {
    /** {@code kafka_topic string}. */
    TOPIC,
    /** {@code kafka_partition int}. */
    PARTITION,
    /** {@code kafka_offset long}. */
    OFFSET,
    /** {@code kafka_timestamp timestamptz}: the producer's time or the broker's, as the topic is set up. */
    TIMESTAMP,
    /** {@code kafka_headers list<struct<key: string, value: binary>>}, in order and with repeated keys. */
    HEADERS
}
