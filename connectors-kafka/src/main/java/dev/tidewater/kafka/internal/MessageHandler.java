package dev.tidewater.kafka.internal;

import dev.tidewater.kafka.internal.fetch.KafkaEnvelope;
import dev.tidewater.spi.SplitReader;
import java.util.List;

/** What a {@link KafkaReader} does with the messages that it has fetched. */
interface MessageHandler {
    /**
     * Takes the next messages of a partition, and is done with them on return.
     *
     * @return false if it wants no more of that partition
     */
    boolean handle(String split, List<KafkaEnvelope> messages, SplitReader.Output output);
}
