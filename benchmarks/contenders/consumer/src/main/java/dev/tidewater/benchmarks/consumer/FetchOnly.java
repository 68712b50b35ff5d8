package dev.tidewater.benchmarks.consumer;

import dev.tidewater.benchmarks.contender.Workload;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** The floor: what it costs to fetch and decompress the messages with Kafka's consumer, and do nothing with them. */
public final class FetchOnly {
    private FetchOnly() {}

    /** Takes a {@link Workload}. */
    public static void main(String[] args) {
        Workload workload = Workload.fromArguments(args);
        LongAdder fetched = new LongAdder();
        Consumers.onEachCore(core ->
                Consumers.read(workload, core, new ByteBufferDeserializer(), poll -> fetched.add(poll.count())));
        if (fetched.sum() != workload.messages()) {
            throw new IllegalStateException("Fetched " + fetched + " of " + workload.messages() + " messages");
        }
    }
}
