package dev.tidewater.kafka.internal;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** How to reach a cluster: the user's properties over our defaults, and the clients made from them. */
public final class Connection implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final String API_TIMEOUT = "default.api.timeout.ms";
    private static final String REQUEST_TIMEOUT = "request.timeout.ms";
    private static final String ISOLATION_LEVEL = "isolation.level";
    private static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(15);

    private static final String NO_GROUP = "no consumer group is used, because the position is stored in the sink";
    private static final Map<String, String> REFUSED = Map.ofEntries(
            Map.entry("bootstrap.servers", "give the address to Kafka.at(...)"),
            Map.entry("group.id", NO_GROUP),
            Map.entry("group.instance.id", NO_GROUP),
            Map.entry("group.protocol", NO_GROUP),
            Map.entry("enable.auto.commit", NO_GROUP),
            Map.entry("auto.offset.reset", "use startAt(...), startAtLatest() or skipLostOffsets()"),
            Map.entry("allow.auto.create.topics", "reading never creates a topic"),
            Map.entry("interceptor.classes", "no interceptor would see the messages; use a transform or a format"),
            Map.entry("key.deserializer", "use withKey(...)"),
            Map.entry("value.deserializer", "use format(...)"),
            Map.entry("key.serializer", "use keyFrom(...)"),
            Map.entry("value.serializer", "use format(...)"),
            Map.entry("transactional.id", "the sink derives its ids from the names of the pipeline and the topic"));

    private static final Map<String, String> CLIENT_DEFAULTS =
            Map.of("enable.metrics.push", "false", "metric.reporters", "");

    private static final Map<String, String> CONSUMER_DEFAULTS = Map.of(
            "enable.auto.commit", "false",
            "auto.offset.reset", "none",
            "allow.auto.create.topics", "false",
            // Lets the operating system size the socket's buffer; Kafka's 64 KB throttles a fetch.
            "receive.buffer.bytes", "-1",
            // Shared by all partitions and brokers, so that the heap needed does not grow with their number.
            "fetch.max.bytes", Long.toString(fetchBytes()),
            "max.partition.fetch.bytes", Long.toString(fetchBytes()),
            // A waiting fetch holds up the first one of a partition that is assigned meanwhile.
            "fetch.max.wait.ms", "100");

    private static final Map<String, String> PRODUCER_DEFAULTS = Map.of(
            "send.buffer.bytes", "-1",
            // A transaction that begins just after another is told to try again, and Kafka's default is 100 ms.
            "retry.backoff.ms", "10");

    private final String servers;
    private final Map<String, String> properties;
    private final int largestMessageAtOrigin = KafkaReader.LARGEST_MESSAGE;

    private Connection(String servers, Map<String, String> properties) {
        this.servers = servers;
        this.properties = properties;
    }

    public static Connection to(String servers) {
        if (servers.isBlank() || servers.contains("@")) {
            throw new IllegalArgumentException(
                    "Kafka's address is host:port, or several with commas between. Credentials go in properties.");
        }
        return new Connection(servers, Map.of());
    }

    public Connection with(Map<String, String> more) {
        Map<String, String> all = new TreeMap<>(properties);
        all.putAll(Map.copyOf(more));
        for (String name : all.keySet()) {
            if (REFUSED.containsKey(name)) {
                throw new IllegalArgumentException(
                        "The Kafka property '" + name + "' cannot be set: " + REFUSED.get(name) + ".");
            }
        }
        return new Connection(servers, all);
    }

    /** How long one question to the brokers may take. */
    Duration patience() {
        String millis = properties.get(API_TIMEOUT);
        return millis == null ? DEFAULT_PATIENCE : Duration.ofMillis(Long.parseLong(millis.trim()));
    }

    /** The limit in the JVM that built the pipeline, which may have a smaller heap than those that run its tasks. */
    int largestMessageAtOrigin() {
        return largestMessageAtOrigin;
    }

    IsolationLevel isolation() {
        String level = properties.getOrDefault(ISOLATION_LEVEL, "").trim();
        return level.equals(IsolationLevel.READ_UNCOMMITTED.toString())
                ? IsolationLevel.READ_UNCOMMITTED
                : IsolationLevel.READ_COMMITTED;
    }

    Admin openAdmin() {
        // The admin client refuses a default.api.timeout.ms below the time-out of one request.
        Map<String, String> defaults = Map.of(REQUEST_TIMEOUT, properties.getOrDefault(API_TIMEOUT, "30000"));
        try {
            return Admin.create(configuration(defaults));
        } catch (KafkaException e) {
            throw Faults.ofSetUp(this, e);
        }
    }

    /** What fetches and look-ups go by. */
    ConsumerConfig fetchConfig() {
        Map<String, Object> configuration = consumerConfiguration();
        configuration.putIfAbsent(ISOLATION_LEVEL, isolation().toString());
        configuration.putIfAbsent("client.id", "tidewater");
        return new ConsumerConfig(configuration);
    }

    /** A consumer for short reads up to a known end, which must not wait for more. */
    Consumer<ByteBuffer, ByteBuffer> openLogReader(IsolationLevel isolation) {
        Map<String, Object> configuration = consumerConfiguration();
        configuration.putAll(
                Map.of(ISOLATION_LEVEL, isolation.toString(), "fetch.max.wait.ms", "5", "fetch.min.bytes", "1"));
        try {
            return new KafkaConsumer<>(configuration);
        } catch (KafkaException e) {
            throw Faults.ofSetUp(this, e);
        }
    }

    Producer<byte[], byte[]> openProducer(Map<String, String> defaults) {
        Map<String, Object> configuration = configuration(defaults);
        PRODUCER_DEFAULTS.forEach(configuration::putIfAbsent);
        configuration.putIfAbsent(REQUEST_TIMEOUT, Long.toString(patience().toMillis()));
        long request = Long.parseLong(
                String.valueOf(configuration.get(REQUEST_TIMEOUT)).trim());
        String twoTries = Long.toString(2 * request + 1000);
        configuration.putIfAbsent("delivery.timeout.ms", twoTries);
        configuration.putIfAbsent("max.block.ms", twoTries);
        try {
            return new KafkaProducer<>(configuration, new ByteArraySerializer(), new ByteArraySerializer());
        } catch (KafkaException e) {
            throw Faults.ofSetUp(this, e);
        }
    }

    /** The size above which a producer with these defaults refuses a message. */
    long largestRequest(Map<String, String> defaults) {
        String size = String.valueOf(configuration(defaults).get("max.request.size"));
        // Anything else is a config provider's reference, which only the client resolves.
        return size.trim().matches("\\d{1,18}") ? Long.parseLong(size.trim()) : Long.MAX_VALUE;
    }

    /** An interrupted client would throw from its {@code close()}. */
    static void closeDespiteInterrupt(Runnable close) {
        boolean interrupted = Thread.interrupted();
        try {
            close.run();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private Map<String, Object> consumerConfiguration() {
        Map<String, Object> configuration = configuration(CONSUMER_DEFAULTS);
        configuration.put("key.deserializer", ByteBufferDeserializer.class);
        configuration.put("value.deserializer", ByteBufferDeserializer.class);
        return configuration;
    }

    /** Names the properties without their values, since any of them may be a secret. */
    @Override
    public String toString() {
        return "Kafka at " + servers + (properties.isEmpty() ? "" : " " + properties.keySet());
    }

    /** Fewer fetches are cheaper, so they are as large as the heap allows. */
    private static long fetchBytes() {
        Runtime jvm = Runtime.getRuntime();
        return Math.max(4 << 20, Math.min(16 << 20, jvm.maxMemory() / jvm.availableProcessors() / 64));
    }

    private Map<String, Object> configuration(Map<String, String> defaults) {
        Map<String, Object> configuration = new HashMap<>(CLIENT_DEFAULTS);
        configuration.putAll(defaults);
        configuration.putAll(properties);
        configuration.put("bootstrap.servers", servers);
        return configuration;
    }
}
