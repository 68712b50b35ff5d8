package dev.tidewater.iceberg;

import static dev.tidewater.local.LocalRestCatalog.Request.COMMIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.local.LocalRestCatalog;
import dev.tidewater.spi.Position;
import dev.tidewater.testkit.Eventually;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Maintenance through a catalog whose answers get lost, and which applies changes to whatever it holds by then. */
class RestMaintenanceTest {
    private static LocalRestCatalog rest;
    private static IcebergCatalog lake;

    @BeforeAll
    static void startServer() {
        rest = LocalRestCatalog.start();
        lake = IcebergCatalog.of("lake", rest.properties());
    }

    @AfterAll
    static void stopServer() {
        rest.close();
    }

    @Test
    void aCompactionThatConflictsWithItsOwnFirstCopyKeepsItsFiles() {
        IcebergTable table = twoFiles("db.twice");
        // The HTTP client sends the request again by itself, and the server answers that with 409.
        rest.failAfterApplying(COMMIT, 429);

        assertThat(table.maintenance().compact().dataFilesAdded()).isEqualTo(1);

        assertThat(SourceTable.ids(SourceTable.read(table))).containsExactly(1L, 2L);
    }

    @Test
    void aCompactionThatIsRefusedAfterItLandedKeepsItsFiles() {
        IcebergTable table = twoFiles("db.unknown");
        rest.failAfterApplying(COMMIT, 403);

        assertThatThrownBy(table.maintenance()::compact).hasMessageContaining("Cannot compact table lake.db.unknown");

        assertThat(SourceTable.ids(SourceTable.read(table))).containsExactly(1L, 2L);
    }

    @Test
    void anExpiryThatIsOvertakenDoesNotPutAnOldPositionOverANewOne() {
        IcebergTable table = twoFiles("db.overtaken");
        table.maintenance().compact();
        try (CatalogConnection connection = lake.open()) {
            connection.table("db.overtaken").newAppend().commit();
        }
        LocalRestCatalog.HeldCommit held = rest.holdNextCommit();
        CompletableFuture<?> expiry =
                CompletableFuture.runAsync(() -> table.maintenance().expireSnapshots(Duration.ZERO));
        Eventually.until("the expiry has been sent", held::hasArrived);
        Run.append(table, Run.IDS, List.of(Rows.row(3L)));

        assertThat(held.release()).isEqualTo(409);

        expiry.handle((done, failure) -> done).join();
        String copy = lake.describeTable("db.overtaken").properties().get("tidewater.position.events");
        assertThat(Position.fromJson(copy).source().offsets()).containsEntry("events-0", 3L);
    }

    private static IcebergTable twoFiles(String name) {
        try (Run run = new Run(lake.table(name))) {
            run.commit(1);
            run.commit(2);
        }
        return lake.table(name);
    }
}
