package dev.tidewater.kafka.internal.fetch;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.memory.MemoryPool;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.network.ByteBufferSend;
import org.apache.kafka.common.network.ChannelState;
import org.apache.kafka.common.network.KafkaChannel;
import org.apache.kafka.common.network.NetworkReceive;
import org.apache.kafka.common.network.NetworkSend;
import org.apache.kafka.common.network.Selector;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.RequestUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connections to brokers, each with at most one request under way. Nothing happens between calls to {@link #poll}. */
final class Links implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Links.class);
    /** SASL keeps the highest correlation ids for itself. */
    private static final int CORRELATION_MASK = Integer.MAX_VALUE >> 1;
    /** A slow sink makes polls rare, and a handshake takes several, so time alone does not show that a broker is silent. */
    private static final int FEWEST_POLLS = 32;

    private final ConsumerConfig config;
    private final Metrics metrics = new Metrics();
    private final MemoryPool buffers = new ResponseBuffers();
    private final Selector selector;
    private final Map<String, Link> links = new HashMap<>();
    private int correlation;

    /** Takes what comes of a request. */
    interface Reply {
        /** The body may refer to its buffer until {@code release} is run, which is optional. */
        void arrived(ApiMessage body, Runnable release);

        /** The connection broke, or the broker was silent for too long. */
        void lost();
    }

    Links(ConsumerConfig config) {
        this.config = config;
        this.selector = MovedClasses.selector(config, metrics, buffers);
    }

    Link to(Address address) {
        return links.computeIfAbsent(address.toString(), id -> new Link(id, address));
    }

    /** Moves bytes, waiting at most this long for any, and passes on the replies that are complete. */
    void poll(long millis) {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptException("interrupted while fetching");
        }
        try {
            selector.poll(millis);
        } catch (IOException e) {
            throw new KafkaException(e);
        } catch (OutOfMemoryError e) {
            throw new KafkaException("a response does not fit the heap: lower fetch.max.bytes, or raise -Xmx", e);
        }
        try {
            for (NetworkReceive receive : List.copyOf(selector.completedReceives())) {
                Objects.requireNonNull(links.get(receive.source())).receive(receive.payload());
            }
            for (Map.Entry<String, ChannelState> closed :
                    Map.copyOf(selector.disconnected()).entrySet()) {
                if (closed.getValue().state() == ChannelState.State.AUTHENTICATION_FAILED) {
                    throw closed.getValue().exception();
                }
                Objects.requireNonNull(links.get(closed.getKey())).drop("the connection failed or was closed");
            }
        } catch (RuntimeException e) {
            // The selector reports each event once, and the rest of these have gone unheard.
            links.values().forEach(Link::reset);
            throw e;
        }
        links.values().forEach(Link::advance);
    }

    @Override
    public void close() {
        try (metrics) {
            selector.close();
        }
    }

    private record Request(Api type, short version, int correlation, Reply reply) {}

    /** The connection to one broker, made again whenever it is needed. */
    final class Link {
        private final String id;
        private final Address address;
        private final Backoff backoff = new Backoff(
                config.getLong(ConsumerConfig.RECONNECT_BACKOFF_MS_CONFIG),
                config.getLong(ConsumerConfig.RECONNECT_BACKOFF_MAX_MS_CONFIG));
        private boolean open;
        private @Nullable ApiVersionsResponseData versions;
        private @Nullable Request request;
        private boolean broke;
        private long heardNanos;
        private int silentPolls;
        private int bytesHeard;
        private int attempts;
        private boolean warned;

        private Link(String id, Address address) {
            this.id = id;
            this.address = address;
        }

        /** Begins to connect if need be, and returns whether it is connected or on its way. Each break gives a false. */
        boolean connect() {
            if (broke) {
                broke = false;
            } else if (!open && backoff.isOver()) {
                open = true;
                heard(0);
                try {
                    InetAddress[] found = InetAddress.getAllByName(address.host());
                    selector.connect(
                            id,
                            new InetSocketAddress(found[Math.floorMod(attempts, found.length)], address.port()),
                            config.getInt(ConsumerConfig.SEND_BUFFER_CONFIG),
                            config.getInt(ConsumerConfig.RECEIVE_BUFFER_CONFIG));
                } catch (IOException e) {
                    drop(e.toString());
                }
            }
            return open;
        }

        boolean isConnected() {
            return versions != null;
        }

        boolean canSend() {
            return isConnected() && request == null && backoff.isOver();
        }

        /** The newest version of a request that both sides know. */
        short version(Api type) {
            var offered = Objects.requireNonNull(versions)
                    .apiKeys()
                    .find(type.newResponse().apiKey());
            if (offered == null || offered.maxVersion() < type.oldest) {
                throw new UnsupportedVersionException("the broker at " + address + " is too old");
            }
            return (short) Math.min(offered.maxVersion(), type.newest);
        }

        void send(Api type, ApiMessage body, short version, Reply reply) {
            correlation = (correlation + 1) & CORRELATION_MASK;
            RequestHeaderData header = new RequestHeaderData()
                    .setRequestApiKey(body.apiKey())
                    .setRequestApiVersion(version)
                    .setCorrelationId(correlation)
                    .setClientId(config.getString(ConsumerConfig.CLIENT_ID_CONFIG));
            ByteBuffer bytes = RequestUtils.serialize(header, type.requestHeaderVersion(version), body, version);
            selector.send(new NetworkSend(id, ByteBufferSend.sizePrefixed(bytes)));
            request = new Request(type, version, correlation, reply);
            heard(0);
        }

        /** Holds the next request back, as a broker that enforces a quota asks. */
        void throttle(int millis) {
            backoff.lastAtLeast(millis);
        }

        private void receive(ByteBuffer bytes) {
            Request asked = request;
            ByteBufferAccessor in = new ByteBufferAccessor(bytes);
            if (asked == null
                    || new ResponseHeaderData(in, asked.type.responseHeaderVersion(asked.version)).correlationId()
                            != asked.correlation) {
                throw new KafkaException("the broker at " + address + " answered a request that was not sent");
            }
            request = null;
            ApiMessage body = asked.type.newResponse();
            body.read(in, asked.version);
            asked.reply.arrived(body, () -> buffers.release(bytes));
        }

        private void advance() {
            if (!open || (isConnected() && request == null)) {
                return;
            }
            KafkaChannel channel = selector.channel(id);
            NetworkReceive arriving = channel == null ? null : channel.currentReceive();
            if (arriving != null && arriving.bytesRead() > bytesHeard) {
                heard(arriving.bytesRead());
            }
            long limit = request == null
                    ? config.getLong(ConsumerConfig.SOCKET_CONNECTION_SETUP_TIMEOUT_MS_CONFIG)
                    : config.getInt(ConsumerConfig.REQUEST_TIMEOUT_MS_CONFIG)
                            + (long) config.getInt(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG);
            if (++silentPolls > FEWEST_POLLS && System.nanoTime() - heardNanos > TimeUnit.MILLISECONDS.toNanos(limit)) {
                drop("it was silent for " + limit + " ms");
            } else if (request == null && selector.isChannelReady(id)) {
                send(Api.VERSIONS, new ApiVersionsRequestData(), (short) 0, new Greeting());
            }
        }

        private void heard(int bytes) {
            bytesHeard = bytes;
            heardNanos = System.nanoTime();
            silentPolls = 0;
        }

        private void drop(String why) {
            // Brokers close idle connections, so only a failure to connect is news.
            if (!isConnected() && !warned) {
                warned = true;
                LOG.warn("Cannot reach the Kafka broker at {}: {}. Trying again.", address, why);
            }
            reset();
        }

        private void reset() {
            selector.close(id);
            Request asked = request;
            open = false;
            broke = true;
            versions = null;
            request = null;
            attempts++;
            backoff.begin();
            if (asked != null) {
                asked.reply.lost();
            }
        }

        private final class Greeting implements Reply {
            @Override
            public void arrived(ApiMessage body, Runnable release) {
                ApiVersionsResponseData answer = (ApiVersionsResponseData) body;
                if (answer.errorCode() != ErrorCodes.NONE) {
                    throw new KafkaException("the broker at " + address + " gave error " + answer.errorCode());
                }
                versions = answer;
                warned = false;
                backoff.reset();
            }

            @Override
            public void lost() {}
        }
    }
}
