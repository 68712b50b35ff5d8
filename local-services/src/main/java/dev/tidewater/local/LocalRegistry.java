package dev.tidewater.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Apicurio Registry on loopback, in memory, in a JVM of its own that ends when this one does. It speaks Confluent's
 * REST API, without GUIDs, and checks no compatibility unless told to. Clients reach it through a proxy in this JVM,
 * which injects faults. Each fault takes one request, in order.
 *
 * <pre>{@code
 * try (LocalRegistry registry = LocalRegistry.start()) {
 *     int id = registry.register("clicks-value", Language.AVRO, schema);
 *     registry.fail(503);
 * }
 * }</pre>
 */
public final class LocalRegistry implements AutoCloseable {
    /** In place of an HTTP status: the connection is closed without an answer. */
    public static final int NO_ANSWER = FaultyProxy.NO_ANSWER;

    private static final String BASE_PATH = "/apis/ccompat/v6";
    private static final Duration START_TIMEOUT = Duration.ofMinutes(3);
    private static final Pattern LISTENING = Pattern.compile("Listening on: (http://[0-9.]+:[0-9]+)\\s");
    private static final Pattern ID = Pattern.compile("\"id\"\\s*:\\s*([0-9]+)");
    private static final Pattern ANY_REQUEST = Pattern.compile(".*");

    private final Path directory = Directories.temporary("registry");
    private final AtomicInteger requests = new AtomicInteger();
    private final JavaProcess process;
    private final URI server;
    private final FaultyProxy proxy;

    /** The languages of schemas, by the registry's names for them. */
    public enum Language {
        AVRO,
        PROTOBUF,
        JSON
    }

    /** What a schema imports as {@code name}: a version of a subject. */
    public record Reference(String name, String subject, int version) {
        private String json() {
            return "{\"name\":%s,\"subject\":%s,\"version\":%s}".formatted(quoted(name), quoted(subject), version);
        }
    }

    private LocalRegistry() {
        process = JavaProcess.of("io.quarkus.runner.GeneratedMain", ServerClassPath.of("registry"))
                .flags(JavaProcess.QUICK_START)
                .flags("-Dquarkus.http.host=127.0.0.1", "-Dquarkus.http.port=0", "-Djava.io.tmpdir=" + directory)
                .flags("-Dquarkus.datasource.jdbc.initial-size=1", "-Dquarkus.datasource.jdbc.min-size=1")
                .environment("ENABLE_SENTRY", "false")
                .environment("K_SINK", "")
                .environment("LOG_LEVEL", "INFO")
                .start(directory.resolve("server.log"));
        try {
            process.awaitUntil(() -> LISTENING.matcher(process.log()).find(), START_TIMEOUT);
            server = URI.create(firstGroup(LISTENING, process.log()));
            proxy = new FaultyProxy(server, (call, next) -> {
                requests.incrementAndGet();
                return next.apply(call);
            });
        } catch (RuntimeException e) {
            process.kill();
            throw e;
        }
    }

    /** Starts an empty registry. */
    public static LocalRegistry start() {
        return new LocalRegistry();
    }

    /** What a client sets as the registry's URL. It has a path. */
    public String url() {
        return proxy.uri() + BASE_PATH;
    }

    /** Adds a version to a subject, as a producer would, and returns the schema's id. No fault takes this request. */
    public int register(String subject, Language language, String schema, Reference... references) {
        String body = "{\"schemaType\":\"%s\",\"schema\":%s,\"references\":[%s]}"
                .formatted(
                        language,
                        quoted(schema),
                        Arrays.stream(references).map(Reference::json).collect(joining(",")));
        String path = "/subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20") + "/versions";
        Answer answer = Http.send(HttpRequest.newBuilder(server.resolve(BASE_PATH + path))
                .header("Content-Type", "application/vnd.schemaregistry.v1+json")
                .POST(HttpRequest.BodyPublishers.ofString(body)));
        if (answer.status() != Answer.OK) {
            throw new IllegalStateException("The registry refused a schema for " + subject + ": " + answer);
        }
        return Integer.parseInt(firstGroup(ID, answer.body()));
    }

    /** Answers the next request with this status, and keeps it from the server. */
    public void fail(int status) {
        proxy.add(new FaultyProxy.Fault(ANY_REQUEST, status, delivery -> {}));
    }

    /** How many faults have yet to meet their request. */
    public int pendingFaults() {
        return proxy.pendingFaults();
    }

    /** How many of the clients' requests have reached the server. */
    public int requests() {
        return requests.get();
    }

    @Override
    public void close() {
        proxy.close();
        process.kill();
        Directories.delete(directory);
    }

    private static String firstGroup(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.find()) {
            throw new IllegalStateException("Expected " + pattern + " in " + text);
        }
        return matcher.group(1);
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        text.chars().forEach(c -> {
            if (c < ' ' || c == '"' || c == '\\') {
                json.append("\\u%04x".formatted(c));
            } else {
                json.append((char) c);
            }
        });
        return json.append('"').toString();
    }
}
