package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.local.LocalRestCatalog;
import dev.tidewater.local.LocalS3;
import dev.tidewater.local.PolarisRules;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's examples, in other catalogs and stores than the local one. */
class MaintenanceManualTest {
    @Test
    void inAHadoopCatalog(@TempDir Path directory) {
        maintain(IcebergCatalog.of("lake", Map.of("type", "hadoop", "warehouse", directory.toString())));
    }

    @Test
    void onS3WithVendedKeys() {
        try (LocalS3 s3 = LocalS3.start();
                LocalRestCatalog rest = LocalRestCatalog.startLikePolaris(s3)) {
            maintain(IcebergCatalog.polaris(
                    rest.uri(), PolarisRules.WAREHOUSE, PolarisRules.CLIENT_ID, PolarisRules.CLIENT_SECRET));
        }
    }

    private static void maintain(IcebergCatalog lake) {
        IcebergTable clicks = lake.table("db.clicks").property("tidewater.maintenance.max-snapshots", "2000");
        try (Run run = new Run(clicks.property("write.metadata.delete-after-commit.enabled", "false")
                .property("write.metadata.previous-versions-max", "1"))) {
            run.commit(1);
            run.commit(2);
        }

        Maintenance maintenance = lake.table("db.clicks").maintenance();
        Maintenance.Result done = maintenance.run();
        List<String> orphans = maintenance.findOrphans(Duration.ofDays(3)).locations();

        assertThat(done.compacted().dataFilesRemoved()).isEqualTo(2);
        assertThat(done.oldMetadata().locations()).isNotEmpty();
        assertThat(orphans).isEmpty();
        assertThat(maintenance.expireSnapshots(Duration.ZERO).filesDeleted()).isGreaterThan(2);
        assertThat(SourceTable.ids(SourceTable.read(clicks))).containsExactly(1L, 2L);
        assertThat(Run.storedOffset(clicks)).contains(2L);
    }
}
