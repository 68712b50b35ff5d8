package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.PipelineException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rollbacks and expiry together, with and without the old metadata files that tell them apart. */
class LostPositionTest extends CatalogTest {
    @Test
    void aFileOfTheLastWriteShowsThatOthersCommitsAndExpiryHidNoRollback() throws IOException {
        start().commit(1, 2);
        start();
        Run other = start(sink(), "other", Run.IDS);
        other.commit(7);
        table().rewriteManifests().clusterBy(file -> "one").commit();
        other.commit(8);
        expireAllButTheCurrentSnapshot();
        deleteOldMetadata();

        start().commit(3);

        assertThat(Run.storedOffset(sink())).contains(3L);
    }

    @Test
    void aPipelineThatNeverWroteARowHasNoneToLose() throws IOException {
        start();
        Run other = start(sink(), "other", Run.IDS);
        other.commit(7);
        other.commit(8);
        expireAllButTheCurrentSnapshot();
        deleteOldMetadata();

        start().commit(1);

        assertThat(ids()).containsExactly(1L, 7L, 8L);
    }

    @Test
    void aRollbackIsNotHiddenByAsManyRowsOfOthers() throws IOException {
        rollBackOneCommit(0);
        Run other = start(sink(), "other", Run.IDS);
        other.commit(7);
        other.commit(8);
        expireAllButTheCurrentSnapshot();
        deleteOldMetadata();

        assertThatThrownBy(this::start).hasMessageContainingAll("has no file of", "RESUME_FROM_LAST_COMMIT");
    }

    @Test
    void compactionsThatLeaveNoFileNeedOldMetadataOrTheUsersWord() throws Exception {
        start().commit(1, 2);
        compact();
        compact();
        compact();
        expireAllButTheCurrentSnapshot();
        assertThat(Run.storedOffset(sink())).contains(2L);
        deleteOldMetadata();

        assertThatThrownBy(this::start).hasMessageContaining("neither rolled back nor replaced, the first is right");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void expiryThatErasesParentIdsIsNotTakenForAReplacedTable(boolean byCompaction) throws Exception {
        Run other = start(sink(), "other", Run.IDS);
        start().commit(1, 2);
        if (byCompaction) {
            compact();
        } else {
            other.commit(7);
        }
        expireAllButTheCurrentSnapshot();
        Path metadata = currentMetadata();
        Files.writeString(metadata, Files.readString(metadata).replaceAll("\"parent-snapshot-id\":\\d+,", ""));
        assertThat(table().currentSnapshot().parentId()).isNull();

        assertThat(Run.storedOffset(sink())).contains(2L);
    }

    @Test
    void oldMetadataTellsWhereARollbackLeftThePipelineAfterItsSnapshotsExpired() {
        rollBackOneCommit(3);

        assertThat(Run.storedOffset(sink())).contains(1L);
    }

    @Test
    void oldMetadataTellsAReplacedTableAfterItsSnapshotsExpired() {
        replaceTheTable();

        assertThat(Run.storedOffset(sink())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aRollbackToAPositionThatIsGoneStopsUntilTheUserChooses(int laterCommits) throws IOException {
        rollBackOneCommit(laterCommits);
        deleteOldMetadata();

        assertThatThrownBy(this::start)
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContainingAll("rolled back", "'events'", "RESUME_FROM_LAST_COMMIT", "START_OVER");
        assertThat(Run.storedOffset(sink().onLostPosition(LostPosition.START_OVER)))
                .isEmpty();
        start(sink().onLostPosition(LostPosition.RESUME_FROM_LAST_COMMIT), "events", Run.IDS)
                .commit(3);

        assertThat(Run.storedOffset(sink())).as("the choice is needed once").contains(3L);
        assertThat(ids()).containsExactly(1L, 3L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void missingFilesGiveAwayARollbackOrReplacementThatLeftNoOtherTrace(boolean replaced) throws IOException {
        if (replaced) {
            replaceTheTable();
        } else {
            rollBackOneCommit(3);
        }
        deleteOldMetadata();

        assertThatThrownBy(this::start)
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContainingAll("has no file of", "'events'", "RESUME_FROM_LAST_COMMIT", "START_OVER");
    }

    @Test
    void aDeleteWhoseSnapshotIsStillThereIsNotTakenForARollback() throws Exception {
        start().commit(1, 2);
        table().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
        expireAllButTheCurrentSnapshot();
        deleteOldMetadata();

        assertThat(Run.storedOffset(sink())).contains(2L);
    }

    private void replaceTheTable() {
        start().commit(1);
        connection()
                .catalog()
                .newReplaceTableTransaction(identifier(), Run.IDS, false)
                .commitTransaction();
        for (int i = 0; i < 3; i++) {
            table().newAppend().commit();
        }
        expireAllButTheCurrentSnapshot();
    }

    private void rollBackOneCommit(int laterCommits) {
        Run run = start();
        run.commit(1);
        table().newAppend().commit();
        long target = table().currentSnapshot().snapshotId();
        run.commit(2);
        table().manageSnapshots().rollbackTo(target).commit();
        for (int i = 0; i < laterCommits; i++) {
            table().newAppend().commit();
        }
        expireAllButTheCurrentSnapshot();
    }

    private Path currentMetadata() {
        return Path.of(URI.create(((BaseTable) table()).operations().current().metadataFileLocation()));
    }

    private void deleteOldMetadata() throws IOException {
        Path current = currentMetadata();
        for (Path file : Rows.filesUnder(directory, ".metadata.json")) {
            if (!file.equals(current)) {
                Files.delete(file);
            }
        }
    }
}
