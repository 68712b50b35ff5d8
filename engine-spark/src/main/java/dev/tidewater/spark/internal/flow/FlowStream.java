package dev.tidewater.spark.internal.flow;

import dev.tidewater.Flow;
import dev.tidewater.PipelineException;
import dev.tidewater.spark.internal.Queries;
import dev.tidewater.spark.internal.SparkFaults;
import dev.tidewater.spark.internal.flow.FlowOffset.Ranges;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Split;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.Backoff;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.jspecify.annotations.Nullable;

/** A flow in someone else's query. Here Spark's checkpoint is the authority, and each batch is all that is new. */
final class FlowStream implements MicroBatchStream, SupportsTriggerAvailableNow {
    private static final Duration AVAILABLE_NOW_RETRY_LIMIT = Duration.ofMinutes(10);

    private final Flow flow;
    private final FlowPartitions partitions;
    private final Map<String, Split> splits = new HashMap<>();
    private @Nullable SplitEnumerator source;
    private boolean oneBatch;
    private boolean hasLooked;

    FlowStream(Flow flow, FlowPartitions partitions) {
        this.flow = flow;
        this.partitions = partitions;
    }

    @Override
    public void prepareForTriggerAvailableNow() {
        oneBatch = true;
    }

    @Override
    public Offset initialOffset() {
        return FlowOffset.NONE;
    }

    @Override
    public Offset latestOffset() {
        throw new UnsupportedOperationException("Spark gives the start to a source that takes it");
    }

    @Override
    public Offset latestOffset(Offset start, ReadLimit limit) {
        if (oneBatch && hasLooked) {
            return start;
        }
        hasLooked = true;
        Ranges last = ((FlowOffset) start).ranges();
        SourcePosition read = new SourcePosition(last.identity(), last.to());
        Optional<SourcePosition> stored = start.equals(FlowOffset.NONE)
                ? Optional.empty()
                : Optional.of(flow.source().compact(read));
        SourcePosition before = stored.orElse(read);
        Discovery found = discover(stored);
        Map<String, Long> from = new HashMap<>(before.offsets());
        Map<String, Long> to = new HashMap<>(before.offsets());
        for (Assignment work : FlowPartitions.backlog(found)) {
            from.putIfAbsent(work.split(), work.range().from());
            to.merge(work.split(), work.range().to(), Math::max);
        }
        SourcePosition after = before.with(found.identity(), to);
        return to.equals(from) && flow.source().compact(after).equals(before)
                ? start
                : new FlowOffset(new Ranges(after.identity(), from, to));
    }

    @Override
    public InputPartition[] planInputPartitions(Offset start, Offset end) {
        Ranges batch = ((FlowOffset) end).ranges();
        List<Assignment> work = new ArrayList<>();
        batch.from().forEach((split, from) -> {
            long to = Objects.requireNonNull(batch.to().get(split));
            // Spark also asks for the range from an offset to itself, when it runs a batch only to move a watermark.
            if (to > from && !end.equals(start)) {
                work.add(new Assignment(new SplitRange(find(split, batch), from, to), to, Map.of()));
            }
        });
        return partitions.plan(work);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
        return partitions.readers();
    }

    @Override
    public Offset deserializeOffset(String json) {
        return FlowOffset.parse(json);
    }

    @Override
    public void commit(Offset end) {}

    @Override
    public void stop() {
        if (source != null) {
            source.close();
            source = null;
        }
    }

    @Override
    public String toString() {
        return flow.source().toString();
    }

    private Split find(String id, Ranges batch) {
        if (!splits.containsKey(id)) {
            // The batch is being replayed after a restart.
            discover(Optional.of(new SourcePosition(batch.identity(), batch.from())));
        }
        Split split = splits.get(id);
        if (split == null) {
            throw new PipelineException("The query's checkpoint has a batch of " + id + ", which " + this + " lacks");
        }
        return split;
    }

    private Discovery discover(Optional<SourcePosition> stored) {
        return Queries.stoppable(() -> discoverPatiently(stored));
    }

    private Discovery discoverPatiently(Optional<SourcePosition> stored) {
        Backoff outage = new Backoff(flow.name());
        while (true) {
            try {
                if (source == null) {
                    source = flow.source().openEnumerator();
                }
                Discovery found = source.discover(stored);
                splits.clear();
                found.backlog().forEach(range -> splits.put(range.split().id(), range.split()));
                return found;
            } catch (TransientException fault) {
                sleep(outage.pauseAfter(
                        fault, oneBatch ? AVAILABLE_NOW_RETRY_LIMIT : ChronoUnit.FOREVER.getDuration()));
            }
        }
    }

    private static void sleep(Duration pause) {
        try {
            Thread.sleep(pause.toMillis());
        } catch (InterruptedException e) {
            throw SparkFaults.interrupted(e);
        }
    }
}
