package dev.tidewater.benchmarks.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TrendTest {
    private static final int SECONDS = 1_800;
    private static final double LEVEL = 20;

    @ParameterizedTest
    @EnumSource
    void steadyGrowthFails(Gauge gauge) {
        assertThat(trend(gauge, second -> 5 + second / 60).failures())
                .isNotEmpty()
                .allMatch(failure -> failure.startsWith(gauge.title + " is "))
                .last()
                .asString()
                .contains("in minutes 25-30");
    }

    @ParameterizedTest
    @EnumSource
    void aWarmUpAndShortPeaksPass(Gauge gauge) {
        Trend trend = trend(gauge, second -> second % 60 == 0 ? 5 * LEVEL : LEVEL * Math.min(1, second / 600));

        assertThat(trend.failures()).isEmpty();
    }

    @Test
    void aPipelineThatStopsCommittingFails() {
        List<Reading> readings =
                new ArrayList<>(trend(Gauge.HEAP, second -> LEVEL).readings());
        readings.removeIf(reading -> reading.gauge() == Gauge.COMMIT_CPU && reading.seconds() >= 1_500);

        assertThat(new Trend(readings, SECONDS).failures())
                .containsExactly("Commit CPU, ms has no reading in minutes 25-30");
    }

    /** One gauge follows the curve, and the others are level. */
    private static Trend trend(Gauge moving, DoubleUnaryOperator curve) {
        List<Reading> readings = new ArrayList<>();
        for (int second = 0; second < SECONDS; second += 10) {
            for (Gauge gauge : Gauge.values()) {
                readings.add(new Reading(second, gauge, gauge == moving ? curve.applyAsDouble(second) : LEVEL));
            }
        }
        return new Trend(readings, SECONDS);
    }
}
