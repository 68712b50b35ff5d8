package dev.tidewater.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Fault;
import dev.tidewater.testkit.Step;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SchedulingTest {
    private final Rig rig = new Rig();

    @AfterEach
    void nothingIsLeftBehind() {
        rig.faults.healAll();
        rig.assertNothingLeftBehind();
    }

    @Test
    void everyCoreReadsAtOnce() {
        int cores = Runtime.getRuntime().availableProcessors();
        IntStream.range(0, 3 * cores).forEach(split -> rig.produce("split-" + split, 10));

        assertTasksAtOnce(EmbeddedEngine.create(), rig.source, cores);
    }

    @Test
    void parallelismLimitsTheTasks() {
        IntStream.range(0, 4).forEach(split -> rig.produce("split-" + split, 10));

        assertTasksAtOnce(EmbeddedEngine.create().parallelism(3), rig.source, 3);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EmbeddedEngine.create().parallelism(0));
    }

    @Test
    void aLongBacklogOfOneSplitIsSharedByAllTasks() {
        rig.produceSparsely("a", 1_000);

        assertTasksAtOnce(EmbeddedEngine.create().parallelism(4), rig.source.divisible(), 4);
    }

    @Test
    void aSplitThatIsNotDivisibleHasOneTask() {
        rig.produceSparsely("a", 1_000);

        assertTasksAtOnce(EmbeddedEngine.create().parallelism(4), rig.source, 1);
    }

    @Test
    void aDividedBacklogThatIsStoppedHalfWayCommitsAPrefixAndResumes() {
        rig.produceSparsely("a", 1_000);
        Engine engine = EmbeddedEngine.create().parallelism(4);
        Pipeline pipeline = rig.pipeline(rig.source.divisible(), rig.sink).commitEvery(Rig.NEVER);
        Fault held = rig.faults.at(Step.READ).hold();
        Job job = engine.start(pipeline);
        Eventually.until(job, "every task has read one batch", () -> held.strikes() == 4);

        CompletableFuture<Void> closed = Rig.untilItWaits(job::close);
        // Tasks that wait here have been ordered to finish once the coordinator waits for them.
        Eventually.until("the tasks have their order", this::coordinatorIsFlushing);
        held.heal();
        closed.join();

        assertThat(rig.sink.rows()).isEqualTo(rig.source.rows().subList(0, 100));
        assertThat(job.progress().rowsWritten()).isEqualTo(100);
        assertThat(rig.sink.unsettledRows()).isEmpty();
        assertThat(engine.run(pipeline).rowsWritten()).isEqualTo(900);
        rig.assertExactlyOnce();
    }

    @Test
    void readingGoesOnDuringACommit() {
        rig.produce("a", 10);
        Fault stuck = rig.faults.at(Step.BEFORE_COMMIT).hold();
        try (Job job = EmbeddedEngine.create().start(rig.pipeline())) {
            Eventually.until(job, "a commit is stuck", stuck::hasStruck);

            rig.produce("a", 1_000);
            Eventually.until(job, "all is read", () -> rig.source.furthestRead().equals(rig.source.ends()));

            stuck.heal();
        }
        rig.assertExactlyOnce();
    }

    @Test
    void aFullTaskStopsReadingWhileACommitIsStuck() {
        rig.produce("a", 5_000);
        Fault stuck = rig.faults.at(Step.BEFORE_COMMIT).hold();
        try (Job job = EmbeddedEngine.create()
                .start(rig.pipeline(rig.source, rig.sink.fullAt(200)).commitEvery(Rig.NEVER))) {
            Eventually.until(job, "a commit is stuck", stuck::hasStruck);
            // The one commit under way, and one writer's worth behind it.
            Eventually.until(
                    job,
                    "the task has filled up again and waits",
                    () -> rig.source.furthestRead().get("a") >= 400
                            && rig.threads("task").get(0).getState() == Thread.State.TIMED_WAITING);
            long read = rig.source.furthestRead().get("a");

            stuck.heal();

            assertThat(read).isEqualTo(400);
            rig.awaitAllCommitted(job);
        }
        rig.assertExactlyOnce();
    }

    @Test
    void aSourceThatDoesNotAnswerHoldsUpNeitherCommitsNorClose() {
        rig.produce("a", 10);
        try (Job job = EmbeddedEngine.create().start(rig.pipeline())) {
            Fault silent = rig.faults.at(Step.DISCOVER).hold();
            Eventually.until(job, "discovery hangs", silent::hasStruck);

            rig.produce("a", 10);
            rig.awaitAllCommitted(job);
        }
        rig.assertExactlyOnce();
    }

    @Test
    void aStreamThatStartsWithNoSplitsTakesMoreOfThemThanItHasTasks() {
        try (Job job = EmbeddedEngine.create().parallelism(2).start(rig.pipeline())) {
            IntStream.range(0, 5).forEach(split -> rig.produce("split-" + split, 10));
            rig.awaitAllCommitted(job);
        }
        assertThat(rig.faults.calls(Step.OPEN_READER)).isEqualTo(2);
        rig.assertExactlyOnce();
    }

    private boolean coordinatorIsFlushing() {
        return Stream.of(rig.threads("coordinator").get(0).getStackTrace())
                .map(StackTraceElement::getMethodName)
                .toList()
                .containsAll(List.of("flushAndCommit", "await"));
    }

    private void assertTasksAtOnce(Engine engine, Source source, int tasks) {
        Fault held = rig.faults.at(Step.READ).hold();
        try (Job job = engine.start(rig.pipeline(source, rig.sink))) {
            try {
                Eventually.until(job, tasks + " tasks are in a poll", () -> held.strikes() >= tasks);
            } finally {
                held.heal();
            }
            rig.awaitAllCommitted(job);
        }
        assertThat(rig.faults.calls(Step.OPEN_READER)).isEqualTo(tasks);
        rig.assertExactlyOnce();
    }
}
