package dev.tidewater.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Job;
import dev.tidewater.JobStatus.Health;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class WatchingTest {
    private final MemorySource source = MemorySource.of(Schemas.parse("n long"));
    private final Pipeline pipeline =
            Pipeline.named("watched").read(source).write(MemorySink.create()).commitEvery(Duration.ofDays(1));

    @Test
    void lagCountsWhatIsNotCommittedAndSaysHowMuchOfItWasRead() {
        source.append("a", 1L);
        try (Job job = EmbeddedEngine.create().start(pipeline)) {
            Eventually.until(job, "nothing waits", () -> job.status().lag().equals(OptionalLong.of(0)));

            source.append("a", 2L);
            source.append("a", 3L);

            Eventually.until(job, "two wait", () -> job.status().lag().equals(OptionalLong.of(2)));
            Eventually.until(job, "both were read", () -> job.status().uncommittedOffsets() == 2);
            assertThat(job.status().health()).isEqualTo(Health.RUNNING);
            assertThat(job.status().rowsPerSecond()).isPositive();
            assertThat(job.status().committed().rowsWritten()).isEqualTo(1);
            job.close();
            assertThat(job.status().health()).isEqualTo(Health.ENDED);
        }
        Eventually.until("the source is let go", () -> source.openConnections() == 0);
    }

    @Test
    void aListenerHasHeardOfTheLastCommitOnCloseEvenIfItThrows() {
        List<RunResult> heard = new CopyOnWriteArrayList<>();
        source.append("a", 1L);
        try (Job job = EmbeddedEngine.create().start(pipeline)) {
            job.onCommit(result -> {
                heard.add(result);
                throw new IllegalStateException("a listener's own fault");
            });
            Eventually.until(job, "the first commit is told", () -> heard.size() == 1);
            source.append("a", 2L);
            Eventually.until(job, "it is read", () -> source.furthestRead().get("a") == 2);
        }

        assertThat(heard).extracting(RunResult::rowsWritten).containsExactly(1L, 2L);
    }

    @Test
    void aListenerMayCloseItsJob() {
        source.append("a", 1L);
        try (Job job = EmbeddedEngine.create().start(pipeline)) {
            job.onCommit(result -> job.close());

            assertThat(job.await().rowsWritten()).isEqualTo(1);
        }
    }

    @Test
    void aFailedJobSaysSo() {
        source.appendBadRecord("a", "it is bad");
        try (Job job = EmbeddedEngine.create().start(pipeline)) {
            assertThatThrownBy(job::await).isInstanceOf(BadRecordException.class);

            assertThat(job.status().health()).isEqualTo(Health.FAILED);
            assertThat(job.status().health().isGood()).isFalse();
        }
    }
}
