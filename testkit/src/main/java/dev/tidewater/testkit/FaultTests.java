package dev.tidewater.testkit;

import static dev.tidewater.testkit.Scenario.OFTEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import dev.tidewater.TakenOverException;
import dev.tidewater.spi.Position;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The part of {@link EngineSuite} about faults, late commits and rival runs. */
abstract class FaultTests extends StreamTests {

    @Test
    protected final void aRunRidesOutAFaultAtEveryStep() {
        scenario.produce("a", 250);
        scenario.produce("b", 250);
        List<Fault> injected = Stream.of(Step.values())
                .map(step -> faults.at(step).once().failTransiently())
                .toList();

        RunResult result = engine().run(scenario.pipeline());

        assertThat(injected).allMatch(Fault::hasStruck, "has struck");
        scenario.assertExactlyOnce();
        assertThat(result.rowsWritten()).isEqualTo(500);
        scenario.awaitAllClosed();
    }

    @Test
    protected final void aStreamRidesOutFaultsBetweenItsCommits() {
        scenario.produce("a", 10);
        stream(scenario.pipeline(), job -> {
            scenario.awaitAllCommitted(job);
            for (Step step :
                    List.of(Step.READ, Step.WRITE, Step.FLUSH, Step.BEFORE_COMMIT, Step.AFTER_COMMIT, Step.DISCOVER)) {
                Fault fault = faults.at(step).once().failTransiently();
                scenario.produce("a", 150);
                Eventually.until(job, "the " + fault + " strikes", fault::hasStruck);
                scenario.awaitAllCommitted(job);
                scenario.assertExactlyOnce();
            }

            LateCommit late = faults.delayNextCommit();
            for (int round = 0; round < 2; round++) {
                scenario.produce("a", 10);
                scenario.awaitAllCommitted(job);
            }
            assertThat(late.arrive())
                    .as("a commit overtaken by later ones is taken")
                    .isFalse();
            job.close();
            scenario.assertExactlyOnce();
            assertThat(job.progress().rowsWritten()).isEqualTo(source.rows().size());
        });
    }

    @Test
    protected final void aPermanentFaultEndsTheRunAndTheNextRunResumes() {
        scenario.produce("a", 450);
        Fault fault = faults.at(Step.AFTER_COMMIT).once().failPermanently();

        assertThatThrownBy(() -> engine().run(scenario.flow().write(faults.around(sink.fullAt(200)))))
                .isInstanceOf(PipelineException.class)
                .hasMessage("Pipeline 'suite' stopped: " + fault);
        assertThat(sink.rows()).isNotEmpty();
        scenario.awaitAllClosed();

        engine().run(scenario.pipeline());
        scenario.assertExactlyOnce();
    }

    @ParameterizedTest
    @EnumSource(names = {"FLUSH", "BEFORE_COMMIT"})
    protected final void anOutageThatOutlastsRetryForEndsTheRun(Step step) {
        scenario.produce("a", 10);
        Fault outage = faults.at(step).failTransiently();

        assertThatThrownBy(() -> engine().run(scenario.pipeline().retryFor(OFTEN)))
                .isInstanceOf(PipelineException.class)
                .hasMessageStartingWith("Pipeline 'suite' stopped: " + outage + " (gave up after ");
        assertThat(sink.rows()).isEmpty();
    }

    @Test
    protected final void aLateCommitFromAFencedRunAddsNothing() {
        scenario.produce("a", 10);
        Fault held = faults.at(Step.BEFORE_COMMIT).hold();
        stream(scenario.pipeline(), fenced -> {
            Eventually.until(fenced, "its commit is on the way", held::hasStruck);
            engine().run(scenario.rival());

            held.heal();

            assertThatThrownBy(() -> {
                        Eventually.until(fenced, "its commit is in", () -> faults.calls(Step.AFTER_COMMIT) > 0);
                    })
                    .as("the end of the fenced run")
                    .isInstanceOf(TakenOverException.class);
            scenario.assertExactlyOnce();
        });
    }

    @Test
    protected final void aFencedRunsLateDeadLettersMakeTheRunClaimAgain() {
        scenario.produce("a", 10);
        source.appendBadRecord("a", "it is torn");
        MemorySink letters = MemorySink.create();
        // To the faults, the first commit of a generation to a table is a claim.
        Fault late = faults.at(Step.BEFORE_CLAIM).hold();
        Faults ofWinner = Faults.create();
        Fault early = ofWinner.at(Step.BEFORE_CLAIM).hold();
        Pipeline winner = scenario.rival().deadLetters(ofWinner.around(letters));
        stream(scenario.rival().deadLetters(faults.around(letters)), fenced -> {
            Eventually.until(fenced, "its dead letter is on the way", late::hasStruck);
            CompletableFuture<RunResult> run = CompletableFuture.supplyAsync(
                    () -> engine().run(winner), job -> new Thread(job, "suite-run").start());
            try {
                Eventually.until("the same one is on its way again", () -> early.hasStruck() || run.isDone());
                late.heal();
                Eventually.until("the fenced run's is in", () -> !letters.rows().isEmpty());
            } finally {
                early.heal();
            }

            assertThat(run.join().deadLetters()).isEqualTo(1);

            assertThatThrownBy(() -> end(fenced)).isInstanceOf(TakenOverException.class);
            assertThat(letters.rows()).hasSize(1);
            scenario.assertExactlyOnce();
        });
    }

    @Test
    protected final void ofTwoLiveRunsTheEarlierEndsAndDoesNotComeBack() {
        scenario.produce("a", 10);
        stream(scenario.pipeline(), loser -> {
            scenario.awaitAllCommitted(loser);
            String firstOwner = scenario.position().owner();
            stream(scenario.rival(), winner -> {
                Eventually.until(
                        winner,
                        "it has claimed",
                        () -> !scenario.position().owner().equals(firstOwner));
                Position claimed = scenario.position();

                // A recovery is the loser's chance to claim the pipeline back.
                faults.at(Step.READ).once().failTransiently();
                scenario.produce("a", 250);

                assertThatThrownBy(() -> end(loser))
                        .isInstanceOf(TakenOverException.class)
                        .hasMessageContaining("taken over by run " + claimed.owner());
                scenario.produce("a", 10);
                scenario.awaitAllCommitted(winner);
                assertThat(scenario.position().generation()).isEqualTo(claimed.generation());
                scenario.assertExactlyOnce();
            });
        });
    }

    @Test
    protected final void aRollbackUnderALiveRunNamesTheSplitAndBothOffsets() {
        scenario.produce("a", 10);
        stream(scenario.pipeline(), job -> {
            scenario.awaitAllCommitted(job);
            MemorySink.Commit atTen = lastCommit();
            scenario.produce("a", 10);
            scenario.awaitAllCommitted(job);

            sink.rollBackTo(atTen);
            scenario.produce("a", 10);

            assertThatThrownBy(() -> end(job))
                    .isInstanceOf(PipelineException.class)
                    .hasMessageContaining("expected a at offset 20 and found it at 10");
            assertThat(lastCommit()).isEqualTo(atTen);
        });
    }
}
