package dev.tidewater.benchmarks.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScaleTest {
    @Test
    void theCatalogGetsAsFewRequestsFromAThousandTasksAsFromTwo() throws IOException, ClassNotFoundException {
        String table = Scale.run(List.of(new Simulation.Shape(1_000, 2_000, 1, 3), new Simulation.Shape(2, 2, 100, 3)));

        assertThat(table)
                .contains("| Files in a commit; commits | 1,000; 3 | 200; 3 |")
                // A load and the commit. Iceberg sends its report from another thread, in time to be counted or not.
                .containsPattern("Catalog requests; MB \\| [23]; [\\d.]+ \\| [23];");
    }
}
