package dev.tidewater.testkit;

import static dev.tidewater.testkit.Scenario.NAME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.Lookup;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.Transform;
import dev.tidewater.testkit.internal.AllTypes;
import dev.tidewater.value.Schemas;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The part of {@link EngineSuite} about bounded runs, and what is refused at their start. */
abstract class RunTests extends EngineFixture {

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
}
