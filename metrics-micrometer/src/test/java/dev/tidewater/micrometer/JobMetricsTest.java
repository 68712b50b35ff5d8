package dev.tidewater.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class JobMetricsTest {
    private final MeterRegistry registry = new SimpleMeterRegistry();

    @Test
    void metersFollowTheJobAndLeaveWithIt() {
        MemorySource source = MemorySource.of(Schemas.parse("n long"));
        source.append("a", 1L);
        source.append("a", -1L);
        Pipeline clicks = Pipeline.named("clicks")
                .read(source)
                .filter("n > 0")
                .write(MemorySink.create())
                .commitEvery(Duration.ofDays(1));

        try (Job job = EmbeddedEngine.create().start(clicks);
                JobMetrics metrics = JobMetrics.of(clicks, job)) {
            metrics.bindTo(registry);

            Eventually.until(job, "the first commit is counted", () -> count("tidewater.commits") == 1);
            assertThat(count("tidewater.rows.read")).isEqualTo(2);
            assertThat(count("tidewater.rows.written")).isEqualTo(1);
            source.append("a", 2L);
            Eventually.until(
                    job,
                    "the lag shows",
                    () -> registry.get("tidewater.lag").gauge().value() == 1);
            assertThat(health("running")).isEqualTo(1);
            assertThat(health("failed")).isZero();
        }

        assertThat(registry.getMeters()).isEmpty();
    }

    private double count(String name) {
        return registry.get(name).tag("pipeline", "clicks").functionCounter().count();
    }

    private double health(String state) {
        return registry.get("tidewater.health").tag("state", state).gauge().value();
    }
}
