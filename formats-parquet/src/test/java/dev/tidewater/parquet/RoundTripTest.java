package dev.tidewater.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.iceberg.expressions.Expressions;

class RoundTripTest {
    @Property(tries = 100, seed = "1", shrinking = ShrinkingMode.OFF)
    void icebergReadsTheSameRows(@ForAll long seed) throws IOException {
        try (Sample sample = Sample.random(seed, 4)) {
            assertThat(RandomTables.comparable(sample.readWithIceberg(Expressions.alwaysTrue())))
                    .isEqualTo(RandomTables.comparable(sample.rows()));
        }
    }
}
