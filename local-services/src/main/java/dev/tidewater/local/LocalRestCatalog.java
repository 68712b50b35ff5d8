package dev.tidewater.local;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Iceberg's own REST catalog server on loopback, with a local warehouse, in a JVM of its own that ends when this one
 * does. Clients reach it through a proxy in this JVM, which injects faults. Each fault takes one request, in order.
 *
 * <pre>{@code
 * try (LocalRestCatalog rest = LocalRestCatalog.start()) {
 *     Catalog lake = IcebergCatalog.of("lake", rest.properties());
 *     rest.failAfterApplying(Request.COMMIT, 503);
 * }
 * }</pre>
 */
public final class LocalRestCatalog implements AutoCloseable {
    /** In place of an HTTP status: the connection is closed without an answer. */
    public static final int NO_ANSWER = FaultyProxy.NO_ANSWER;

    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
    private static final int GATEWAY_TIMEOUT = 504;

    private final Path directory = Directories.temporary("rest-catalog");
    private final JavaProcess server;
    private final FaultyProxy proxy;

    /** The requests that a fault can take. */
    public enum Request {
        CREATE_TABLE("POST .*/tables"),
        LOAD_TABLE("GET .*/tables/[^/]+"),
        COMMIT("POST .*/tables/[^/]+");

        private final Pattern pattern;

        Request(String pattern) {
            this.pattern = Pattern.compile(pattern);
        }
    }

    private LocalRestCatalog() {
        Path uriFile = directory.resolve("uri");
        // By name, because this JVM lacks the classes that it refers to.
        server = JavaProcess.of("dev.tidewater.local.internal.RestCatalogMain", ServerClassPath.of("rest-catalog"))
                .flags(JavaProcess.QUICK_START)
                .flags("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-Djava.io.tmpdir=" + directory)
                .arguments(directory.toString(), uriFile.toString())
                .start(directory.resolve("server.log"));
        try {
            server.awaitUntil(() -> Files.exists(uriFile), START_TIMEOUT);
            proxy = new FaultyProxy(URI.create(read(uriFile)));
        } catch (RuntimeException e) {
            server.kill();
            throw e;
        }
    }

    /** Starts an empty catalog in a temporary directory, which {@link #close()} deletes. */
    public static LocalRestCatalog start() {
        return new LocalRestCatalog();
    }

    /** The Iceberg catalog properties of a client. */
    public Map<String, String> properties() {
        return Map.of("type", "rest", "uri", proxy.uri());
    }

    /** Answers the next such request with this status, and keeps it from the server. */
    public void fail(Request request, int status) {
        inject(request, status, delivery -> {});
    }

    /** Lets the server carry out the next such request, and then answers with this status. */
    public void failAfterApplying(Request request, int status) {
        inject(request, status, FaultyProxy.Delivery::send);
    }

    /** Answers the next commit with 504, and holds it back to reach the server late. */
    public HeldCommit holdNextCommit() {
        HeldCommit held = new HeldCommit();
        inject(Request.COMMIT, GATEWAY_TIMEOUT, held.delivery::complete);
        return held;
    }

    /** How many faults have yet to meet their request. */
    public int pendingFaults() {
        return proxy.pendingFaults();
    }

    @Override
    public void close() {
        proxy.close();
        server.kill();
        Directories.delete(directory);
    }

    private void inject(Request request, int status, Consumer<FaultyProxy.Delivery> delivery) {
        proxy.add(new FaultyProxy.Fault(request.pattern, status, delivery));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A commit that is still on its way. */
    public static final class HeldCommit {
        private final CompletableFuture<FaultyProxy.Delivery> delivery = new CompletableFuture<>();

        private HeldCommit() {}

        /** Whether a client has sent the commit yet. */
        public boolean hasArrived() {
            return delivery.isDone();
        }

        /** Sends the commit on, and returns the server's HTTP status: 200 if it landed, 409 if it was refused. */
        public int release() {
            if (!hasArrived()) {
                throw new IllegalStateException("No commit has been sent yet");
            }
            return delivery.join().send();
        }
    }
}
