package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.spi.PositionConflictException;
import java.util.List;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

class BranchTest extends CatalogTest {
    private static final String AUDIT = "audit";

    @Test
    void aBranchOfANewTableLeavesMainEmpty() {
        onBranch().commit(1, 2);

        assertThat(table().currentSnapshot()).isNull();
        assertThat(branchIds()).containsExactly(1L, 2L);
        assertThat(Run.storedOffset(branch())).contains(2L);
        assertThat(Run.storedOffset(sink())).isEmpty();
    }

    @Test
    void aNewBranchBeginsWithTheRowsAndPositionOfMainAndThenGoesItsOwnWay() {
        Run main = start();
        main.commit(1);
        assertThat(Run.storedOffset(branch())).contains(1L);

        Run audit = onBranch();
        Run.Commit commit = audit.prepare(2, 3);
        long snapshot = commit.send();
        main.commit(4);

        assertThat(commit.send()).isEqualTo(snapshot);
        assertThat(ids()).containsExactly(1L, 4L);
        assertThat(branchIds()).containsExactly(1L, 2L, 3L);
        assertThat(Run.storedOffset(sink())).contains(2L);
        assertThat(Run.storedOffset(branch())).contains(3L);
        assertThat(table().snapshot(AUDIT).summary()).containsEntry("total-records", "3");
    }

    @Test
    void anOverwriteOfABranchIsPublishedWithItsPosition() {
        start().commit(1);
        start(branch().overwrite(), "events", Run.IDS).commit(2, 3);
        assertThat(ids()).containsExactly(1L);

        table().manageSnapshots().fastForwardBranch("main", AUDIT).commit();

        assertThat(ids()).containsExactly(2L, 3L);
        assertThat(Run.storedOffset(sink())).isEqualTo(Run.storedOffset(branch()));
    }

    @Test
    void eachBranchKeepsItsPositionThroughExpiry() {
        start(keepingNoOldMetadata(), "events", Run.IDS).commit(1);
        buryAndExpire("main");
        assertThat(Run.storedOffset(branch())).contains(1L);

        onBranch().commit(2, 3);
        buryAndExpire(AUDIT);

        assertThat(Run.storedOffset(branch())).contains(3L);
    }

    @Test
    void mainDoesNotTrustItsOwnCopyOnceItMayHaveTakenABranchsRows() {
        start(keepingNoOldMetadata(), "events", Run.IDS).commit(1);
        onBranch().commit(2, 3);
        table().manageSnapshots()
                .fastForwardBranch("main", AUDIT)
                .removeBranch(AUDIT)
                .commit();
        table().newAppend().commit();
        expireAllButTheCurrentSnapshot();
        assertThat(Run.storedOffset(sink())).contains(3L);

        buryAndExpire("main");

        assertThatThrownBy(() -> Run.storedOffset(sink()))
                .hasMessageContaining("may have taken rows from branch 'audit'");
    }

    @Test
    void aBranchThatIsRemovedUnderALiveRunStaysRemoved() {
        start().commit(1);
        Run audit = onBranch();
        table().manageSnapshots().removeBranch(AUDIT).commit();

        assertThatThrownBy(() -> audit.commit(2)).isInstanceOf(PositionConflictException.class);
        assertThat(table().refs()).containsOnlyKeys("main");
    }

    @Test
    void aTagIsNotWrittenTo() {
        long snapshot = start().commit(1);
        table().manageSnapshots().createTag(AUDIT, snapshot).commit();

        assertThatThrownBy(this::onBranch).hasMessageContaining("'audit' is a tag, and not a branch");
    }

    private IcebergTable keepingNoOldMetadata() {
        return sink().property("write.metadata.previous-versions-max", "1");
    }

    private void buryAndExpire(String branch) {
        Table table = table();
        table.newAppend().toBranch(branch).commit();
        table.newAppend().toBranch(branch).commit();
        expireAllButTheCurrentSnapshot();
        table.updateProperties()
                .set("touched", branch + table.currentSnapshot().snapshotId())
                .commit();
    }

    private IcebergTable branch() {
        return sink().branch(AUDIT);
    }

    private Run onBranch() {
        return start(branch(), "events", Run.IDS);
    }

    private List<Long> branchIds() {
        return SourceTable.ids(SourceTable.read(branch()));
    }
}
