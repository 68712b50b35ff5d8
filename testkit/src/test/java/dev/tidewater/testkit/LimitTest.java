package dev.tidewater.testkit;

import static dev.tidewater.testkit.ColumnStepsTest.ENGINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.Task;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LimitTest {
    private final Scenario scenario = new Scenario();
    private final MemorySink sink = scenario.sink;
    private final Flow flow = Pipeline.named("p").read(scenario.source);

    @Test
    void aRunThatStopsAfterEveryPollWritesTheSameRowsAlthoughTheSourceGrows() {
        scenario.produce("b", 250);
        scenario.produce("c", 1_000);
        Pipeline pipeline = flow.filter("n % 2 = 0").limit(333).write(sink);

        int runs = 0;
        while (commitOnePoll(pipeline)) {
            scenario.produce("a", 1);
            scenario.produce("b", 1);
            runs++;
        }

        assertThat(runs).isGreaterThan(3);
        assertThat(values())
                .isEqualTo(LongStream.range(0, 333).map(n -> 2 * n).boxed().toList());
        assertThat(scenario.source.furthestRead().get("c")).isLessThan(1_000);
        scenario.awaitAllClosed();
    }

    @Test
    void aShortSourceEndsTheFlowAndARaisedLimitGoesOn() {
        scenario.produce("a", 5);

        ENGINE.run(flow.limit(0).write(sink));
        assertThat(values()).isEmpty();
        ENGINE.run(flow.limit(3).write(sink));
        ENGINE.run(flow.limit(2).write(sink));
        assertThat(values()).containsExactly(0L, 1L, 2L);
        ENGINE.run(flow.limit(100).write(sink));
        assertThat(values()).containsExactly(0L, 1L, 2L, 3L, 4L);
    }

    @Test
    void aLimitCannotBeAddedOrRemovedUnderTheSameName() {
        scenario.produce("a", 5);
        MemorySink unlimited = MemorySink.create();
        ENGINE.run(flow.limit(2).write(sink));
        ENGINE.run(flow.write(unlimited));

        assertThatThrownBy(() -> ENGINE.run(flow.write(sink))).hasMessageContaining("has run with a limit");
        assertThatThrownBy(() -> ENGINE.run(flow.limit(9).write(unlimited)))
                .hasMessageContaining("has run without a limit");
    }

    @Test
    void aBadRecordFailsTheRunOnEitherSideOfTheLimit() {
        scenario.produce("a", 5);

        assertThatThrownBy(
                        () -> ENGINE.run(flow.filter("1 / (n - 1) > 0").limit(3).write(sink)))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("a, offset 1");
        assertThatThrownBy(
                        () -> ENGINE.run(flow.limit(3).filter("1 / (n - 2) > 0").write(sink)))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("limit, offset 2");
    }

    @Test
    void limitsNestAndShowInThePlanAndInTheDriver() {
        Flow nested = flow.limit(3).filter("n > 1").limit(1);

        assertThat(nested.toString()).endsWith("\n  limit 3\n  filter n > 1\n  limit 1");
        assertThat(TransformDriver.of(nested).rows(List.of(1L), List.of(2L), List.of(3L)))
                .hasToString("[{n=2}]");
    }

    /** Runs until the position first moves, and returns whether there was anything to do. */
    private static boolean commitOnePoll(Pipeline pipeline) {
        try (Coordinator coordinator = Coordinator.submit(pipeline, true)) {
            Claim claim = coordinator.claim();
            if (claim.work().isEmpty()) {
                return false;
            }
            try (Task task = new Task(claim.tasks())) {
                task.assign(claim.work());
                while (!task.hasMoved()) {
                    task.poll(Duration.ZERO);
                }
                coordinator.commit(List.of(task.flush()));
            }
            return true;
        }
    }

    private List<Object> values() {
        return sink.rows().stream().map(row -> row.values().get(0)).toList();
    }
}
