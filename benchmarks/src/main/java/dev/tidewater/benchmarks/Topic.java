package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.Messages;
import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.local.LocalKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A topic full of generated messages, and their checksum. */
record Topic(String name, Checksum checksum) {
    static final int PARTITIONS = 4;

    private static final int FINGERPRINTED_MESSAGES = 100;
    private static final Map<String, Object> PRODUCER_CONFIG =
            Map.of("compression.type", "lz4", "batch.size", 256 << 10, "linger.ms", 100);

    /** Fills a topic, unless a receipt in the broker's {@code directory} shows that an earlier run did. */
    static Topic prepare(LocalKafka kafka, Path directory, Shape shape, long messages)
            throws IOException, ExecutionException, InterruptedException {
        String name = shape + "-" + messages + "-" + fingerprint(shape);
        Path receipt = directory.resolve(name + ".checksum");
        if (Files.notExists(receipt)) {
            if (kafka.admin().listTopics().names().get().contains(name)) {
                kafka.admin().deleteTopics(List.of(name)).all().get();
            }
            kafka.createTopic(name, PARTITIONS);
            Checksum checksum = IntStream.range(0, PARTITIONS)
                    .parallel()
                    .mapToObj(partition -> fill(kafka, name, partition, shape, messages))
                    .reduce(Checksum.EMPTY, Checksum::plus);
            Files.writeString(receipt, Long.toString(checksum.hashSum()));
        }
        return new Topic(name, new Checksum(messages, Long.parseLong(Files.readString(receipt))));
    }

    /** Changes with the shape's generator, so that kept messages are not taken for a newer shape's. */
    private static String fingerprint(Shape shape) {
        Messages sample = new Messages(shape, 0);
        CRC32 crc = new CRC32();
        for (int i = 0; i < FINGERPRINTED_MESSAGES; i++) {
            crc.update(sample.next());
        }
        return Long.toHexString(crc.getValue());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps any failure.
    private static Checksum fill(LocalKafka kafka, String topic, int partition, Shape shape, long total) {
        Messages messages = new Messages(shape, partition);
        AtomicReference<Exception> failure = new AtomicReference<>();
        Callback keepFailure = (metadata, exception) -> failure.compareAndSet(null, exception);
        try (Producer<byte[], byte[]> producer = kafka.newProducer(PRODUCER_CONFIG)) {
            for (long i = partition; i < total && failure.get() == null; i += PARTITIONS) {
                producer.send(new ProducerRecord<>(topic, partition, null, messages.next()), keepFailure);
            }
        }
        if (failure.get() != null) {
            throw new IllegalStateException("Cannot fill " + topic + "-" + partition, failure.get());
        }
        return messages.checksum();
    }
}
