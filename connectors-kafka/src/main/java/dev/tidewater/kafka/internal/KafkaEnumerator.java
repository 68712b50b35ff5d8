package dev.tidewater.kafka.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.kafka.internal.fetch.Cluster;
import dev.tidewater.kafka.internal.fetch.Lookups;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the partitions of the selected topics, and checks the stored position against them. */
public final class KafkaEnumerator implements SplitEnumerator {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaEnumerator.class);

    private final Connection connection;
    private final TopicSelection selection;
    private final Span span;
    private final Brokers brokers;
    private final @Nullable GroupMirror mirror;
    private final Set<String> handedOut = new HashSet<>();
    // Fixed by the first discovery, so that the end does not run away from the readers.
    private @Nullable Map<String, Long> ends;
    private boolean warnedOfNoTopic;

    public KafkaEnumerator(Connection connection, TopicSelection selection, Span span) {
        this.connection = connection;
        this.selection = selection;
        this.span = span;
        this.brokers = new Brokers(connection);
        this.mirror = span.mirror() == null ? null : new GroupMirror(brokers, span.mirror());
    }

    @Override
    public Discovery discover(Optional<SourcePosition> stored) {
        Map<String, String> storedIdentity =
                stored.map(SourcePosition::identity).orElse(Map.of());
        Map<String, Long> storedOffsets = stored.map(SourcePosition::offsets).orElse(Map.of());

        Cluster cluster = brokers.topics(selection);
        List<Cluster.Topic> topics = List.copyOf(cluster.topics().values());
        String clusterId = Identity.of(cluster.id());
        Identity.checkSource(storedIdentity, connection, clusterId, selection);
        Map<String, String> identity = Identity.merge(storedIdentity, clusterId, topics);
        if (topics.isEmpty()) {
            reportNoTopic();
        }

        List<Log> logs = logs(clusterId, topics);
        logs.forEach(log -> checkPosition(log, storedOffsets.get(log.id())));
        Bounds bounds = new Bounds(brokers, logs);
        Map<String, Long> starts = stored.isPresent() ? storedOffsets : bounds.start(span.start());
        if (ends == null && span.end() != null) {
            ends = bounds.end(span.end(), storedOffsets);
        }
        return discovery(identity, logs, starts);
    }

    @Override
    public void committed(SourcePosition position) {
        if (mirror != null) {
            mirror.send(position.offsets());
        }
    }

    @Override
    public void close() {
        if (mirror != null) {
            mirror.finish();
        }
        brokers.close();
    }

    private Discovery discovery(Map<String, String> identity, List<Log> logs, Map<String, Long> starts) {
        List<SplitRange> backlog = new ArrayList<>();
        Map<String, Long> limits = new HashMap<>();
        for (Log log : logs) {
            long from = starts.getOrDefault(log.id(), log.earliest());
            long to = log.readableEnd();
            if (ends != null) {
                Long end = ends.get(log.id());
                if (end == null) {
                    continue;
                }
                limits.put(log.id(), Math.max(from, end));
                to = Math.min(to, end);
            }
            // A position may lie inside a transaction that is still open, past the readable end.
            backlog.add(new SplitRange(log.split(), from, Math.max(from, to)));
            handedOut.add(log.id());
        }
        return new Discovery(identity, backlog, limits, ends != null);
    }

    private void checkPosition(Log log, @Nullable Long offset) {
        if (offset == null) {
            return;
        }
        if (offset > log.end()) {
            throw Faults.pastTheEnd(log.id(), offset, log.end());
        }
        // Once a split is being read, the stored offset trails its reader, which alone knows whether anything is lost.
        boolean mustRead = !span.skipsLostOffsets() && !handedOut.contains(log.id());
        if (offset < log.earliest() && mustRead && !endsBy(log, offset)) {
            throw Faults.lost(log.id(), offset, log.earliest());
        }
    }

    private boolean endsBy(Log log, long offset) {
        return span.end() instanceof Bound.Offsets end
                && end.bySplit().getOrDefault(log.id(), SplitRange.ENDLESS) <= offset;
    }

    private List<Log> logs(String clusterId, List<Cluster.Topic> topics) {
        List<PartitionSplit> splits = new ArrayList<>();
        for (Cluster.Topic topic : topics) {
            for (TopicPartition partition : topic.partitions()) {
                splits.add(new PartitionSplit(partition, clusterId, Identity.of(topic)));
            }
        }
        List<TopicPartition> partitions =
                splits.stream().map(PartitionSplit::partition).toList();
        var earliest = brokers.offsets(partitions, Lookups.EARLIEST, IsolationLevel.READ_UNCOMMITTED);
        var readableEnds = brokers.offsets(partitions, Lookups.LATEST, connection.isolation());
        var logEnds = brokers.offsets(partitions, Lookups.LATEST, IsolationLevel.READ_UNCOMMITTED);
        return splits.stream()
                .map(split -> new Log(split, of(split, earliest), of(split, readableEnds), of(split, logEnds)))
                .toList();
    }

    private static long of(PartitionSplit split, Map<TopicPartition, Long> offsets) {
        return Objects.requireNonNull(offsets.get(split.partition()));
    }

    private void reportNoTopic() {
        if (span.end() != null) {
            throw new PipelineException(connection + " has no " + selection + ". The whole name must match.");
        }
        if (!warnedOfNoTopic) {
            warnedOfNoTopic = true;
            LOG.warn("{} has no {} yet. The whole name must match.", connection, selection);
        }
    }
}
