package dev.tidewater.kafka.internal;

import dev.tidewater.spi.TransientException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/**
 * Keeps a reader from taking a recreated topic, or another cluster, for the one that it was given.
 *
 * <p>A consumer fetches by topic id and follows a name to a new id in silence, but it can learn the new id only from a
 * metadata update. So if the ids are still the expected ones after its latest update, all that it has fetched is good,
 * and between updates there is nothing to ask.
 */
final class IdentityGuard implements AutoCloseable {
    private final Connection connection;
    private final Brokers brokers;
    private final Map<String, PartitionSplit> expected = new HashMap<>();
    private Map<String, KafkaFuture<TopicDescription>> answers = Map.of();
    private String clusterId = Identity.UNKNOWN;
    private boolean mustAsk;

    IdentityGuard(Connection connection) {
        this.connection = connection;
        this.brokers = new Brokers(connection);
    }

    /** The consumer's deserializer, through which it reports its metadata updates on the polling thread. */
    ByteBufferDeserializer listener() {
        return new Listener();
    }

    /** Replaces the splits to watch over. */
    void watch(Iterable<PartitionSplit> splits) {
        Map<String, PartitionSplit> before = new HashMap<>(expected);
        expected.clear();
        for (PartitionSplit split : splits) {
            String topic = split.partition().topic();
            PartitionSplit sibling = expected.put(topic, split);
            if (sibling != null && Identity.differ(sibling.topicId(), split.topicId())) {
                throw Faults.recreated(topic, sibling.topicId(), split.topicId());
            }
            PartitionSplit known = before.get(topic);
            mustAsk |= known == null || !known.topicId().equals(split.topicId());
        }
    }

    /** Whether all that the consumer has fetched so far is from the expected topics; false if that is not known yet. */
    boolean confirm(Duration timeout) {
        if (mustAsk) {
            ask();
        }
        if (answers.isEmpty()) {
            return true;
        }
        long deadline = System.nanoTime() + timeout.toNanos();
        for (Map.Entry<String, KafkaFuture<TopicDescription>> answer : answers.entrySet()) {
            PartitionSplit split = expected.get(answer.getKey());
            if (split != null && !confirm(split, answer.getValue(), deadline - System.nanoTime())) {
                return false;
            }
        }
        answers = Map.of();
        return true;
    }

    @Override
    public void close() {
        brokers.close();
    }

    private void ask() {
        for (PartitionSplit split : expected.values()) {
            if (Identity.differ(split.clusterId(), clusterId)) {
                throw Faults.otherCluster(connection, split.clusterId(), clusterId);
            }
        }
        answers = brokers.describe(expected.keySet());
        mustAsk = false;
    }

    private boolean confirm(PartitionSplit split, KafkaFuture<TopicDescription> answer, long nanos) {
        String topic = split.partition().topic();
        try {
            String found = Identity.of(answer.get(nanos, TimeUnit.NANOSECONDS));
            if (Identity.differ(split.topicId(), found)) {
                throw Faults.recreated(topic, split.topicId(), found);
            }
            return true;
        } catch (TimeoutException e) {
            return false;
        } catch (InterruptedException e) {
            throw Faults.of(connection, "reading the id of topic '" + topic + "'", e);
        } catch (ExecutionException e) {
            Throwable fault = Objects.requireNonNullElse(e.getCause(), e);
            if (fault instanceof UnknownTopicOrPartitionException) {
                // The next discovery decides: a named topic is missed, and a pattern goes on without it.
                throw new TransientException(connection + " no longer has topic '" + topic + "'", fault);
            }
            if (!Faults.mayPass(fault)) {
                throw Faults.of(connection, "reading the id of topic '" + topic + "'", fault);
            }
            mustAsk = true;
            return false;
        }
    }

    private final class Listener extends ByteBufferDeserializer implements ClusterResourceListener {
        @Override
        public void onUpdate(ClusterResource cluster) {
            clusterId = Identity.of(cluster.clusterId());
            mustAsk = true;
        }
    }
}
