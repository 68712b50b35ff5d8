package dev.tidewater.benchmarks.consumer;

import dev.tidewater.benchmarks.contender.Workload;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Deserializer;

/** A plain consumer per core, each with its own share of the partitions. */
final class Consumers {
    private Consumers() {}

    /** Runs {@code work} on a thread per core, with that thread's number, and waits for all. */
    static void onEachCore(IntConsumer work) {
        CompletableFuture.allOf(IntStream.range(0, Workload.PARALLELISM)
                        .mapToObj(core ->
                                CompletableFuture.runAsync(() -> work.accept(core), task -> new Thread(task).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    /** Hands over every poll of one core's partitions, from their beginning to their end. */
    static <T> void read(Workload workload, int core, Deserializer<T> bytes, Consumer<ConsumerRecords<T, T>> polls) {
        Map<String, Object> config = new HashMap<>(Workload.CONSUMER_TUNING);
        config.put("bootstrap.servers", workload.servers());
        config.put("auto.offset.reset", "earliest");
        try (KafkaConsumer<T, T> consumer = new KafkaConsumer<>(config, bytes, bytes)) {
            List<TopicPartition> share = consumer.partitionsFor(workload.input()).stream()
                    .filter(info -> info.partition() % Workload.PARALLELISM == core)
                    .map(info -> new TopicPartition(info.topic(), info.partition()))
                    .toList();
            consumer.assign(share);
            Map<TopicPartition, Long> ends = consumer.endOffsets(share);
            while (share.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                polls.accept(consumer.poll(Duration.ofMillis(100)));
            }
        }
    }
}
