package dev.tidewater.flink.internal.flow;

import dev.tidewater.Flow;
import dev.tidewater.flink.internal.job.JavaSerializer;
import dev.tidewater.spi.engine.EngineRows;
import dev.tidewater.spi.engine.Failures;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.table.api.bridge.internal.AbstractStreamTableEnvironmentImpl;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.flink.FlinkSchemaUtil;

/** A flow as an ordinary Flink source, whose splits and offsets are in Flink's checkpoints. */
public final class FlowSource implements Source<RowData, FlowSplit, FlowEnumerator.State> {
    private static final long serialVersionUID = 1L;

    private final Flow flow;
    private final boolean bounded;

    private FlowSource(Flow flow, boolean bounded) {
        this.flow = flow;
        this.bounded = bounded;
    }

    public static DataStream<RowData> rows(
            StreamTableEnvironment tables, Flow flow, boolean bounded, WatermarkStrategy<RowData> watermarks) {
        RowType type;
        FlowSource source;
        try {
            EngineRows.refuseUnless(flow.source(), rows -> false);
            type = FlinkSchemaUtil.convert(flow.schema());
            source = new FlowSource(flow.pushedDown(), bounded);
        } catch (RuntimeException e) {
            throw Failures.cannotStart(flow.name(), e);
        }
        SingleOutputStreamOperator<RowData> rows = ((AbstractStreamTableEnvironmentImpl) tables)
                .execEnv()
                .fromSource(source, watermarks, flow.name(), InternalTypeInfo.of(type))
                .setDescription(flow.toString());
        return bounded ? rows : rows.uid("tidewater-flow-" + flow.name());
    }

    @Override
    public Boundedness getBoundedness() {
        return bounded ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<RowData, FlowSplit> createReader(SourceReaderContext context) {
        return new FlowReader(flow, context);
    }

    @Override
    public SplitEnumerator<FlowSplit, FlowEnumerator.State> createEnumerator(
            SplitEnumeratorContext<FlowSplit> context) {
        return restoreEnumerator(context, FlowEnumerator.State.NEW);
    }

    @Override
    public SplitEnumerator<FlowSplit, FlowEnumerator.State> restoreEnumerator(
            SplitEnumeratorContext<FlowSplit> context, FlowEnumerator.State state) {
        return new FlowEnumerator(flow, bounded, context, state);
    }

    @Override
    public SimpleVersionedSerializer<FlowSplit> getSplitSerializer() {
        return new JavaSerializer<>(FlowSplit.class);
    }

    @Override
    public SimpleVersionedSerializer<FlowEnumerator.State> getEnumeratorCheckpointSerializer() {
        return new JavaSerializer<>(FlowEnumerator.State.class);
    }
}
