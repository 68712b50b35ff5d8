package dev.tidewater.iceberg;

import static dev.tidewater.local.LocalRestCatalog.NO_ANSWER;
import static dev.tidewater.local.LocalRestCatalog.Request.COMMIT;
import static dev.tidewater.local.LocalRestCatalog.Request.CREATE_TABLE;
import static dev.tidewater.local.LocalRestCatalog.Request.LOAD_TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.PipelineException;
import dev.tidewater.local.LocalRestCatalog;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.TransientException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestCommitTest extends CommitContract {
    private static LocalRestCatalog rest;

    @BeforeAll
    static void startServer() {
        rest = LocalRestCatalog.start();
    }

    @AfterAll
    static void stopServer() {
        rest.close();
    }

    @AfterEach
    void everyFaultMetItsRequest() {
        assertThat(rest.pendingFaults()).isZero();
    }

    @Override
    IcebergCatalog catalog() {
        Map<String, String> properties = new HashMap<>(rest.properties());
        properties.put("rest.client.max-retries", "1");
        return IcebergCatalog.of("lake", properties);
    }

    @ParameterizedTest
    @ValueSource(ints = {408, 500, 502, 503, 504, NO_ANSWER})
    void aCommitWithAnUnknownOutcomeIsSettledByMakingItAgain(int status) {
        Run run = start();
        Run.Commit lost = run.prepare(1);
        rest.fail(COMMIT, status);
        assertThatThrownBy(lost::send).isInstanceOf(TransientException.class);
        assertThat(ids()).isEmpty();
        lost.send();

        Run.Commit landed = run.prepare(2);
        rest.failAfterApplying(COMMIT, status);
        assertThatThrownBy(landed::send).isInstanceOf(TransientException.class);
        assertThat(ids()).containsExactly(1L, 2L);

        assertThat(landed.send()).isEqualTo(table().currentSnapshot().snapshotId());
        assertThat(ids()).containsExactly(1L, 2L);
    }

    @Test
    void beingThrottledMayPass() {
        Run.Commit commit = start().prepare(1);
        rest.fail(COMMIT, 429);
        rest.fail(COMMIT, 429);

        assertThatThrownBy(commit::send).isInstanceOf(TransientException.class);
    }

    @Test
    void aCommitThatConflictsWithItsOwnFirstCopySucceedsAndAddsNothing() {
        Run.Commit commit = start().prepare(1, 2);
        // The HTTP client sends the request again by itself, and the server answers that with 409.
        rest.failAfterApplying(COMMIT, 429);

        assertThat(commit.send()).isEqualTo(table().currentSnapshot().snapshotId());

        assertThat(table().snapshots()).hasSize(2);
        assertThat(ids()).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 403, 409})
    void aRefusalOfACommitThatLandedDeletesNothing(int status) {
        Run.Commit commit = start(sink().property("commit.retry.num-retries", "0"), "events", Run.IDS)
                .prepare(1, 2);
        rest.failAfterApplying(COMMIT, status);

        assertThatThrownBy(commit::send)
                .isExactlyInstanceOf(status == 409 ? TransientException.class : PipelineException.class)
                .hasMessageContaining("Cannot commit to table lake." + name);

        assertThat(ids()).containsExactly(1L, 2L);
    }

    @Test
    void aLateCommitFromBeforeAClaimIsRefused() {
        Run.Commit late = start().prepare(1);
        LocalRestCatalog.HeldCommit held = rest.holdNextCommit();
        assertThatThrownBy(late::send).isInstanceOf(TransientException.class);
        Run restarted = start();

        assertThat(held.release()).isEqualTo(409);
        restarted.commit(1);

        assertThat(ids()).containsExactly(1L);
    }

    @Test
    void aLateCommitThatLandsAfterThePositionWasReadFailsTheClaim() {
        Run run = start();
        Run.Commit late = run.prepare(1);
        LocalRestCatalog.HeldCommit held = rest.holdNextCommit();
        assertThatThrownBy(late::send).isInstanceOf(TransientException.class);
        Run.Commit claim = run.prepare(List.of(), 0);

        assertThat(held.release()).isEqualTo(200);

        assertThatThrownBy(claim::send).isInstanceOf(PositionConflictException.class);
        assertThat(Run.storedOffset(sink())).contains(1L);
        assertThat(ids()).containsExactly(1L);
    }

    @Test
    void aLateFirstCopyOfACommitThatWasMadeAgainIsRefused() {
        Run.Commit commit = start().prepare(1);
        LocalRestCatalog.HeldCommit held = rest.holdNextCommit();
        assertThatThrownBy(commit::send).isInstanceOf(TransientException.class);
        commit.send();

        assertThat(held.release()).isEqualTo(409);
        assertThat(ids()).containsExactly(1L);
    }

    @Test
    void aTableWhoseCreationWasAnsweredWith503IsUsed() {
        rest.failAfterApplying(CREATE_TABLE, 503);

        start().commit(1);

        assertThat(ids()).containsExactly(1L);
    }

    @Test
    void anOutageMayPassAndAMissingPermissionWillNot() {
        Run run = start();
        rest.fail(LOAD_TABLE, 502);
        rest.fail(LOAD_TABLE, 502);
        assertThatThrownBy(run.committer::position).isInstanceOf(TransientException.class);

        rest.fail(LOAD_TABLE, 403);
        assertThatThrownBy(this::start)
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContaining("Forbidden");
    }
}
