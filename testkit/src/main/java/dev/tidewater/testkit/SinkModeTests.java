package dev.tidewater.testkit;

import static dev.tidewater.testkit.Scenario.NAME;
import static dev.tidewater.testkit.Scenario.OFTEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.Sink;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The part of {@link EngineSuite} about overwrites, and sinks whose tasks commit for themselves. */
abstract class SinkModeTests extends FaultTests {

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
    protected final void anOverwriteGivesUpOnALastingFaultAlthoughEachTryReadsUpToIt() {
        scenario.produce("a", 450);
        Pipeline pipeline = scenario.flow()
                .transform(new Scenario.FailsFrom(300))
                .write(sink.fullAt(100).overwrite())
                .commitEvery(Duration.ofMillis(10))
                .retryFor(Duration.ofMillis(300));

        assertThatThrownBy(() -> engine().run(pipeline)).hasMessageContainingAll("it is down", "gave up after");

        assertThat(sink.rows()).isEmpty();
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
}
