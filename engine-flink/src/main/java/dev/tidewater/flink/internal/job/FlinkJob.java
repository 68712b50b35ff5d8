package dev.tidewater.flink.internal.job;

import dev.tidewater.Job;
import dev.tidewater.JobStatus;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import dev.tidewater.flink.internal.job.Report.Phase;
import dev.tidewater.flink.internal.job.ReportCoordinator.Request;
import dev.tidewater.spi.engine.Failures;
import dev.tidewater.spi.engine.JobMonitor;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestGateway;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The client's view of a job. */
final class FlinkJob implements Job {
    private static final Logger LOG = LoggerFactory.getLogger(FlinkJob.class);
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(10);
    private static final Duration CLAIM_LIMIT = Duration.ofMinutes(1);
    private static final Duration STOP_LIMIT = Duration.ofMinutes(1);
    private static final Duration EXIT_LIMIT = Duration.ofSeconds(10);

    private final SubmittedJob job;
    private final JobClient client;
    private final ClassLoader userCode = Bytes.userCode();
    private final AtomicReference<Report> report = new AtomicReference<>(Report.NONE);
    private final JobMonitor monitor;
    private final CompletableFuture<Void> ended;
    private final AtomicBoolean failureThrown = new AtomicBoolean();
    private volatile boolean cancelledHere;
    private volatile @Nullable PipelineException failure;

    FlinkJob(SubmittedJob job, Pipeline pipeline) {
        this.job = job;
        client = job.client();
        monitor = new JobMonitor(pipeline, this::progress);
        ended = client.getJobExecutionResult().handle((result, error) -> {
            failure = error == null ? finished(result) : failed(error);
            monitor.end(failure != null);
            return null;
        });
    }

    /** Waits until the run owns the pipeline or cannot. A cluster that is slow to start the job is left to it. */
    void awaitClaim() {
        long start = System.nanoTime();
        while (ask(Request.REPORT).isEmpty() || report().phase() == Phase.SUBMITTED) {
            if (hasPassed(start, CLAIM_LIMIT)
                    || endsWithin(POLL)
                    || Thread.currentThread().isInterrupted()) {
                break;
            }
        }
        if (report().phase() == Phase.SUBMITTED) {
            throwIfFailed();
        }
    }

    @Override
    public Optional<RunResult> await(Duration timeout) {
        if (endsWithin(timeout)) {
            throwIfFailed();
            return Optional.of(report().progress());
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new PipelineException("Interrupted while waiting for pipeline '" + job.pipeline() + "'");
        }
        return Optional.empty();
    }

    @Override
    public RunResult progress() {
        ask(Request.REPORT);
        return report().progress();
    }

    @Override
    public JobStatus status() {
        return monitor.status();
    }

    @Override
    public void onCommit(Consumer<RunResult> listener) {
        monitor.onCommit(listener);
    }

    @Override
    public void close() {
        end();
        monitor.awaitListeners();
        if (!failureThrown.get()) {
            throwIfFailed();
        }
    }

    private synchronized void end() {
        boolean interrupted = Thread.interrupted();
        try {
            if (!ended.isDone()) {
                stop();
                if (!ended.isDone()) {
                    cancel();
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void stop() {
        if (job.kind() == JobKind.RUN || job.kind() == JobKind.STREAM) {
            stopAfterLastCommit();
        } else if (job.kind() == JobKind.UNBOUNDED_TABLE
                && job.settings().contains(CheckpointingOptions.SAVEPOINT_DIRECTORY)) {
            String directory = job.settings().get(CheckpointingOptions.SAVEPOINT_DIRECTORY);
            try {
                String savepoint = client.stopWithSavepoint(false, directory, SavepointFormatType.CANONICAL)
                        .join();
                LOG.info("Pipeline '{}' stopped with savepoint {}", job.pipeline(), savepoint);
                endsWithin(STOP_LIMIT);
            } catch (CompletionException e) {
                cancel();
                failure = Objects.requireNonNullElse(
                        failure, stopped("its last savepoint failed: " + RunFailure.rootOf(e), e));
            }
        }
    }

    // The request is repeated, because a JobManager that takes over has not heard it.
    private void stopAfterLastCommit() {
        long lastSignOfWork = System.nanoTime();
        do {
            if (ask(Request.STOP)
                    .filter(answer -> answer.phase() != Phase.ENDED)
                    .isPresent()) {
                lastSignOfWork = System.nanoTime();
            }
        } while (!endsWithin(POLL.multipliedBy(4))
                && !Thread.currentThread().isInterrupted()
                && !hasPassed(lastSignOfWork, report().phase() == Phase.ENDED ? EXIT_LIMIT : STOP_LIMIT));
    }

    private void cancel() {
        ask(Request.REPORT);
        cancelledHere = true;
        try {
            client.cancel().get(ANSWER_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException | IllegalStateException e) {
            LOG.debug("{} was not cancelled; it may just have ended", job, e);
        }
        if (!endsWithin(STOP_LIMIT)) {
            throw new PipelineException(
                    "Pipeline '" + job.pipeline() + "' was asked to stop, but " + job + " may still be running");
        }
    }

    private @Nullable PipelineException finished(JobExecutionResult result) {
        Report last = result.getAccumulatorResult(ReportOperator.ACCUMULATOR);
        if (last != null) {
            update(last);
        }
        return job.kind() == JobKind.RUN && report().phase() != Phase.ENDED
                ? stopped(job + " was stopped before the end of the run", null)
                : null;
    }

    private @Nullable PipelineException failed(Throwable error) {
        Optional<RunFailure> ours = ExceptionUtils.findSerializedThrowable(error, RunFailure.class, userCode);
        if (ours.isPresent()) {
            update(ours.get().report());
            return ours.get().error();
        }
        if (ExceptionUtils.findThrowable(error, JobCancellationException.class).isEmpty()) {
            return stopped(job + " failed: " + RunFailure.rootOf(error), error);
        }
        boolean asAsked = job.kind() == JobKind.UNBOUNDED_TABLE || report().phase() == Phase.ENDED;
        return cancelledHere && asAsked ? null : stopped(job + " was cancelled", error);
    }

    private PipelineException stopped(String reason, @Nullable Throwable cause) {
        return Failures.stopped(job.pipeline(), new PipelineException(reason, cause));
    }

    /** Empty if the job is not there to answer, as before its start, during a restart and after its end. */
    private Optional<Report> ask(Request request) {
        if (ended.isDone()) {
            return Optional.empty();
        }
        try {
            Report answer = ReportCoordinator.reportIn(((CoordinationRequestGateway) client)
                    .sendCoordinationRequest(JobBuilder.REPORT_UID, request)
                    .get(ANSWER_LIMIT.toMillis(), TimeUnit.MILLISECONDS));
            update(answer);
            return Optional.of(answer);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException | IllegalStateException e) {
            LOG.debug("{} did not answer", job, e);
        }
        return Optional.empty();
    }

    /** An interrupt ends the wait, and is kept. */
    private boolean endsWithin(Duration timeout) {
        try {
            ended.get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } catch (TimeoutException e) {
            return false;
        } catch (ExecutionException e) {
            throw stopped("the result of " + job + " cannot be read", e);
        }
    }

    private void throwIfFailed() {
        PipelineException cause = failure;
        if (cause != null) {
            failureThrown.set(true);
            throw cause;
        }
    }

    private Report report() {
        return Objects.requireNonNull(report.get());
    }

    private void update(Report next) {
        report.accumulateAndGet(next, Report::orLater);
    }

    private static boolean hasPassed(long sinceNanos, Duration limit) {
        return System.nanoTime() - sinceNanos > limit.toNanos();
    }
}
