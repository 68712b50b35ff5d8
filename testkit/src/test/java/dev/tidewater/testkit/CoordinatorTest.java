package dev.tidewater.testkit;

import static dev.tidewater.testkit.BatchEngine.readAll;
import static dev.tidewater.testkit.Scenario.NAME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.TakenOverException;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.Submission;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.spi.engine.TaskResult;
import dev.tidewater.spi.engine.TaskSpec;
import dev.tidewater.testkit.BrokenSink.Flaw;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The protocol, step by step on one thread. It is tested here because it needs the in-memory connectors. */
@Timeout(120)
class CoordinatorTest {
    private final Scenario scenario = new Scenario();
    private final MemorySink sink = scenario.sink;
    private final List<Coordinator> opened = new ArrayList<>();

    @BeforeEach
    void produce() {
        scenario.produce("a", 10);
    }

    @AfterEach
    void close() {
        opened.forEach(Coordinator::close);
        scenario.awaitAllClosed();
    }

    @Test
    void submittingChangesNothingAndEachClaimTakesTheNextGeneration() {
        Coordinator coordinator = submit(true);
        assertThat(sink.exists()).isFalse();

        assertThat(coordinator.claim().tasks().generation()).isEqualTo(1);
        assertThat(coordinator.claim().tasks().generation()).isEqualTo(2);
        assertThat(scenario.position().owner())
                .isEqualTo(coordinator.submission().runId());
        assertThat(sink.offsets(NAME)).isEqualTo(Map.of("a", 0L));
    }

    @Test
    void aClaimReadsOnFromACommitThatLandedAfterSubmission() {
        Coordinator old = submit(true);
        TaskResult result = read(old.claim());
        scenario.produce("a", 5);
        Coordinator next = submit(true);
        old.commit(List.of(result));

        next.commit(List.of(read(next.claim())));

        assertThat(next.progress().rowsWritten()).isEqualTo(5);
        scenario.assertExactlyOnce();
    }

    @Test
    void ofTwoRunsSubmittedTogetherTheFirstToClaimWins() {
        Coordinator slow = submit(true);
        Coordinator quick = submit(true);
        quick.claim();

        assertThatThrownBy(slow::claim).isInstanceOf(TakenOverException.class);
        assertThat(sink.commits()).hasSize(1);
    }

    @Test
    void resultsOfAnEarlierGenerationAreRefused() {
        Coordinator coordinator = submit(true);
        TaskResult stale = read(coordinator.claim());
        coordinator.claim();

        assertThatThrownBy(() -> coordinator.commit(List.of(stale)))
                .hasMessageStartingWith("a commit of generation 1 was refused");
        assertThat(sink.rows()).isEmpty();

        coordinator.discard(List.of(stale));
        assertThat(sink.unsettledRows()).isEmpty();
    }

    @Test
    void resultsMustContinueThePositionWithoutGapOrOverlapInAnyOrder() {
        Coordinator coordinator = submit(true);
        Claim claim = coordinator.claim();
        TaskResult head = readAll(claim.tasks(), List.of(claim.work().get(0).piece(0, 4)));
        TaskResult tail = readAll(claim.tasks(), List.of(claim.work().get(0).piece(4, 10)));

        assertThatThrownBy(() -> coordinator.commit(List.of(tail)))
                .hasMessageContaining("expected a at offset 4 and found it at 0");
        assertThatThrownBy(() -> coordinator.commit(List.of(head, head)))
                .hasMessageContaining("expected a at offset 0 and found it at 4");
        assertThatThrownBy(() -> coordinator.verifyFinished())
                .hasMessageContaining("with a at offset 10, but the stored position is 0");

        coordinator.commit(List.of(tail, head));
        coordinator.verifyFinished();
        scenario.assertExactlyOnce();
    }

    @Test
    void aReopenedCoordinatorGoesOnWithTheRun() {
        Coordinator reopened = Coordinator.reopen(Descriptions.copy(submit(true).submission()));
        opened.add(reopened);

        reopened.commit(List.of(Descriptions.copy(read(reopened.claim()))));

        assertThat(reopened.isFinished()).isTrue();
        scenario.assertExactlyOnce();
    }

    @Test
    void aNewSplitIsHandedOutOnce() {
        Coordinator coordinator = submit(false);
        assertThat(coordinator.claim().bounded()).isFalse();
        scenario.produce("b", 3);

        assertThat(coordinator.findNewSplits())
                .extracting(
                        Assignment::split,
                        Assignment::backlog,
                        work -> work.range().to())
                .containsExactly(tuple("b", 3L, SplitRange.ENDLESS));
        assertThat(coordinator.findNewSplits()).isEmpty();
    }

    @Test
    void aRollbackOfASplitThatTheCommitDoesNotTouchIsNamed() {
        Coordinator coordinator = submit(false);
        TaskSpec tasks = coordinator.claim().tasks();
        coordinator.commit(List.of(readAll(tasks, coordinator.backlog())));
        sink.rollBackTo(sink.commits().get(0));
        scenario.produce("b", 3);

        assertThatThrownBy(() -> coordinator.commit(List.of(readAll(tasks, coordinator.backlog()))))
                .hasMessageContaining("expected a at offset 10 and found it at 0");
    }

    @Test
    void aDroppedDestinationIsNotCreatedAgainByTheSameRun() {
        Coordinator coordinator = submit(true);
        TaskResult result = read(coordinator.claim());
        sink.drop();

        assertThatThrownBy(() -> coordinator.commit(List.of(result))).hasMessageContaining("position is gone");
        assertThatThrownBy(coordinator::claim).hasMessageContaining("position is gone");
        assertThat(sink.exists()).isFalse();
    }

    @Test
    void aRunFailsWhenASplitThatItHasNotFinishedVanishes() {
        Source withoutB = scenario.source.endingHere();
        scenario.produce("b", 3);
        Coordinator first = submit(true);
        first.claim();
        Submission run = first.submission();
        Pipeline shrunk = Pipeline.named(NAME).read(withoutB).write(sink);

        try (Coordinator recovered = Coordinator.reopen(new Submission(shrunk, run.runId(), null, run.frozen()))) {
            assertThatThrownBy(recovered::claim)
                    .hasMessage("the run should end with b at offset 3, but the source no longer has it.");
        }
    }

    @Test
    void aPositionOfAnotherSourceIsRefusedAtSubmission() {
        submit(true).claim();
        Pipeline other =
                Pipeline.named(NAME).read(MemorySource.of(Scenario.SCHEMA)).write(sink);

        assertThatThrownBy(() -> Coordinator.submit(other, true)).hasMessageContaining("under a new name");
    }

    @Test
    void aSinkThatRefusesEveryClaimIsNotAskedForEver() {
        try (Coordinator coordinator = Coordinator.submit(broken(Flaw.REFUSES_EVERYTHING), true)) {
            assertThatThrownBy(coordinator::claim).hasMessageContaining("although its position has not changed");
        }
    }

    @Test
    void aFailureToDisconnectFailsNoRun() {
        assertThat(new BatchEngine(same -> same)
                        .run(broken(Flaw.FAILS_TO_CLOSE))
                        .rowsWritten())
                .isEqualTo(10);
    }

    @Test
    void givingUpEndsTheWaitForAnOutageAndDeletesNothing() {
        Coordinator coordinator = submit(true);
        TaskResult result = read(coordinator.claim());
        Fault outage = scenario.faults.at(Step.AFTER_COMMIT).failTransiently();
        CompletableFuture<Void> commit = CompletableFuture.runAsync(() -> coordinator.commit(List.of(result)));
        Eventually.until("the commit has been tried again", () -> outage.strikes() > 1);

        coordinator.giveUpAfter(Duration.ZERO);

        assertThatThrownBy(commit::join).hasMessageContaining("gave up after");
        scenario.assertExactlyOnce();
    }

    @Test
    void aTaskThatHasThrownNeverHandsOverItsRows() {
        Claim claim = submit(true).claim();
        scenario.faults.at(Step.READ).once().failTransiently();
        try (Task task = new Task(claim.tasks())) {
            task.assign(claim.work());
            assertThatThrownBy(() -> task.poll(Duration.ZERO)).isInstanceOf(TransientException.class);

            assertThatIllegalStateException().isThrownBy(task::flush);
        }
        assertThat(sink.unsettledRows()).isEmpty();
    }

    @Test
    void aTaskThatCouldNotConnectToTheSourceStaysFailed() {
        Claim claim = submit(true).claim();
        scenario.faults.at(Step.OPEN_READER).once().failTransiently();
        try (Task task = new Task(claim.tasks())) {
            assertThatThrownBy(() -> task.assign(claim.work())).isInstanceOf(TransientException.class);

            assertThatIllegalStateException().isThrownBy(() -> task.assign(List.of()));
        }
    }

    private Coordinator submit(boolean whatIsThereNow) {
        Coordinator coordinator = Coordinator.submit(scenario.pipeline(), whatIsThereNow);
        opened.add(coordinator);
        return coordinator;
    }

    private Pipeline broken(Flaw flaw) {
        return scenario.flow().write(new BrokenSink(sink, flaw));
    }

    private static TaskResult read(Claim claim) {
        return readAll(claim.tasks(), claim.work());
    }
}
