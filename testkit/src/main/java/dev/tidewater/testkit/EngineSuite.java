package dev.tidewater.testkit;

import static dev.tidewater.testkit.Scenario.NAME;
import static dev.tidewater.testkit.Scenario.NEVER;
import static dev.tidewater.testkit.Scenario.OFTEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.Engine;
import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.Lookup;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.TakenOverException;
import dev.tidewater.Transform;
import dev.tidewater.spi.Position;
import dev.tidewater.testkit.internal.AllTypes;
import dev.tidewater.value.Schemas;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What every {@link Engine} must do. Extend it in a JUnit test class and give the engine, whose tasks must run in this
 * JVM:
 *
 * <pre>{@code
 * class MyEngineTest extends EngineSuite {
 *     protected Engine engine() { return MyEngine.local(); }
 * }
 * }</pre>
 *
 * <p>The suite starts about 35 jobs, two at a time at most. It waits for conditions and asserts nothing about time, and
 * {@link Engine#start} may return before the run has claimed the pipeline.
 */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
public abstract class EngineSuite extends OperationsSuite {

    @Test
    protected final void runKeepsItsEndThroughARecoveryAndTheNextRunResumes() {
        scenario.produce("a", 250);
        Fault held = faults.at(Step.READ).hold();
        faults.at(Step.READ).once().failTransiently();
        CompletableFuture<RunResult> first = CompletableFuture.supplyAsync(
                () -> engine().run(scenario.pipeline()), job -> new Thread(job, "suite-run").start());
        try {
            Eventually.until("the run reads", () -> held.hasStruck() || first.isDone());
            scenario.produce("a", 30);
            scenario.produce("b", 20);
        } finally {
            held.heal();
        }
        assertThat(first.join().rowsWritten()).isEqualTo(250);
        assertThat(sink.offsets(NAME)).containsEntry("a", 250L);

        assertThat(engine().run(scenario.pipeline()).rowsWritten()).isEqualTo(50);
        scenario.assertExactlyOnce();
    }

    @Test
    protected final void tasksThatCommitForThemselvesKeepEachSplitsOrderThroughFaults() {
        scenario.produce("a", 450);
        scenario.produce("b", 250);
        Fault lostReply = faults.at(Step.AFTER_COMMIT).once().failTransiently();
        Fault lostRows = faults.at(Step.BEFORE_COMMIT).once().failTransiently();

        RunResult result = engine().run(Pipeline.named(NAME)
                .read(source.divisible())
                .write(faults.around(sink.fullAt(100).transactional())));

        assertThat(List.of(lostReply, lostRows)).allMatch(Fault::hasStruck);
        assertThat(result.positions()).isEqualTo(source.ends());
        assertThat(sink.rows().stream().sorted(Comparator.comparing(Row::split)))
                .as("the rows, in the order of their commits within each split")
                .isEqualTo(source.rows());
        scenario.awaitAllClosed();
    }

    @Test
    protected final void runReportsItsCountsAndPositionsAcrossGapsAndTombstones() {
        source.skip("a", 5);
        scenario.produce("a", 150);
        source.appendTombstone("a");
        source.skip("a", 1_000);
        scenario.produce("a", 150);
        source.skip("a", 1);
        scenario.produce("b", 30);
        source.skip("empty", 0);

        RunResult result = engine().run(scenario.flow()
                .transform(new Scenario.KeepMultiples("n", 3))
                .write(sink));

        assertThat(sink.rows())
                .containsExactlyInAnyOrderElementsOf(source.rows().stream()
                        .filter(row -> row.values().get(0) instanceof Long n && n % 3 == 0)
                        .toList());
        assertThat(result.positions())
                .isEqualTo(Map.of("a", 1_307L, "b", 30L, "empty", 0L))
                .isEqualTo(sink.offsets(NAME));
        assertThat(result.rowsRead()).isEqualTo(331);
        assertThat(result.rowsWritten()).isEqualTo(110);
        assertThat(result.rowsDropped()).isEqualTo(221);
        assertThat(result.count(Counter.TOMBSTONES)).isEqualTo(1);
        assertThat(result.count(Counter.BYTES_READ)).isEqualTo(330 * Long.BYTES);
        assertThat(result.count(Counter.BYTES_WRITTEN)).isEqualTo(110 * Long.BYTES);
        assertThat(result.commits()).isEqualTo(sink.commits().size() - 1);
        assertThat(result.snapshotId()).hasValue(lastCommit().snapshotId());
        assertThat(sink.unsettledRows()).isEmpty();
        scenario.awaitAllClosed();
    }

    @Test
    protected final void lambdasRecordsALookupAndALimitReachTheTasks() {
        scenario.produce("a", 200);
        scenario.produce("b", 400);
        MemorySource names = MemorySource.of(Schemas.parse("remainder int, name string"));
        names.append("names", 0, "zero");
        names.append("names", 1, "one");
        String suffix = String.valueOf('!');

        RunResult result = engine().run(scenario.flow()
                .filter(row -> row.asLong("n") % 2 == 0)
                .limit(150)
                .map(Scenario.Counted.class, Scenario.Divided.class, in -> new Scenario.Divided(in.n(), in.n() % 3))
                .lookup(Lookup.in(names.endingHere()).on("remainder"))
                .mapText(name -> name + suffix)
                .write(sink));

        List<@Nullable String> expected = Arrays.asList("zero!", "one!", null);
        assertThat(sink.rows())
                .containsExactlyElementsOf(LongStream.range(0, 150)
                        .mapToObj(i -> Row.of("limit", i, 2 * i, 2 * i % 3, expected.get((int) (2 * i % 3))))
                        .toList());
        assertThat(result.positions()).isEqualTo(Map.of("limit", 150L));
    }

    @Test
    protected final void thePositionMovesWhenNoRowSurvivesAndNotWhenNothingIsNew() {
        source.append("filtered", 1L);
        source.appendTombstone("tombstones");
        source.skip("gap", 3);
        Pipeline pipeline =
                scenario.flow().transform(new Scenario.KeepMultiples("n", 2)).write(sink);

        engine().run(pipeline);
        assertThat(sink.offsets(NAME)).isEqualTo(source.ends());
        assertThat(sink.rows()).isEmpty();

        RunResult again = engine().run(pipeline);
        assertThat(again.commits()).isZero();
        assertThat(again.rowsRead()).isZero();
        assertThat(again.positions()).isEqualTo(source.ends());
    }

    @Test
    protected final void everyColumnTypeSurvives() {
        MemorySource typed = MemorySource.of(AllTypes.SCHEMA);
        typed.append("a", AllTypes.values());
        typed.append("a", AllTypes.nulls());

        engine().run(Pipeline.named(NAME).read(typed).write(sink));

        assertThat(sink.rows()).isEqualTo(typed.rows());
    }

    @Test
    protected final void aStreamFollowsNewRecordsAndSplitsAndCommitsNothingWhileIdle() {
        scenario.produce("a", 10);
        stream(scenario.pipeline(), job -> {
            scenario.awaitAllCommitted(job);
            scenario.produce("a", 10);
            scenario.produce("added", 10);
            scenario.awaitAllCommitted(job);
            Eventually.until(
                    job, "progress shows every row", () -> job.progress().rowsWritten() == 30);

            MemorySink.Commit last = lastCommit();
            long discoveries = faults.calls(Step.DISCOVER);
            Eventually.until(job, "it has looked for splits again", () -> faults.calls(Step.DISCOVER) > discoveries);
            job.close();

            assertThat(lastCommit()).isEqualTo(last);
            assertThat(job.await().positions()).isEqualTo(source.ends());
            scenario.assertExactlyOnce();
            scenario.awaitAllClosed();
        });
    }

    @Test
    protected final void aStreamCommitsAsSoonAsItHasCaughtUp() {
        scenario.produce("a", 250);
        scenario.produce("b", 10);
        stream(scenario.pipeline().commitEvery(NEVER), job -> {
            scenario.awaitAllCommitted(job);
            scenario.assertExactlyOnce();
        });
    }

    @Test
    protected final void aStreamCommitsWhenTheSinkIsFull() {
        scenario.produce("a", 600);
        stream(scenario.flow().write(sink.fullAt(200)).commitEvery(NEVER), job -> {
            scenario.awaitAllCommitted(job);
            assertThat(sink.commits()).allMatch(commit -> commit.rows().size() < 600, "holds a part of the backlog");
            scenario.assertExactlyOnce();
        });
    }

    @Test
    protected final void closeCommitsWhatWasRead() {
        scenario.produce("a", 10);
        // Long enough that close() usually comes first, and short enough for an engine that reads only at intervals.
        stream(scenario.pipeline().commitEvery(Duration.ofSeconds(3)), job -> {
            scenario.awaitAllCommitted(job);
            scenario.produce("a", 10);
            Eventually.until(job, "all is read", () -> source.furthestRead().equals(source.ends()));

            job.close();

            scenario.assertExactlyOnce();
            assertThat(job.progress().rowsWritten()).isEqualTo(20);
        });
    }

    @Test
    protected final void aStreamOfABoundedSourceEnds() {
        scenario.produce("a", 250);
        source.skip("a", 2);
        Source bounded = source.endingHere();
        scenario.produce("a", 5);
        stream(Pipeline.named(NAME).read(bounded).write(sink).commitEvery(NEVER), job -> {
            assertThat(end(job).positions()).isEqualTo(Map.of("a", 252L));
            assertThat(sink.rows()).isEqualTo(source.rows().subList(0, 250));
        });
    }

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

    @Test
    protected final void aBadRecordEndsTheRunAndIsNamed() {
        scenario.produce("a", 120);
        source.appendBadRecord("a", "field 'n' is \"x\", which is not a long");
        scenario.produce("a", 10);

        assertThatExceptionOfType(BadRecordException.class)
                .isThrownBy(() -> engine().run(scenario.pipeline()))
                .withMessageStartingWith("Pipeline 'suite' stopped at a, offset 120: field 'n' is \"x\", which is not"
                        + " a long.\nNothing from that offset on was committed. To set such records aside, add"
                        + " .deadLetters(table) to the pipeline; to pass over this one, .skip(\"a\", 120L).")
                .satisfies(error -> assertThat(error.split()).contains("a"))
                .satisfies(error -> assertThat(error.offset()).hasValue(120));
        assertThat(sink.offsets(NAME).get("a")).isLessThanOrEqualTo(120).isEqualTo((long)
                sink.rows().size());
    }

    @Test
    protected final void anOverwriteCommitsOnceUnderFaultsAndTheNextRunRereadsAll() {
        scenario.produce("a", 450);
        scenario.produce("b", 250);
        // Output that has been handed over by then must not enter the commit.
        Fault late = faults.at(Step.WRITE).after(5).once().failTransiently();
        List<Fault> injected = Stream.of(Step.AFTER_CLAIM, Step.READ, Step.BEFORE_COMMIT, Step.AFTER_COMMIT)
                .map(step -> faults.at(step).once().failTransiently())
                .toList();
        Pipeline pipeline = scenario.flow()
                .write(faults.around(sink.fullAt(100).overwrite()))
                .commitEvery(OFTEN);

        RunResult first = engine().run(pipeline);

        assertThat(injected).allMatch(Fault::hasStruck, "has struck");
        assertThat(late.hasStruck()).isTrue();
        assertThat(sink.commits()).filteredOn(MemorySink.Commit::replaces).hasSize(1);
        assertThat(first.rowsWritten()).isEqualTo(700);
        scenario.assertExactlyOnce();

        scenario.produce("b", 10);
        RunResult second = engine().run(pipeline);

        assertThat(second.rowsWritten()).isEqualTo(710);
        assertThat(second.commits()).isEqualTo(1);
        scenario.assertExactlyOnce();
        scenario.awaitAllClosed();
    }

    @Test
    protected final void anOverwriteWithNoRowsIsRefusedUnlessAllowed() {
        source.append("a", 1L);
        engine().run(scenario.flow().write(sink.overwrite()));
        Flow empty = Pipeline.named(NAME).read(MemorySource.of(Scenario.SCHEMA));
        Flow filteredOut = scenario.flow().transform(new Scenario.KeepMultiples("n", 2));
        MemorySink.Commit filled = lastCommit();

        assertThatThrownBy(() -> engine().run(empty.write(sink.overwrite())))
                .hasMessageStartingWith("Pipeline 'suite' cannot start: there are no rows to write");
        assertThat(lastCommit()).isEqualTo(filled);
        assertThatThrownBy(() -> engine().run(filteredOut.write(sink.overwrite())))
                .hasMessageStartingWith("Pipeline 'suite' stopped: there are no rows to write");
        assertThat(sink.rows()).hasSize(1);

        RunResult emptied = engine().run(empty.write(sink.overwrite().allowEmpty()));
        assertThat(sink.rows()).isEmpty();
        assertThat(emptied.commits()).isEqualTo(1);
    }

    @Test
    protected final void anOverwriteIsStartedOnlyOnASourceThatEnds() {
        scenario.produce("a", 250);
        assertRefused(
                () -> engine().start(scenario.flow().write(sink.overwrite())).close(),
                lacks().contains(Capability.STREAMS) ? "" : "an overwrite commits once, at the end");

        Sink overwrite = sink.fullAt(100).overwrite();
        stream(Pipeline.named(NAME).read(source.endingHere()).write(overwrite).commitEvery(OFTEN), job -> {
            assertThat(end(job).commits()).isEqualTo(1);
            scenario.assertExactlyOnce();
        });
    }

    @Test
    protected final void anUnknownColumnIsRefusedAtStart() {
        assertCannotStart(new Scenario.KeepMultiples("missing", 2), "there is no column 'missing'");
    }

    @Test
    protected final void aTransformThatCannotBeSerializedIsRefusedAtStart() {
        assertCannotStart(
                new Scenario.Unserializable(new Thread("captured")),
                "it holds a java.lang.Thread, which is not serializable.");
    }

    private void assertCannotStart(Transform transform, String reason) {
        scenario.produce("a", 1);
        Pipeline pipeline = scenario.flow().transform(transform).write(sink);
        assertRefused(() -> engine().run(pipeline), reason);
        assertRefused(() -> engine().start(pipeline).close(), lacks().contains(Capability.STREAMS) ? "" : reason);
    }

    private MemorySink.Commit lastCommit() {
        List<MemorySink.Commit> commits = sink.commits();
        return commits.get(commits.size() - 1);
    }

    private static RunResult end(Job job) {
        return job.await(Eventually.DEADLINE).orElseThrow(() -> new AssertionError("The job did not end"));
    }
}
