package dev.tidewater.local;

import dev.tidewater.local.internal.KafkaMain;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * A real single-node Kafka broker on 127.0.0.1, in a JVM of its own that ends when this one does. Transactions and
 * consumer groups work.
 *
 * <pre>{@code
 * LocalKafka kafka = LocalKafka.shared();
 * kafka.createTopic("clicks", 4);
 * kafka.producer().send(new ProducerRecord<>("clicks", bytes)).get();
 * }</pre>
 */
public final class LocalKafka implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(3);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);

    private static @Nullable LocalKafka shared;

    private final Options options;
    private final Path directory;
    private final boolean temporary;
    private final String brokerAddress;
    private final String controllerAddress;
    private final SecureListener secureListener;

    private JavaProcess broker;
    private @Nullable Admin admin;
    private @Nullable Producer<byte[], byte[]> producer;

    private LocalKafka(Options options, Path directory, boolean temporary) {
        this.options = options;
        this.directory = directory.toAbsolutePath();
        this.temporary = temporary;
        List<String> addresses = Loopback.freeAddresses(3);
        this.brokerAddress = addresses.get(0);
        this.controllerAddress = addresses.get(1);
        this.secureListener = new SecureListener(addresses.get(2), this.directory, options.passwords);
        this.broker = launch();
    }

    /** Starts a broker in a temporary directory, which {@link #close()} deletes. */
    public static LocalKafka start() {
        return options().start();
    }

    /** Starts a broker that keeps its data in {@code directory}, and serves what an earlier one left there. */
    public static LocalKafka start(Path directory) {
        return options().start(directory);
    }

    /** The default options, from which to start a broker with others. */
    public static Options options() {
        return new Options(Map.of(), Map.of(), JavaProcess.QUICK_START);
    }

    /**
     * The broker that all tests in this JVM share, started on first use. Give topics names of their own. It cannot be
     * killed, and closing it does nothing.
     */
    public static synchronized LocalKafka shared() {
        if (shared == null) {
            shared = start();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::stop));
        }
        return shared;
    }

    /** The value for a client's {@code bootstrap.servers}. It stays the same across {@link #restart()}. */
    public String bootstrapServers() {
        return brokerAddress;
    }

    /** The {@code bootstrap.servers} of the listener with SASL and TLS, which {@link Options#user} turns on. */
    public String secureServers() {
        if (options.passwords.isEmpty()) {
            throw new IllegalStateException("This broker has no secure listener. Start it with options().user(...).");
        }
        return secureListener.address();
    }

    /** The properties with which a client trusts {@link #secureServers()} and logs in there. */
    public Map<String, String> login(String user, String password) {
        return secureListener.clientProperties(user, password);
    }

    /** Creates a topic, and waits until all its partitions take writes. */
    public void createTopic(String name, int partitions) {
        createTopic(name, partitions, Map.of());
    }

    /** Creates a topic with the given topic configuration, and waits until all its partitions take writes. */
    public void createTopic(String name, int partitions, Map<String, String> config) {
        NewTopic topic = new NewTopic(name, partitions, (short) 1).configs(config);
        admin().createTopics(List.of(topic))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        // Only a partition's leader answers for its offsets, and the client retries until there is one.
        Map<TopicPartition, OffsetSpec> ends = IntStream.range(0, partitions)
                .boxed()
                .collect(Collectors.toMap(index -> new TopicPartition(name, index), index -> OffsetSpec.latest()));
        long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
        while (true) {
            try {
                admin().listOffsets(ends)
                        .all()
                        .toCompletionStage()
                        .toCompletableFuture()
                        .join();
                return;
            } catch (CompletionException e) {
                // The broker hears of a topic a moment after the controller has created it.
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException) || System.nanoTime() > deadline) {
                    throw e;
                }
            }
        }
    }

    /** An admin client that is closed with the broker. Do not close it. */
    public synchronized Admin admin() {
        if (admin == null) {
            admin = Admin.create(clientConfig(Map.of()));
        }
        return admin;
    }

    /** A producer that is closed with the broker. Do not close it. */
    public synchronized Producer<byte[], byte[]> producer() {
        if (producer == null) {
            producer = newProducer(Map.of());
        }
        return producer;
    }

    /** A new producer with extra configuration, such as a {@code transactional.id}. The caller closes it. */
    public Producer<byte[], byte[]> newProducer(Map<String, ?> config) {
        return new KafkaProducer<>(clientConfig(config), new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Ends the broker as {@code kill -9} does. Its data stays, for {@link #restart()}. */
    public synchronized void kill() {
        if (isShared()) {
            throw new IllegalStateException("Other tests use the shared broker. Kill one from LocalKafka.start().");
        }
        broker.kill();
    }

    /** Kills the broker if it runs, and starts it again on the same port and data. */
    public synchronized void restart() {
        kill();
        broker = launch();
    }

    /** Stops the broker and the clients that it handed out. */
    @Override
    public void close() {
        if (!isShared()) {
            stop();
        }
    }

    private boolean isShared() {
        synchronized (LocalKafka.class) {
            return equals(shared);
        }
    }

    private synchronized void stop() {
        if (producer != null) {
            producer.close(Duration.ZERO);
        }
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
        if (temporary) {
            broker.kill();
            Directories.delete(directory);
        } else {
            // A clean stop spares the next start the recovery of every log.
            broker.terminate(STOP_TIMEOUT);
        }
    }

    private Map<String, Object> clientConfig(Map<String, ?> extra) {
        Map<String, Object> config = new HashMap<>(extra);
        config.put("bootstrap.servers", brokerAddress);
        return config;
    }

    private JavaProcess launch() {
        Path propertiesFile = directory.resolve("server.properties");
        Path ready = directory.resolve("ready");
        try {
            Files.createDirectories(directory);
            Files.deleteIfExists(ready);
            try (OutputStream out = Files.newOutputStream(propertiesFile)) {
                brokerProperties().store(out, null);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        JavaProcess process = JavaProcess.of(KafkaMain.class.getName(), ServerClassPath.of("kafka"))
                .flags("-Xms256m", "-Xmx1g", "-Djava.net.preferIPv4Stack=true")
                .flags("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn")
                .flags(options.jvmFlags)
                .arguments(propertiesFile.toString(), ready.toString())
                .start(directory.resolve("broker.log"));
        try {
            process.awaitUntil(() -> Files.exists(ready), START_TIMEOUT);
            return process;
        } catch (RuntimeException e) {
            process.kill();
            if (temporary) {
                Directories.delete(directory);
            }
            throw e;
        }
    }

    private Properties brokerProperties() {
        Properties properties = new Properties();
        properties.put("process.roles", "broker,controller");
        properties.put("node.id", "1");
        properties.put("log.dirs", directory.resolve("data").toString());
        properties.put("listeners", "PLAINTEXT://" + brokerAddress + ",CONTROLLER://" + controllerAddress);
        properties.put("controller.listener.names", "CONTROLLER");
        properties.put("controller.quorum.voters", "1@" + controllerAddress);

        properties.put("offsets.topic.replication.factor", "1");
        properties.put("offsets.topic.num.partitions", "1");
        properties.put("transaction.state.log.replication.factor", "1");
        properties.put("transaction.state.log.min.isr", "1");
        properties.put("transaction.state.log.num.partitions", "1");
        properties.put("share.coordinator.state.topic.replication.factor", "1");
        properties.put("share.coordinator.state.topic.min.isr", "1");

        properties.put("group.initial.rebalance.delay.ms", "0");
        // A start waits for a few heartbeats, and a restart for the killed broker's session to run out.
        properties.put("broker.heartbeat.interval.ms", "200");
        properties.put("broker.session.timeout.ms", "4000");
        properties.put("log.cleaner.dedupe.buffer.size", Integer.toString(4 << 20));
        // Messages with old timestamps, and data kept between runs, must not expire.
        properties.put("log.retention.ms", "-1");
        if (!options.passwords.isEmpty()) {
            secureListener.addTo(properties);
        }
        properties.putAll(options.properties);
        return properties;
    }

    /** How to start a broker. Immutable. */
    public static final class Options {
        private final Map<String, String> properties;
        private final Map<String, String> passwords;
        private final List<String> jvmFlags;

        private Options(Map<String, String> properties, Map<String, String> passwords, List<String> jvmFlags) {
            this.properties = properties;
            this.passwords = passwords;
            this.jvmFlags = jvmFlags;
        }

        /** Sets a broker property, such as {@code auto.create.topics.enable}. */
        public Options property(String name, String value) {
            Map<String, String> copy = new HashMap<>(properties);
            copy.put(name, value);
            return new Options(copy, passwords, jvmFlags);
        }

        /** Adds a user of {@link #secureServers()}, a second listener with SASL/PLAIN over TLS. The first stays open. */
        public Options user(String name, String password) {
            Map<String, String> copy = new HashMap<>(passwords);
            copy.put(name, password);
            return new Options(properties, copy, jvmFlags);
        }

        /** Runs the broker with the optimizing compiler: slower to start, and cheaper under a benchmark's load. */
        public Options forThroughput() {
            return new Options(properties, passwords, List.of("-XX:+UseParallelGC"));
        }

        /** As {@link LocalKafka#start()}, with these options. */
        public LocalKafka start() {
            return new LocalKafka(this, Directories.temporary("kafka"), true);
        }

        /** As {@link LocalKafka#start(Path)}, with these options. */
        public LocalKafka start(Path directory) {
            return new LocalKafka(this, directory, false);
        }
    }
}
