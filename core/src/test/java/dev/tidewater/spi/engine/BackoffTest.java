package dev.tidewater.spi.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.TransientException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private final TransientException fault = new TransientException("the broker is down", null);
    private final Backoff backoff = new Backoff("clicks");

    @Test
    void pausesDoubleUpToFifteenSeconds() {
        for (long longest : List.of(100, 200, 400, 800, 1_600, 3_200, 6_400, 12_800, 15_000, 15_000)) {
            assertThat(backoff.pauseAfter(fault, Duration.ofDays(1)).toMillis()).isBetween(longest / 2, longest);
        }
    }

    @Test
    void givingUpIsNotTransient() {
        assertThatThrownBy(() -> backoff.pauseAfter(fault, Duration.ZERO))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageStartingWith("the broker is down (gave up after ")
                .hasCause(fault);
    }
}
