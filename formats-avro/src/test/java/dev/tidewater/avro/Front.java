package dev.tidewater.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** Stands before the real registry, and adds what that lacks: logins, TLS with client certificates, and GUIDs. */
final class Front implements AutoCloseable {
    private static final Pattern ID = Pattern.compile("\"id\":([0-9]+)");
    private static final String GUIDS = "/schemas/guids/";

    /** What the Authorization header must be, if anything. */
    volatile String authorization;

    /** How many more requests find no schema, as at a replica that lags. */
    final AtomicInteger lag = new AtomicInteger();

    private final String registry;
    private final HttpServer server;

    /** Without a context, it speaks plain HTTP. */
    Front(String registry, SSLContext tls) throws IOException {
        this.registry = registry;
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        this.server = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
        if (server instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(new HttpsConfigurator(tls) {
                @Override
                public void configure(HttpsParameters parameters) {
                    SSLParameters wanted = tls.getDefaultSSLParameters();
                    wanted.setNeedClientAuth(true);
                    parameters.setSSLParameters(wanted);
                }
            });
        }
        server.createContext("/", this::handle);
        server.start();
    }

    static UUID guid(int id) {
        return new UUID(0x0123456789ABCDEFL, id);
    }

    String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        if (authorization != null
                && !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"registry\"");
            answer(exchange, 401, "{\"error_code\":401,\"message\":\"Unauthorized\"}");
            return;
        }
        if (lag.getAndDecrement() > 0) {
            answer(exchange, 404, "{\"error_code\":40403,\"message\":\"Schema not found\"}");
            return;
        }
        String path = exchange.getRequestURI().toString();
        if (path.startsWith(GUIDS)) {
            path = "/schemas/ids/"
                    + UUID.fromString(path.substring(GUIDS.length())).getLeastSignificantBits();
        }
        HttpURLConnection call =
                (HttpURLConnection) URI.create(registry + path).toURL().openConnection();
        call.setRequestProperty("Accept", "application/json");
        if (exchange.getRequestMethod().equals("POST")) {
            call.setDoOutput(true);
            call.setRequestProperty("Content-Type", exchange.getRequestHeaders().getFirst("Content-Type"));
            exchange.getRequestBody().transferTo(call.getOutputStream());
        }
        int status = call.getResponseCode();
        try (InputStream in = status < 400 ? call.getInputStream() : call.getErrorStream()) {
            String body = ID.matcher(new String(in.readAllBytes(), UTF_8))
                    .replaceFirst(id -> "$0,\"guid\":\"" + guid(Integer.parseInt(id.group(1))) + "\"");
            answer(exchange, status, body);
        }
    }

    private static void answer(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            byte[] bytes = body.getBytes(UTF_8);
            exchange.sendResponseHeaders(status, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }
}
