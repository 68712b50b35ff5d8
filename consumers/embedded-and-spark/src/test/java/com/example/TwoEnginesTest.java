package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.spark.SparkEngine;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TwoEnginesTest {
    @Test
    void sparkResumesWhatTheEmbeddedEngineBegan(@TempDir Path directory) throws IOException {
        Clicks clicks = new Clicks();
        IcebergCatalog lake = IcebergCatalog.local(directory);
        clicks.produce();
        EmbeddedEngine.create().run(clicks.into(lake));
        clicks.produce();

        assertEquals(400, SparkEngine.local().run(clicks.into(lake)).rowsWritten());

        clicks.assertAllAreIn(lake);
    }
}
