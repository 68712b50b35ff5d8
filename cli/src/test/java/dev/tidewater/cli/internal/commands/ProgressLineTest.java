package dev.tidewater.cli.internal.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.JobStatus;
import dev.tidewater.RunResult;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
    @Test
    void theBarCountsWhatIsReadAndNotYetCommitted() {
        ProgressLine.Estimate estimate = new ProgressLine.Estimate();

        assertThat(estimate.bar(status(1000, 0), 0)).isEqualTo("[--------------------] 0%  ");
        assertThat(estimate.bar(status(1000, 250), TimeUnit.SECONDS.toNanos(30)))
                .isEqualTo("[#####---------------] 25%  1m30s left  ");
        assertThat(estimate.bar(status(500, 0), TimeUnit.SECONDS.toNanos(40)))
                .isEqualTo("[##########----------] 50%  40s left  ");
    }

    @Test
    void aStreamShowsItsLag() {
        assertThat(ProgressLine.figures(status(1_234_567, 0), false))
                .isEqualTo("2,500 rows/s  0 committed 3s ago  lag 1,234,567");
    }

    private static JobStatus status(long lag, long uncommitted) {
        return new JobStatus(
                JobStatus.Health.RUNNING,
                OptionalLong.of(lag),
                2500,
                uncommitted,
                0,
                Duration.ofSeconds(3),
                RunResult.NOTHING);
    }
}
