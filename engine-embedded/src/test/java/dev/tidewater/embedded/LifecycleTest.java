package dev.tidewater.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Transform;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.Stage;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Fault;
import dev.tidewater.testkit.Step;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LifecycleTest {
    private final Rig rig = new Rig();
    private final Engine engine = EmbeddedEngine.create();

    @BeforeEach
    void produce() {
        rig.produce("a", 10);
    }

    @AfterEach
    void nothingIsLeftBehind() {
        rig.faults.healAll();
        rig.assertNothingLeftBehind();
    }

    @Test
    void closeCommitsLongBeforeTheIntervalIsOver() {
        Job job = engine.start(rig.pipeline().commitEvery(Rig.NEVER));
        rig.awaitAllCommitted(job);
        rig.produce("a", 10);
        Eventually.until(job, "all is read", () -> rig.source.furthestRead().equals(rig.source.ends()));
        assertThat(job.await(Duration.ZERO)).isEmpty();
        assertThat(rig.sink.rows()).hasSize(10);

        job.close();

        assertThat(rig.threads("")).isEmpty();
        rig.assertExactlyOnce();
    }

    @Test
    void closeWaitsForASinkThatComesBack() {
        Fault outage = rig.faults.at(Step.BEFORE_COMMIT).failTransiently();
        Job job = engine.start(rig.pipeline());
        Eventually.until(job, "the commit fails", outage::hasStruck);

        CompletableFuture<Void> closed = Rig.untilItWaits(job::close);
        outage.heal();
        closed.join();

        rig.assertExactlyOnce();
    }

    @ParameterizedTest
    @EnumSource(names = {"READ_POSITION", "BEFORE_CLAIM"})
    void closeEndsARecoveryThatWaitsForAnOutage(Step step) {
        Job job = engine.start(rig.pipeline());
        rig.awaitAllCommitted(job);
        Fault outage = rig.faults.at(step).failTransiently();
        rig.faults.at(Step.READ).once().failTransiently();
        Eventually.until(job, "the recovery fails", outage::hasStruck);

        job.close();

        assertThat(job.await().rowsWritten()).isEqualTo(10);
    }

    @Test
    void closeThrowsOnceIfTheLastFlushFails() {
        Job job = engine.start(rig.pipeline().commitEvery(Rig.NEVER));
        rig.awaitAllCommitted(job);
        Fault fault = rig.faults.at(Step.FLUSH).failTransiently();

        assertThatThrownBy(job::close).hasMessageEndingWith("stopped: " + fault);

        job.close();
        assertThatThrownBy(job::await).hasMessageEndingWith("stopped: " + fault);
    }

    @Test
    void faultsThatAnIdleStreamHasRecoveredFromAreNotOneOutage() {
        Duration limit = Duration.ofMillis(200);
        try (Job job = engine.start(rig.pipeline().retryFor(limit))) {
            rig.awaitAllCommitted(job);
            for (int generation = 2; generation <= 3; generation++) {
                long claimed = generation;
                rig.faults.at(Step.READ).once().failTransiently();
                Eventually.until(job, "it has recovered", () -> generation() == claimed);
                // Each round takes a commit interval or more, so these outlast the limit.
                long flushes = rig.faults.calls(Step.FLUSH) + limit.dividedBy(Rig.OFTEN) + 2;
                Eventually.until(job, "it has idled", () -> rig.faults.calls(Step.FLUSH) > flushes);
            }
            assertThat(job.await(Duration.ZERO)).isEmpty();
        }
    }

    @Test
    void anInterruptedRunCommitsWhatItReadAndKeepsTheFlag() {
        rig.produce("a", 1_000);
        Fault held = rig.faults.at(Step.READ).hold();
        Thread caller = Thread.currentThread();
        CompletableFuture<Void> interrupter = CompletableFuture.runAsync(() -> {
            Eventually.until("the run reads", held::hasStruck);
            caller.interrupt();
            Eventually.until(
                    "the run is closing",
                    () -> Stream.of(caller.getStackTrace())
                            .anyMatch(frame -> frame.getMethodName().equals("join")));
            held.heal();
        });

        Throwable thrown = catchThrowable(() -> engine.run(rig.pipeline()));

        assertThat(Thread.interrupted()).isTrue();
        interrupter.join();
        assertThat(thrown).isInstanceOf(PipelineException.class).hasMessageStartingWith("Interrupted while waiting");
        assertThat(rig.threads("")).isEmpty();
        assertThat(rig.sink.offsets(rig.name)).isEqualTo(rig.source.furthestRead());
        engine.run(rig.pipeline());
        rig.assertExactlyOnce();
    }

    // Output that was passed to a commit is never discarded, so a fault just before one leaves some behind.
    @ParameterizedTest
    @EnumSource(
            names = {"BEFORE_COMMIT"},
            mode = EnumSource.Mode.EXCLUDE)
    void aPermanentFaultIsReportedAndReleasesEverything(Step step) {
        Fault fault = rig.faults.at(step).failPermanently();

        assertThatThrownBy(() -> engine.run(rig.pipeline()))
                .isInstanceOf(PipelineException.class)
                .hasMessageEndingWith(": " + fault);
    }

    @Test
    void anErrorInATaskEndsTheRun() {
        Pipeline pipeline = rig.pipeline().flow().transform(new Overflows()).write(rig.sink);

        assertThatThrownBy(() -> engine.run(pipeline))
                .isInstanceOf(PipelineException.class)
                .hasCauseInstanceOf(StackOverflowError.class);
    }

    private long generation() {
        return rig.sink.position(rig.name).orElseThrow().generation();
    }

    private record Overflows() implements Transform {
        @Override
        public Stage bind(Schema input) {
            return new Stage() {
                @Override
                public Schema schema() {
                    return input;
                }

                @Override
                public Batch apply(Batch batch) {
                    throw new StackOverflowError();
                }
            };
        }
    }
}
