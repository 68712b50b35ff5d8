package dev.tidewater.flink.internal.job;

import dev.tidewater.Counter;
import dev.tidewater.PipelineException;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestHandler;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationResponse;
import org.jspecify.annotations.Nullable;

/** Answers the client on the JobManager, and publishes what has been committed as metrics. */
final class ReportCoordinator implements OperatorCoordinator, CoordinationRequestHandler {
    private final Context context;
    private final String runId;
    private final JobKind kind;
    private final RunState run;

    private ReportCoordinator(Context context, String runId, JobKind kind) {
        this.context = context;
        this.runId = runId;
        this.kind = kind;
        run = RunState.of(runId);
    }

    /** Each request is answered with the latest report. */
    enum Request implements CoordinationRequest {
        REPORT,
        STOP
    }

    record Update(Report report) implements OperatorEvent {}

    record Maker(OperatorID operator, String runId, JobKind kind) implements Provider {
        @Override
        public OperatorID getOperatorId() {
            return operator;
        }

        @Override
        public OperatorCoordinator create(Context context) {
            return new ReportCoordinator(context, runId, kind);
        }
    }

    static Report reportIn(CoordinationResponse response) {
        String encoded = ((CollectCoordinationResponse) response).getVersion();
        return Bytes.read(Base64.getDecoder().decode(encoded), Report.class);
    }

    @Override
    public CompletableFuture<CoordinationResponse> handleCoordinationRequest(CoordinationRequest request) {
        if (request == Request.STOP) {
            run.stop();
        }
        // Flink's REST client reads a response without the job's classes, so one of Flink's own carries the report.
        String encoded = Base64.getEncoder().encodeToString(Bytes.of(run.report()));
        return CompletableFuture.completedFuture(new CollectCoordinationResponse(encoded, 0, List.of()));
    }

    @Override
    public void start() {
        MetricGroup metrics = context.metricGroup().addGroup(Metrics.GROUP);
        metrics.gauge("commits", () -> run.report().progress().commits());
        metrics.gauge("recoveries", run::recoveries);
        MetricGroup committed = metrics.addGroup("committed");
        for (Counter counter : Counter.values()) {
            committed.gauge(
                    Metrics.nameOf(counter), () -> run.report().progress().count(counter));
        }
    }

    @Override
    public void handleEventFromOperator(int subtask, int attempt, OperatorEvent event) {
        run.update(((Update) event).report());
    }

    // Flink asks here before it tells any source to drain, which would pass for the end of the table.
    @Override
    public void checkpointCoordinator(long checkpointId, CompletableFuture<byte[]> result) {
        if (kind == JobKind.BOUNDED_TABLE) {
            result.completeExceptionally(
                    new PipelineException("A bounded table is committed whole, so its job takes no savepoint"));
        } else {
            result.complete(new byte[0]);
        }
    }

    @Override
    public void close() {
        RunState.release(runId);
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) {}

    @Override
    public void resetToCheckpoint(long checkpointId, byte @Nullable [] state) {}

    @Override
    public void subtaskReset(int subtask, long checkpointId) {}

    @Override
    public void executionAttemptFailed(int subtask, int attempt, @Nullable Throwable reason) {}

    @Override
    public void executionAttemptReady(int subtask, int attempt, SubtaskGateway gateway) {}
}
