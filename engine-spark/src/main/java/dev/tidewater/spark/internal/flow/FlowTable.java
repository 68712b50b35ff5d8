package dev.tidewater.spark.internal.flow;

import dev.tidewater.Flow;
import dev.tidewater.spark.internal.types.SparkTypes;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.engine.EngineRows;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** A flow as a table that Spark reads, as a batch or as a stream. */
public final class FlowTable implements SupportsRead {
    private final Flow flow;
    private final StructType schema;
    private final FlowPartitions partitions;

    public FlowTable(SparkSession spark, Flow flow) {
        EngineRows.refuseUnless(flow.source(), rows -> false);
        this.flow = flow.pushedDown();
        schema = SparkTypes.toSpark(this.flow.schema());
        partitions = new FlowPartitions(spark.sparkContext(), this.flow);
    }

    @Override
    public String name() {
        return flow.name();
    }

    @Override
    @SuppressWarnings("deprecation") // Still abstract.
    public StructType schema() {
        return schema;
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.BATCH_READ, TableCapability.MICRO_BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
        return FlowScan::new;
    }

    private final class FlowScan implements Scan, Batch {
        private InputPartition @Nullable [] planned;

        @Override
        public StructType readSchema() {
            return schema;
        }

        @Override
        public String description() {
            return flow.source().toString();
        }

        @Override
        public Batch toBatch() {
            return this;
        }

        @Override
        public MicroBatchStream toMicroBatchStream(String checkpointLocation) {
            return new FlowStream(flow, partitions);
        }

        // Spark asks again for each copy that it makes of a plan.
        @Override
        public synchronized InputPartition[] planInputPartitions() {
            if (planned == null) {
                try (SplitEnumerator source = flow.source().openEnumerator()) {
                    planned = partitions.plan(FlowPartitions.backlog(source.discover(Optional.empty())));
                }
            }
            return planned;
        }

        @Override
        public PartitionReaderFactory createReaderFactory() {
            return partitions.readers();
        }
    }
}
