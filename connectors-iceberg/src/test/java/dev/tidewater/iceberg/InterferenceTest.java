package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.TransientException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Others act in the middle of a commit, after the position was compared and before the catalog is asked. */
class InterferenceTest extends HookedCatalogTest {
    @Test
    void thePositionIsComparedAgainInEveryAttempt() {
        Run.Commit commit = start().prepare(1);
        duringTheNextCommit(() -> start().commit(1));

        assertThatThrownBy(commit::send).isInstanceOf(PositionConflictException.class);

        assertThat(ids()).containsExactly(1L);
    }

    @Test
    void theCopyIsComparedInEveryAttemptWhereExpiryCutTheAncestry() {
        Run.Commit commit = start().prepare(1);
        duringTheNextCommit(() -> {
            start().commit(1);
            table().newAppend().commit();
            expireAllButTheCurrentSnapshot();
        });

        assertThatThrownBy(commit::send).isInstanceOf(PositionConflictException.class);

        assertThat(ids()).containsExactly(1L);
    }

    @Test
    void anotherWritersCommitOnlyCostsARetryWhoseLeftoversAreDeleted() {
        Run.Commit commit = start().prepare(1);
        duringTheNextCommit(() -> table().newAppend().commit());

        commit.send();

        assertThat(ids()).containsExactly(1L);
        assertThat(table().properties()).containsEntry("tidewater.sequence-number.events", "3");
        assertThat(Rows.filesUnder(directory, ".avro"))
                .as("3 manifest lists and 1 manifest")
                .hasSize(4);
    }

    @Test
    void expiryOfTheSnapshotThatACommitBuildsOnMayPass() {
        Run.Commit commit = start().prepare(1);
        FaultyFileIO.onRead = location -> {
            if (location.contains("/snap-")) {
                FaultyFileIO.reset();
                table().newAppend().commit();
                expireAllButTheCurrentSnapshot();
            }
        };

        assertThatThrownBy(commit::send).isInstanceOf(TransientException.class);
        commit.send();

        assertThat(ids()).containsExactly(1L);
    }

    @Test
    void aManifestListThatIsMissingForGoodWillNotPass() throws IOException {
        Run.Commit commit = start().prepare(1);
        Files.delete(Path.of(table().currentSnapshot().manifestListLocation()));

        assertThatThrownBy(commit::send)
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContaining("snap-");
    }

    @Test
    void aLockedDatabaseMayPass() throws Exception {
        Run.Commit commit = start().prepare(1);
        try (Connection other = DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("catalog.db"));
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN IMMEDIATE");
            assertThatThrownBy(commit::send)
                    .isInstanceOf(TransientException.class)
                    .hasMessageContaining("SQLITE_BUSY");
        }

        commit.send();

        assertThat(ids()).containsExactly(1L);
    }

    @Test
    void aCommitTouchesNoMoreFilesAsSnapshotsPileUp() {
        IcebergTable sink = sink().property("commit.manifest.min-count-to-merge", "5")
                .property("write.metadata.previous-versions-max", "3");
        Run run = start(sink, "events", Run.IDS);
        for (long id = 0; id < 18; id++) {
            run.commit(id);
        }
        Run.Commit commit = run.prepare(18);
        List<String> reads = new ArrayList<>();
        FaultyFileIO.onRead = reads::add;

        commit.send();

        assertThat(reads).as("the last manifest list and the new one").hasSize(2);
        assertThat(table().currentSnapshot().allManifests(table().io())).hasSizeLessThanOrEqualTo(5);
        assertThat(Rows.filesUnder(directory, ".metadata.json")).hasSize(4);
        assertThat(ids()).hasSize(19);
    }

    static void duringTheNextCommit(Runnable action) {
        FaultyFileIO.onClose = location -> {
            if (location.contains("/snap-")) {
                FaultyFileIO.reset();
                action.run();
            }
        };
    }
}
