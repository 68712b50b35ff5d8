package dev.tidewater.testkit;

import static dev.tidewater.testkit.Scenario.NAME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.JobStatus.Health;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.Source;
import dev.tidewater.spi.EvolvingSource;
import dev.tidewater.spi.Lanes;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.Test;

/** The part of {@link EngineSuite} that watches and closes a job. */
abstract class OperationsTests extends SinkModeTests {

    @Test
    protected final void statusShowsWhatWaitsAndAListenerHearsOfTheLastCommit() {
        scenario.produce("a", 10);
        Fault held = faults.at(Step.BEFORE_COMMIT).hold();
        stream(scenario.pipeline(), job -> {
            List<RunResult> heard = new CopyOnWriteArrayList<>();
            job.onCommit(heard::add);
            Eventually.until(job, "a commit is on its way", held::hasStruck);
            Eventually.until(job, "ten wait", () -> job.status().lag().equals(OptionalLong.of(10)));
            assertThat(job.status().health()).isEqualTo(Health.RUNNING);
            assertThat(heard).isEmpty();

            held.heal();
            Eventually.until(job, "none waits", () -> job.status().lag().equals(OptionalLong.of(0)));
            job.close();

            assertThat(job.status().health()).isEqualTo(Health.ENDED);
            assertThat(job.status().committed().rowsWritten()).isEqualTo(10);
            assertThat(heard).last().extracting(RunResult::positions).isEqualTo(source.ends());
            scenario.awaitAllClosed();
        });
    }

    @Test
    protected final void closeDoesNotWaitUntilABacklogHasBeenReadForItsColumns() {
        scenario.produce("a", 10);
        faults.at(Step.READ).once().failTransiently();
        Faults ofStudies = Faults.create();
        Fault study = ofStudies.at(Step.READ).hold();
        stream(
                Pipeline.named(NAME)
                        .read(new Studied(faults.around(source), ofStudies))
                        .write(sink),
                job -> {
                    try {
                        Eventually.until(job, "the recovery reads the backlog", study::hasStruck);
                        CompletableFuture<Void> closed = CompletableFuture.runAsync(
                                job::close, close -> new Thread(close, "suite-close").start());
                        Eventually.until("the job is closed", closed::isDone);
                        closed.join();
                    } finally {
                        study.heal();
                    }
                    assertThat(sink.rows()).isEmpty();
                });
    }

    /** A source that knows its columns, and reports each pass over a whole backlog as a read. */
    private record Studied(Source source, Faults studies) implements EvolvingSource {
        @Override
        public Map<String, String> learn(Map<String, String> identity, List<SplitRange> ranges, long mostPerRange) {
            if (mostPerRange == Long.MAX_VALUE) {
                studies.reach(Step.READ);
            }
            return Map.of();
        }

        @Override
        public boolean evolves() {
            return true;
        }

        @Override
        public EvolvingSource inLanes(Lanes lanes) {
            return this;
        }

        @Override
        public EvolvingSource knowing(Map<String, String> identity) {
            return this;
        }

        @Override
        public List<Schema> schemas() {
            return List.of(schema());
        }

        @Override
        public Schema schema() {
            return source.schema();
        }

        @Override
        public SplitEnumerator openEnumerator() {
            return source.openEnumerator();
        }

        @Override
        public SplitReader openReader() {
            return source.openReader();
        }
    }
}
