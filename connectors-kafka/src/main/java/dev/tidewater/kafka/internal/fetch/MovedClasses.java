package dev.tidewater.kafka.internal.fetch;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.memory.MemoryPool;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.network.ChannelBuilder;
import org.apache.kafka.common.network.Selector;
import org.apache.kafka.common.utils.Time;

/** The calls whose signatures name a class that kafka-clients keeps in different packages from version to version. */
final class MovedClasses {
    /** Less than the sizes that the first bytes of TLS or HTTP would seem to give, where the protocol is mistaken. */
    private static final int LARGEST_RESPONSE = 320 << 20;

    private MovedClasses() {}

    /** A selector whose channels speak the configured security protocol. */
    static Selector selector(ConsumerConfig config, Metrics metrics, MemoryPool buffers) {
        try {
            Method channelBuilder = Stream.of(ClientUtils.class.getMethods())
                    .filter(method -> method.getName().equals("createChannelBuilder"))
                    .findFirst()
                    .orElseThrow(() -> new NoSuchMethodException("ClientUtils.createChannelBuilder"));
            Class<?> logContext = channelBuilder.getParameterTypes()[2];
            Object log = logContext.getConstructor().newInstance();
            return Selector.class
                    .getConstructor(
                            int.class,
                            long.class,
                            Metrics.class,
                            Time.class,
                            String.class,
                            Map.class,
                            boolean.class,
                            boolean.class,
                            ChannelBuilder.class,
                            MemoryPool.class,
                            logContext)
                    .newInstance(
                            LARGEST_RESPONSE,
                            Selector.NO_IDLE_TIMEOUT_MS,
                            metrics,
                            Time.SYSTEM,
                            "fetcher",
                            Map.of(),
                            false,
                            false,
                            channelBuilder.invoke(null, config, Time.SYSTEM, log),
                            buffers,
                            log);
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    /** A partition's record batches, as a view of the response. */
    static ByteBuffer records(FetchResponseData.PartitionData partition) {
        try {
            Object records = partition.getClass().getMethod("records").invoke(partition);
            return records == null
                    ? ByteBuffer.allocate(0)
                    : ((ByteBuffer) records.getClass().getMethod("buffer").invoke(records)).slice();
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    private static KafkaException failure(ReflectiveOperationException e) {
        return e instanceof InvocationTargetException
                ? new KafkaException("the client could not be made", Objects.requireNonNullElse(e.getCause(), e))
                : new KafkaException(
                        "this version of kafka-clients is not supported; use the one that the connector depends on", e);
    }
}
