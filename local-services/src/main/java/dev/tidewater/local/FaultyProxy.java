package dev.tidewater.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An HTTP proxy on loopback, which can answer a request in the server's place. */
final class FaultyProxy implements AutoCloseable {
    /** In place of a status: close the connection without an answer. */
    static final int NO_ANSWER = 0;

    private final URI target;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<Fault> faults = new ArrayList<>();

    /**
     * What to do with one request.
     *
     * @param request matches the method, a space and the path
     * @param delivery is handed the means to send the request on: now, later or never
     */
    record Fault(Pattern request, int status, Consumer<Delivery> delivery) {}

    /** Sends a request on to the server, and returns the status of its answer. */
    interface Delivery {
        int send();
    }

    FaultyProxy(URI target) {
        this.target = target;
        // Otherwise the JDK's server holds each body back for 40 ms.
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
        try {
            this.server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    String uri() {
        return "http://" + target.getHost() + ":" + server.getAddress().getPort();
    }

    synchronized void add(Fault fault) {
        faults.add(fault);
    }

    synchronized int pendingFaults() {
        return faults.size();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            HttpRequest request = HttpRequest.newBuilder(target.resolve(exchange.getRequestURI()))
                    .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body))
                    .build();
            Fault fault = take(request.method() + " " + request.uri().getRawPath());
            if (fault == null) {
                HttpResponse<byte[]> response = send(request);
                answer(exchange, response.statusCode(), response.body());
                return;
            }
            fault.delivery.accept(() -> send(request).statusCode());
            if (fault.status != NO_ANSWER) {
                String error = "{\"error\":{\"message\":\"injected\",\"type\":\"Fault\",\"code\":%s}}";
                answer(exchange, fault.status, error.formatted(fault.status).getBytes(UTF_8));
            }
        }
    }

    private synchronized @Nullable Fault take(String request) {
        for (int i = 0; i < faults.size(); i++) {
            if (faults.get(i).request.matcher(request).matches()) {
                return faults.remove(i);
            }
        }
        return null;
    }

    private HttpResponse<byte[]> send(HttpRequest request) {
        try {
            return client.send(request, HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while sending " + request, e);
        }
    }

    private static void answer(HttpExchange exchange, int status, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        if (body.length > 0) {
            exchange.getResponseBody().write(body);
        }
    }
}
