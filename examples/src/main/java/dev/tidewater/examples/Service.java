package dev.tidewater.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.JobStatus;
import dev.tidewater.Pipeline;
import dev.tidewater.Replicas;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;

/** A pipeline inside a plain service, with a health check. Two replicas of it go through a rolling deploy. */
final class Service implements AutoCloseable {
    private static final int EVENTS = 1_000;

    private final HttpServer http;
    private final Job job;

    private Service(Engine engine, Pipeline pipeline) throws IOException {
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        job = Replicas.standingBy(engine)
                .lease(Duration.ofSeconds(10))
                .start(pipeline)
                .closeOnShutdown();
        http.createContext("/health", exchange -> {
            try (exchange) {
                JobStatus status = job.status();
                byte[] body = (status.health() + ", " + status.committed().rowsWritten() + " rows").getBytes(UTF_8);
                exchange.sendResponseHeaders(status.health().isGood() ? 200 : 503, body.length);
                exchange.getResponseBody().write(body);
            }
        });
        http.start();
    }

    static void run(Engine engine, Path warehouse, PrintStream out) throws IOException {
        out.println("Starting a Kafka broker on this machine.");
        try (LocalKafka broker = LocalKafka.start()) {
            broker.createTopic("clicks", 2);
            Pipeline clicks = Pipeline.named("clicks")
                    .read(Kafka.at(broker.bootstrapServers())
                            .topic("clicks")
                            .format(Json.of("user_id long, ts timestamptz, url string")))
                    .write(IcebergCatalog.local(warehouse).table("db.clicks"))
                    .commitEvery(Duration.ofMillis(500));

            try (Service old = new Service(engine, clicks)) {
                old.take(broker);
                try (Service next = new Service(engine, clicks)) {
                    out.printf("Old replica: %s. New replica: %s.%n", old.health(), next.health());
                    old.job.close();
                    next.take(broker);
                    out.printf("Old replica: %s. New replica: %s.%n", old.health(), next.health());
                }
            }
        }
    }

    @Override
    public void close() {
        http.stop(0);
        job.close();
    }

    private void take(LocalKafka broker) {
        Clicks.produce(broker.producer(), "clicks", EVENTS);
        while (job.progress().rowsWritten() < EVENTS
                && job.await(Duration.ofMillis(50)).isEmpty()) {
            // Waiting is what throws, should the job fail.
        }
    }

    private String health() throws IOException {
        InetSocketAddress address = http.getAddress();
        try (InputStream body = new URL("http", address.getHostString(), address.getPort(), "/health").openStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }
}
