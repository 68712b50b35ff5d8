package dev.tidewater.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An HTTP proxy on loopback, which can answer a request in the server's place. */
final class FaultyProxy implements AutoCloseable {
    /** In place of a status: close the connection without an answer. */
    static final int NO_ANSWER = 0;

    private static final String CONTENT_TYPE = "Content-Type";

    private final URI target;
    private final Filter filter;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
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

    /** A request, with its path and query as they were sent. */
    record Call(String method, URI uri, Headers headers, byte[] body) {}

    /** Stands between the faults and the server. */
    interface Filter {
        Filter NONE = (call, server) -> server.apply(call);

        Answer apply(Call call, Function<Call, Answer> server);
    }

    FaultyProxy(URI target, Filter filter) {
        this.target = target;
        this.filter = filter;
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
            Call call =
                    new Call(exchange.getRequestMethod(), exchange.getRequestURI(), exchange.getRequestHeaders(), body);
            Fault fault = take(call.method + " " + call.uri.getRawPath());
            if (fault == null) {
                answer(exchange, filter.apply(call, this::send));
                return;
            }
            fault.delivery.accept(() -> filter.apply(call, this::send).status());
            if (fault.status != NO_ANSWER) {
                answer(exchange, Answer.error(fault.status, "Fault", "injected"));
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

    private Answer send(Call call) {
        HttpRequest.Builder request = HttpRequest.newBuilder(target.resolve(call.uri))
                .method(call.method, HttpRequest.BodyPublishers.ofByteArray(call.body));
        call.headers.getOrDefault(CONTENT_TYPE, List.of()).forEach(type -> request.header(CONTENT_TYPE, type));
        return Http.send(request);
    }

    private static void answer(HttpExchange exchange, Answer answer) throws IOException {
        byte[] body = exchange.getRequestMethod().equals("HEAD")
                ? new byte[0]
                : answer.body().getBytes(UTF_8);
        exchange.getResponseHeaders().set(CONTENT_TYPE, "application/json");
        exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
        if (body.length > 0) {
            exchange.getResponseBody().write(body);
        }
    }
}
