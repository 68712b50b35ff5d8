package dev.tidewater.kafka.internal;

import dev.tidewater.spi.SplitReader;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What a {@link KafkaReader} does with the messages that it has fetched. */
interface MessageHandler {
    /**
     * Takes the next messages of a partition, and is done with them on return.
     *
     * @return false if it wants no more of that partition
     */
    boolean handle(String split, List<ConsumerRecord<ByteBuffer, ByteBuffer>> messages, SplitReader.Output output);
}
