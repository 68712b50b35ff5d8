package dev.tidewater.kafka.internal;

/**
 * What a partition held at one moment.
 *
 * @param earliest the first offset that Kafka has not deleted
 * @param readableEnd where reading would stop: under {@code read_committed}, at the first open transaction
 * @param end the high watermark
 */
record Log(PartitionSplit split, long earliest, long readableEnd, long end) {
    String id() {
        return split.id();
    }
}
