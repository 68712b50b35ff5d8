package dev.tidewater.cli.internal.commands;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tidewater.Job;
import dev.tidewater.JobStatus;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.cli.internal.JsonText;
import dev.tidewater.micrometer.JobMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Serves {@code /metrics} and {@code /health}. Micrometer is loaded only with this class. */
final class Endpoint implements AutoCloseable {
    static final String LOOPBACK = "127.0.0.1";

    private final HttpServer server;
    private final Pipeline pipeline;
    // A client that stalls must not keep a probe waiting.
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private volatile @Nullable Job job;

    private Endpoint(HttpServer server, Pipeline pipeline) {
        this.server = server;
        this.pipeline = pipeline;
    }

    static Endpoint open(@Nullable String bind, int port, Pipeline pipeline, PrintStream err) {
        String host = bind == null ? LOOPBACK : bind;
        Endpoint endpoint;
        try {
            endpoint = new Endpoint(HttpServer.create(new InetSocketAddress(host, port), 0), pipeline);
        } catch (IOException e) {
            throw new PipelineException("Cannot listen on " + host + ":" + port + ": " + e.getMessage(), e);
        }
        endpoint.server.createContext("/", endpoint::answer);
        endpoint.server.setExecutor(endpoint.threads);
        endpoint.server.start();
        err.println("Serving /metrics and /health on " + host + ":"
                + endpoint.server.getAddress().getPort());
        return endpoint;
    }

    void watch(Job started) {
        JobMetrics.of(pipeline, started).bindTo(registry);
        job = started;
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            switch (exchange.getRequestURI().getPath()) {
                case "/metrics" -> send(exchange, 200, "text/plain; version=0.0.4; charset=utf-8", registry.scrape());
                case "/health" -> health(exchange);
                default -> send(exchange, 404, "text/plain", "Ask for /metrics or /health.\n");
            }
        }
    }

    private void health(HttpExchange exchange) throws IOException {
        Job started = job;
        JobStatus status = started == null ? null : started.status();
        Map<String, Object> body = JsonText.object("pipeline", pipeline.name());
        body.putAll(status == null ? Map.of("health", "STARTING") : Reports.of(status));
        send(
                exchange,
                status != null && status.health().isGood() ? 200 : 503,
                "application/json",
                JsonText.line(body) + "\n");
    }

    private static void send(HttpExchange exchange, int code, String type, String body) throws IOException {
        boolean headOnly = exchange.getRequestMethod().equals("HEAD");
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(code, headOnly ? -1 : 0);
        if (!headOnly) {
            exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        registry.close();
    }
}
