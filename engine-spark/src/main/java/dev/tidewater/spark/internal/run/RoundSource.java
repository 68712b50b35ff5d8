package dev.tidewater.spark.internal.run;

import dev.tidewater.Counter;
import dev.tidewater.spark.internal.Metrics;
import dev.tidewater.spark.internal.Queries;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReportsSourceMetrics;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** The source of a pipeline's query. Its offset is the round's number, which only tells Spark that there is work. */
final class RoundSource implements SupportsRead, Scan, MicroBatchStream, ReportsSourceMetrics {
    private final Rounds rounds;
    private @Nullable Round round;

    RoundSource(Rounds rounds) {
        this.rounds = rounds;
    }

    @Override
    public String name() {
        return rounds.pipeline().flow().source().toString();
    }

    @Override
    @SuppressWarnings("deprecation") // Still abstract.
    public StructType schema() {
        return readSchema();
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.MICRO_BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
        return () -> this;
    }

    @Override
    public StructType readSchema() {
        return new StructType();
    }

    @Override
    public CustomMetric[] supportedCustomMetrics() {
        return Metrics.ofScan();
    }

    @Override
    public MicroBatchStream toMicroBatchStream(String checkpointLocation) {
        return this;
    }

    @Override
    public Offset initialOffset() {
        return new RoundNumber(0);
    }

    @Override
    public @Nullable Offset latestOffset() {
        Queries.stoppable(rounds::next).ifPresent(next -> round = next);
        return round == null ? null : new RoundNumber(round.number());
    }

    @Override
    public InputPartition[] planInputPartitions(Offset start, Offset end) {
        return Objects.requireNonNull(round).shares().stream()
                .map(RoundTasks.Partition::new)
                .toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
        return new RoundTasks.Readers(Objects.requireNonNull(round).reader());
    }

    @Override
    public Offset deserializeOffset(String json) {
        return new RoundNumber(Long.parseLong(json));
    }

    /** What the run has committed so far, and how far behind it was. */
    @Override
    public Map<String, String> metrics(Optional<Offset> latestConsumed) {
        Map<String, String> metrics = new LinkedHashMap<>();
        for (Counter counter : Counter.values()) {
            metrics.put(Metrics.words(counter), Long.toString(rounds.progress().count(counter)));
        }
        metrics.put("offsets behind", Long.toString(rounds.offsetsBehind()));
        return metrics;
    }

    @Override
    public void commit(Offset end) {}

    @Override
    public void stop() {}

    @Override
    public String toString() {
        return name();
    }

    private static final class RoundNumber extends Offset {
        private final long number;

        RoundNumber(long number) {
            this.number = number;
        }

        @Override
        public String json() {
            return Long.toString(number);
        }
    }
}
