package dev.tidewater.spark;

import static dev.tidewater.spark.TestSession.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import dev.tidewater.Source;
import dev.tidewater.Transform;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Step;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.util.TaskCompletionListener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for batch jobs and streaming queries alike. */
class RoundsTest {
    private static final Duration NEVER = Duration.ofDays(1);
    private static final Transform SLOW = Numbers.atEachBatch(
            () -> LockSupport.parkNanos(Duration.ofMillis(50).toNanos()));

    private final Numbers numbers = new Numbers();
    private final SparkEngine engine = SparkEngine.on(SPARK);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTaskThatIsLostAfterItHasWrittenIsRetriedAndAddsItsRowsOnce(boolean streaming) {
        numbers.produce("a", 250);
        numbers.produce("b", 250);
        Transform loseFirstAttempts = Numbers.atEachBatch(() -> {
            if (TaskContext.get().attemptNumber() == 0) {
                TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> {
                    throw new IllegalStateException("lost");
                });
            }
        });

        try (Job job = start(streaming, loseFirstAttempts, NEVER)) {
            numbers.awaitAllCommitted(job);
            job.close();
            assertThat(job.progress().rowsWritten()).isEqualTo(500);
        }

        numbers.assertExactlyOnce();
        assertThat(numbers.sink.unsettledRows())
                .as("what the lost attempts wrote")
                .hasSize(500);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void stagesShowRealRowsAndBytes(boolean streaming) throws Exception {
        numbers.produce("a", 300);
        numbers.source.appendTombstone("a");
        AtomicLongArray totals = new AtomicLongArray(4);
        SparkListener listener = new SparkListener() {
            @Override
            public void onTaskEnd(SparkListenerTaskEnd end) {
                TaskMetrics task = end.taskMetrics();
                totals.addAndGet(0, task.inputMetrics().recordsRead());
                totals.addAndGet(1, task.inputMetrics().bytesRead());
                totals.addAndGet(2, task.outputMetrics().recordsWritten());
                totals.addAndGet(3, task.outputMetrics().bytesWritten());
            }
        };
        SPARK.sparkContext().listenerBus().waitUntilEmpty();
        SPARK.sparkContext().addSparkListener(listener);
        try (Job job = start(streaming, Numbers.atEachBatch(() -> {}), NEVER)) {
            numbers.awaitAllCommitted(job);
            SPARK.sparkContext().listenerBus().waitUntilEmpty();
        } finally {
            SPARK.sparkContext().removeSparkListener(listener);
        }

        assertThat(totals).containsExactly(301, 2_400, 300, 2_400);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLongBacklogIsCommittedInParts(boolean streaming) {
        numbers.produce("a", 1_000);

        try (Job job = start(streaming, SLOW, Duration.ofMillis(100))) {
            numbers.awaitAllCommitted(job);
        }

        numbers.assertExactlyOnce();
        assertThat(numbers.sink.commits()).allMatch(commit -> commit.rows().size() <= 400, "holds a part");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void closeCutsARoundShortAndCommitsWhatItHasRead(boolean streaming) {
        numbers.produce("a", 50_000);

        try (Job job = start(streaming, SLOW, NEVER)) {
            Eventually.until(
                    job, "it reads", () -> numbers.source.furthestRead().getOrDefault("a", 0L) > 0);
        }

        assertThat(numbers.sink.offsets(Numbers.NAME)).isEqualTo(numbers.source.furthestRead());
        assertThat(numbers.committed()).hasSizeBetween(1, 49_999);
    }

    @Test
    void aBadRecordIsNotRetriedAndStopsTheOtherTasks() {
        numbers.produce("a", 50_000);
        numbers.source.appendBadRecord("b", "it is torn");

        assertThatThrownBy(() -> engine.run(
                        numbers.flow().transform(SLOW).write(numbers.sink).commitEvery(NEVER)))
                .isInstanceOf(BadRecordException.class);

        assertThat(numbers.faults.calls(Step.OPEN_READER)).isEqualTo(2);
        assertThat(numbers.source.furthestRead().get("a")).isLessThan(50_000);
        assertThat(numbers.sink.unsettledRows()).isEmpty();
    }

    @Test
    void aFaultThatCannotBeSerializedKeepsItsWords() {
        numbers.produce("a", 1);
        Transform failing = Numbers.atEachBatch(() -> {
            throw new HoldsAThread();
        });

        assertThatThrownBy(() -> engine.run(numbers.flow().transform(failing).write(numbers.sink)))
                .isInstanceOf(PipelineException.class)
                .hasMessage("Pipeline 'numbers' stopped: " + new HoldsAThread());
    }

    @Test
    void anErrorInEveryAttemptEndsTheRun() {
        numbers.produce("a", 1);
        Transform failing = Numbers.atEachBatch(() -> {
            throw new AssertionError("broken");
        });

        assertThatThrownBy(() -> engine.run(numbers.flow().transform(failing).write(numbers.sink)))
                .isInstanceOf(PipelineException.class)
                .hasMessage("Pipeline 'numbers' stopped: java.lang.AssertionError: broken");
    }

    @Test
    void oneLongSplitIsReadBySeveralTasks() {
        for (int part = 0; part < 8; part++) {
            numbers.produce("a", 150);
            numbers.source.skip("a", 99_850);
        }

        RunResult result = engine.run(numbers.flow().write(numbers.sink.fullAt(100)));

        assertThat(numbers.faults.calls(Step.OPEN_READER)).isGreaterThanOrEqualTo(4);
        assertThat(numbers.sink.commits().get(1).rows())
                .as("the first round's rows")
                .hasSizeGreaterThan(900);
        assertThat(result.positions()).isEqualTo(numbers.source.ends());
        numbers.assertExactlyOnce();
    }

    private Job start(boolean streaming, Transform step, Duration interval) {
        Source source = streaming ? numbers.source : numbers.source.endingHere();
        return engine.start(Pipeline.named(Numbers.NAME)
                .read(source)
                .transform(step)
                .write(numbers.sink)
                .commitEvery(interval));
    }

    private static final class HoldsAThread extends RuntimeException {
        final Thread thread = Thread.currentThread();
    }
}
