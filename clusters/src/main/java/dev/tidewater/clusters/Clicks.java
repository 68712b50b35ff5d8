package dev.tidewater.clusters;

import dev.tidewater.local.LocalKafka;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A producer that runs until it is closed. Message {@code n} goes to partition {@code n % 4}, at offset {@code n / 4}. */
final class Clicks implements AutoCloseable {
    static final int PARTITIONS = 4;

    private static final int BURST = 100;
    private static final Duration PAUSE = Duration.ofMillis(50);

    private final AtomicLong sent = new AtomicLong();
    private final CompletableFuture<Void> producing;
    private volatile boolean closed;

    Clicks(LocalKafka kafka) {
        kafka.createTopic(MainJob.TOPIC, PARTITIONS);
        producing = CompletableFuture.runAsync(() -> produce(kafka.producer()));
    }

    static String url(long n) {
        return "https://example.com/" + n;
    }

    /** How many messages the broker has acknowledged. */
    long sent() {
        return sent.get();
    }

    @Override
    public void close() {
        closed = true;
        producing.join();
    }

    private void produce(Producer<byte[], byte[]> producer) {
        while (!closed) {
            long first = sent.get();
            List<Future<?>> burst = new ArrayList<>();
            for (long n = first; n < first + BURST; n++) {
                byte[] json = ("{\"n\":" + n + ",\"url\":\"" + url(n) + "\"}").getBytes(StandardCharsets.UTF_8);
                burst.add(producer.send(new ProducerRecord<>(MainJob.TOPIC, (int) (n % PARTITIONS), null, json)));
            }
            try {
                for (Future<?> send : burst) {
                    send.get();
                }
            } catch (InterruptedException | ExecutionException e) {
                throw new IllegalStateException("The producer failed", e);
            }
            sent.addAndGet(BURST);
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }
}
