package dev.tidewater.flink.internal.job;

import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.api.common.accumulators.SimpleAccumulator;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEventGateway;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * The last operator of every job. It passes reports to its coordinator, which answers the client while the job runs,
 * and keeps the latest in an accumulator, which is all that a finished job leaves behind.
 */
final class ReportOperator extends AbstractStreamOperator<byte[]> implements OneInputStreamOperator<byte[], byte[]> {
    static final String ACCUMULATOR = "tidewater-committed";

    private static final long serialVersionUID = 1L;

    private final Latest latest = new Latest();
    private final transient OperatorEventGateway coordinator;

    private ReportOperator(StreamOperatorParameters<byte[]> parameters) {
        super(parameters);
        coordinator = parameters.getOperatorEventDispatcher().getOperatorEventGateway(getOperatorID());
    }

    @Override
    public void open() {
        getRuntimeContext().addAccumulator(ACCUMULATOR, latest);
    }

    @Override
    public void processElement(StreamRecord<byte[]> element) {
        Report report = Bytes.read(element.getValue(), Report.class);
        latest.add(report);
        coordinator.sendEventToCoordinator(new ReportCoordinator.Update(report));
    }

    static final class Factory extends AbstractStreamOperatorFactory<byte[]>
            implements OneInputStreamOperatorFactory<byte[], byte[]>, CoordinatedOperatorFactory<byte[]> {
        private static final long serialVersionUID = 1L;

        private final String runId;
        private final JobKind kind;

        Factory(String runId, JobKind kind) {
            this.runId = runId;
            this.kind = kind;
            setChainingStrategy(ChainingStrategy.ALWAYS);
        }

        @Override
        @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Flink's signature.
        public <T extends StreamOperator<byte[]>> T createStreamOperator(StreamOperatorParameters<byte[]> parameters) {
            return (T) new ReportOperator(parameters);
        }

        @Override
        public OperatorCoordinator.Provider getCoordinatorProvider(String name, OperatorID operator) {
            return new ReportCoordinator.Maker(operator, runId, kind);
        }

        @Override
        public Class<ReportOperator> getStreamOperatorClass(ClassLoader loader) {
            return ReportOperator.class;
        }
    }

    private static final class Latest implements SimpleAccumulator<Report> {
        private static final long serialVersionUID = 1L;

        private volatile Report report = Report.NONE;

        @Override
        public synchronized void add(Report next) {
            report = report.orLater(next);
        }

        @Override
        public Report getLocalValue() {
            return report;
        }

        @Override
        public void resetLocal() {
            report = Report.NONE;
        }

        @Override
        public void merge(Accumulator<Report, Report> other) {
            add(other.getLocalValue());
        }

        @Override
        public Latest clone() {
            Latest copy = new Latest();
            copy.add(report);
            return copy;
        }
    }
}
