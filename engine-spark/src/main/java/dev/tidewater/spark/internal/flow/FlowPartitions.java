package dev.tidewater.spark.internal.flow;

import dev.tidewater.Flow;
import dev.tidewater.spark.internal.Packed;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.WorkPlanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;

/** Turns ranges of a flow's source into Spark's partitions. */
final class FlowPartitions {
    private final SparkContext context;
    private final Readers readers;

    FlowPartitions(SparkContext context, Flow flow) {
        this.context = context;
        readers = new Readers(Packed.pack(flow));
    }

    /** What each split holds now, within its limit. Some ranges may be empty. */
    static List<Assignment> backlog(Discovery found) {
        List<Assignment> work = new ArrayList<>();
        for (SplitRange range : found.backlog()) {
            long limit = found.limits().getOrDefault(range.split().id(), SplitRange.ENDLESS);
            long to = Math.max(range.from(), Math.min(range.to(), limit));
            work.add(new Assignment(new SplitRange(range.split(), range.from(), to), to, Map.of()));
        }
        return work;
    }

    /** A partition for each range, and more where cores would otherwise be idle. */
    InputPartition[] plan(List<Assignment> work) {
        List<Assignment> waiting =
                work.stream().filter(range -> range.backlog() > 0).toList();
        return WorkPlanner.divide(waiting, context.defaultParallelism()).stream()
                .map(range -> new Partition(Packed.pack(range)))
                .toArray(InputPartition[]::new);
    }

    PartitionReaderFactory readers() {
        return readers;
    }

    private record Partition(byte[] range) implements InputPartition {}

    private record Readers(byte[] flow) implements PartitionReaderFactory {
        @Override
        public PartitionReader<InternalRow> createReader(InputPartition partition) {
            return new FlowReader(
                    Packed.unpack(flow, Flow.class), Packed.unpack(((Partition) partition).range(), Assignment.class));
        }
    }
}
