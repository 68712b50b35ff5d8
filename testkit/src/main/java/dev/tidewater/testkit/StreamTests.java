package dev.tidewater.testkit;

import static dev.tidewater.testkit.Scenario.NAME;
import static dev.tidewater.testkit.Scenario.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The part of {@link EngineSuite} about when a stream commits and ends. */
abstract class StreamTests extends RunTests {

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
}
