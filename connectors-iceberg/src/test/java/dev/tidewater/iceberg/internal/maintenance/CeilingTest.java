package dev.tidewater.iceberg.internal.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CeilingTest {
    private static final int SNAPSHOTS = 10_000;

    @ParameterizedTest(name = "a commit every {0} s, of {1} bytes: {2} stay")
    @CsvSource({"30, 1500, 2000", "1, 1500, 2000", "30, 30000, 100", "30, 1000000, 20"})
    void aNewTableKeepsWhatItsBytesAllow(int seconds, int bytes, int kept) {
        assertThat(kept(Map.of(), seconds, bytes)).isEqualTo(kept);
    }

    @Test
    void aChosenAgeOrNumberOfSnapshotsTakesThePlaceOfTheBytes() {
        assertThat(kept(Map.of("history.expire.max-snapshot-age-ms", "86400000"), 1, 30_000))
                .isEqualTo(SNAPSHOTS);
        assertThat(kept(Map.of("tidewater.maintenance.max-snapshots", "5000"), 1, 30_000))
                .isEqualTo(5_000);
    }

    private static long kept(Map<String, String> chosen, int seconds, int bytes) {
        Map<String, String> properties = new HashMap<>(chosen);
        MaintenanceProperties.addRetention(properties);
        List<Ceiling.Entry> history = LongStream.range(0, SNAPSHOTS)
                .mapToObj(number -> new Ceiling.Entry(number * seconds * 1_000L, bytes))
                .toList();
        long cutoff = Ceiling.of(properties).cutoff(history);
        return history.stream().filter(entry -> entry.millis() >= cutoff).count();
    }
}
