package dev.tidewater.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Made-up clicks from the last few days. Every tenth is by an anonymous visitor, whose {@code user_id} is 0. */
final class Clicks {
    private static final List<String> PAGES = List.of("/", "/search", "/cart", "/checkout", "/help");
    private static final int BURST = 5_000;
    private static final Duration BETWEEN_BURSTS = Duration.ofMillis(60);

    private Clicks() {}

    /** Sends them over a few seconds, as a live site would. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the outcome.
    static void produce(Producer<byte[], byte[]> producer, String topic, int count) {
        Random random = new Random(1);
        Instant first = Instant.now().truncatedTo(ChronoUnit.MILLIS).minusSeconds(count);
        AtomicReference<Exception> failure = new AtomicReference<>();
        for (int i = 0; i < count; i++) {
            long user = i % 10 == 0 ? 0 : 1 + random.nextInt(50_000);
            String json = "{\"user_id\":" + user + ",\"ts\":\"" + first.plusSeconds(i)
                    + "\",\"url\":\"https://example.com" + PAGES.get(random.nextInt(PAGES.size())) + "\"}";
            producer.send(
                    new ProducerRecord<>(topic, json.getBytes(UTF_8)), (place, e) -> failure.compareAndSet(null, e));
            if (i % BURST == 0) {
                LockSupport.parkNanos(BETWEEN_BURSTS.toNanos());
            }
        }
        producer.flush();
        if (failure.get() != null) {
            throw new IllegalStateException("The broker did not take a click", failure.get());
        }
    }
}
