package dev.tidewater.local;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's own REST catalog server on loopback, with its warehouse in a directory or on S3, in a JVM of its own that
 * ends when this one does. Clients reach it through a proxy in this JVM, which injects faults. Each fault takes one
 * request, in order.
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

    private static final int GATEWAY_TIMEOUT = 504;

    private final @Nullable PolarisRules polaris;
    private final StorageServer server;
    private final boolean ownsServer;
    private final FaultyProxy proxy;

    /** The requests that a fault can take. */
    public enum Request {
        TOKEN("POST .*/oauth/tokens"),
        CREDENTIALS("GET .*/tables/[^/]+/credentials"),
        CREATE_TABLE("POST .*/tables"),
        LOAD_TABLE("GET .*/tables/[^/]+"),
        COMMIT("POST .*/tables/[^/]+");

        private final Pattern pattern;

        Request(String pattern) {
            this.pattern = Pattern.compile(pattern);
        }
    }

    private LocalRestCatalog(List<String> storage, @Nullable PolarisRules polaris) {
        this(new StorageServer("RestCatalogMain", storage), true, polaris);
    }

    private LocalRestCatalog(StorageServer server, boolean ownsServer, @Nullable PolarisRules polaris) {
        this.polaris = polaris;
        this.server = server;
        this.ownsServer = ownsServer;
        try {
            proxy = new FaultyProxy(server.uri(), polaris == null ? FaultyProxy.Filter.NONE : polaris::apply);
        } catch (RuntimeException e) {
            if (ownsServer) {
                server.close();
            }
            throw e;
        }
    }

    /** Starts an empty catalog in a temporary directory, which {@link #close()} deletes. */
    public static LocalRestCatalog start() {
        return new LocalRestCatalog(List.of(), null);
    }

    /** Starts an empty catalog in a new bucket, behind the {@linkplain PolarisRules rules of Apache Polaris}. */
    public static LocalRestCatalog startLikePolaris(LocalS3 s3) {
        String bucket = "warehouse-" + UUID.randomUUID();
        s3.createBucket(bucket);
        return new LocalRestCatalog(List.of(s3.endpoint(), bucket), new PolarisRules(s3, s3.endpoint()));
    }

    /**
     * Another way in to the tables of a catalog that is like Polaris, with faults and tokens of its own. Its clients are
     * sent to S3 at the given endpoint, such as a {@link FaultyLink}'s. Closing it leaves the server running.
     */
    public LocalRestCatalog anotherEntrance(String s3Endpoint) {
        return new LocalRestCatalog(server, false, polaris().another(s3Endpoint));
    }

    /** What a client sets as {@code uri}. */
    public String uri() {
        return proxy.uri() + (polaris == null ? "" : PolarisRules.BASE_PATH);
    }

    /** The Iceberg catalog properties of a client. They hold no key to S3. */
    public Map<String, String> properties() {
        return polaris == null ? Map.of("type", "rest", "uri", uri()) : PolarisRules.clientProperties(uri());
    }

    /** The rules in force, if this catalog was started {@linkplain #startLikePolaris like Polaris}. */
    public PolarisRules polaris() {
        if (polaris == null) {
            throw new IllegalStateException("This catalog was not started like Polaris");
        }
        return polaris;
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
        if (ownsServer) {
            server.close();
        }
    }

    private void inject(Request request, int status, Consumer<FaultyProxy.Delivery> delivery) {
        proxy.add(new FaultyProxy.Fault(request.pattern, status, delivery));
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
