package dev.tidewater.internal.side;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class OffsetRangesTest {
    @Property(seed = "1", tries = 300)
    void behavesAsASetOfOffsets(
            @ForAll List<@LongRange(max = 60) Long> some, @ForAll List<@LongRange(max = 60) Long> others) {
        OffsetRanges left = of(some);
        OffsetRanges right = of(others);

        assertThat(left.overlaps(right)).isEqualTo(!Collections.disjoint(some, others));
        for (long offset = -1; offset <= 62; offset++) {
            assertThat(left.plus(right).contains(offset)).isEqualTo(some.contains(offset) || others.contains(offset));
            assertThat(left.minus(right).contains(offset)).isEqualTo(some.contains(offset) && !others.contains(offset));
        }
    }

    @Test
    void isStoredAsDistances() {
        assertThat(of(List.of(1007L, 1000L, 1001L))).hasToString("1000 2 5 1");
        assertThat(LongStream.range(0, 2000).filter(OffsetRanges.parse("1000 2 5 1")::contains))
                .containsExactly(1000L, 1001L, 1007L);
    }

    private static OffsetRanges of(List<Long> offsets) {
        return OffsetRanges.of(offsets.stream().mapToLong(Long::longValue).toArray());
    }
}
