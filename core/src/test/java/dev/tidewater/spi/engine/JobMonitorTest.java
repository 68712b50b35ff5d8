package dev.tidewater.spi.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.JobStatus.Health;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.Source;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.spi.TransientException;
import java.time.Duration;
import java.time.Instant;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.Test;

class JobMonitorTest {
    private Instant now = Instant.EPOCH;

    @Test
    void aJobHasStalledOnceItsSourceHasBeenSilentForThreeIntervals() {
        Pipeline pipeline = Pipeline.named("silent").read(new Unreachable()).write((name, input) -> {
            throw new AssertionError("A monitor leaves the sink alone");
        });
        JobMonitor monitor = new JobMonitor(pipeline, () -> RunResult.NOTHING, () -> now);

        now = now.plus(Duration.ofHours(1));
        assertThat(monitor.status().lag()).isEmpty();
        assertThat(monitor.status().health())
                .as("when the trouble is first seen")
                .isEqualTo(Health.RUNNING);
        now = now.plusSeconds(89);
        assertThat(monitor.status().health()).isEqualTo(Health.RUNNING);
        now = now.plusSeconds(1);
        assertThat(monitor.status().health()).isEqualTo(Health.STALLED);
        assertThat(monitor.status().sinceLastCommit()).isEqualTo(Duration.ofSeconds(3690));
        monitor.end(false);
    }

    @Test
    void anEnginesRowsHaveNoLagAndDoNotStallWhileIdle() {
        EngineRows rows = new EngineRows() {
            @Override
            public Schema schema() {
                return new Schema();
            }
        };
        Pipeline pipeline = Pipeline.named("idle").read(rows).write((name, input) -> {
            throw new AssertionError("A monitor leaves the sink alone");
        });
        JobMonitor monitor = new JobMonitor(pipeline, () -> RunResult.NOTHING, () -> now);

        assertThat(monitor.status().lag()).isEmpty();
        now = now.plus(Duration.ofHours(1));
        assertThat(monitor.status().health()).isEqualTo(Health.RUNNING);
        monitor.end(false);
    }

    private record Unreachable() implements Source {
        @Override
        public Schema schema() {
            return new Schema();
        }

        @Override
        public SplitEnumerator openEnumerator() {
            throw new TransientException("no answer", null);
        }

        @Override
        public SplitReader openReader() {
            throw new TransientException("no answer", null);
        }
    }
}
