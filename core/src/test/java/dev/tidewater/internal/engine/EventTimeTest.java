package dev.tidewater.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitRange;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EventTimeTest {
    private final EventTime time = new EventTime();

    EventTimeTest() {
        List<SplitRange> backlog = List.of(new SplitRange(() -> "a", 0, 10), new SplitRange(() -> "b", 0, 10));
        time.saw(new Discovery(Map.of(), backlog, Map.of(), false), at(100));
    }

    @Test
    void theSlowestSplitDecides() {
        assertThat(time.advanced(position(5, 5), Map.of("a", at(50), "b", at(20)))
                        .completeThrough())
                .contains(at(20));
        assertThat(time.advanced(position(9, 5), Map.of("a", at(90))).completeThrough())
                .contains(at(20));
    }

    @Test
    void nothingIsCompleteWhileASplitThatIsBehindHasNotBeenRead() {
        assertThat(time.advanced(position(5, 0), Map.of("a", at(50))).completeThrough())
                .isEmpty();
    }

    @Test
    void anIdleSplitCountsAsCompleteUpToWhenItWasLastAsked() {
        assertThat(time.advanced(position(5, 10), Map.of("a", at(50))).completeThrough())
                .contains(at(50));
        assertThat(time.advanced(position(15, 10), Map.of("a", at(150))).completeThrough())
                .contains(at(100));
    }

    @Test
    void itNeverGoesBack() {
        SourcePosition first = time.advanced(position(5, 10), Map.of("a", at(50)));

        assertThat(time.advanced(first, Map.of("a", at(40))).completeThrough()).contains(at(50));
    }

    private static SourcePosition position(long a, long b) {
        return new SourcePosition(Map.of(), Map.of("a", a, "b", b));
    }

    private static Instant at(long second) {
        return Instant.ofEpochSecond(second);
    }
}
