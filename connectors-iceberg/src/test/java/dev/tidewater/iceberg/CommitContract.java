package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.TransientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.Test;

/** What commits do on every kind of catalog. */
abstract class CommitContract extends CatalogTest {
    @Test
    void aTableThatWasMadeForAPositionAloneGetsItsColumnsAndPartitioningLater() {
        IcebergTable sink = sink().partitionedBy("bucket(2, id)");
        try (SinkCommitter positions = sink.openPositions("events")) {
            SourcePosition start = new SourcePosition(Map.of(), Map.of("events-0", 7L));
            Position claim = new Position("owner", 1, "first", positions.ensureDestination(), start);
            positions.commit(Optional.empty(), claim, List.of());
        }

        start(sink, "events", Run.IDS).commit(1);

        assertThat(Run.storedOffset(sink)).contains(8L);
        assertThat(ids()).containsExactly(1L);
        assertThat(table().spec().isPartitioned()).isTrue();
    }

    @Test
    void theFilesOfAllTasksAndThePositionEnterInOneSnapshot() {
        Run run = start();
        List<Staged> staged = new ArrayList<>(run.prepare(1, 2).staged);
        staged.addAll(run.prepare(3).staged);
        Run.Commit commit = run.prepare(staged, 3);

        long snapshotId = commit.send();

        Snapshot snapshot = table().currentSnapshot();
        assertThat(snapshot.snapshotId()).isEqualTo(snapshotId);
        assertThat(snapshot.summary())
                .containsEntry("added-data-files", "2")
                .containsEntry("tidewater.position.events", commit.next.toJson());
        assertThat(table().properties()).containsEntry("tidewater.position.events", commit.next.toJson());
        assertThat(table().snapshots()).as("the claim and the commit").hasSize(2);
        assertThat(run.committer.position()).contains(commit.next);
        assertThat(run.destination).isEqualTo(table().uuid().toString());
        assertThat(ids()).containsExactly(1L, 2L, 3L);
    }

    @Test
    void aReplayedCommitAddsNothing() {
        Run.Commit commit = start().prepare(1, 2);
        long first = commit.send();
        table().newAppend().commit();

        assertThat(commit.send()).isEqualTo(first);

        assertThat(table().snapshots()).hasSize(3);
        assertThat(ids()).containsExactly(1L, 2L);
    }

    @Test
    void aClaimFencesTheRunBeforeIt() {
        Run old = start();
        old.commit(1);
        Run.Commit late = old.prepare(2);
        Run current = start();

        assertThatThrownBy(late::send).isInstanceOf(PositionConflictException.class);
        current.commit(2);

        assertThat(ids()).containsExactly(1L, 2L);
        assertThat(Run.storedOffset(sink())).contains(2L);
    }

    @Test
    void anOldOrAForgottenPositionCannotReplaceTheStoredOne() {
        Run run = start();
        Run.Commit old = run.prepare(1);
        old.send();
        run.commit(2);

        assertThatThrownBy(old::send).isInstanceOf(PositionConflictException.class);
        assertThatThrownBy(() -> run.committer.commit(Optional.empty(), old.next, old.staged))
                .isInstanceOf(PositionConflictException.class);

        assertThat(Run.storedOffset(sink())).contains(2L);
        assertThat(ids()).containsExactly(1L, 2L);
    }

    @Test
    void ofRunsThatRaceToCreateTheTableAndCommitOneRangeExactlyOneWins() throws Exception {
        IcebergTable sink = catalog().table(name.replace("db.", "n" + name.substring(3) + ".inner."));
        CyclicBarrier together = new CyclicBarrier(4);
        Callable<String> contender = () -> {
            try (SinkCommitter committer = sink.openCommitter("events", Run.IDS)) {
                together.await();
                String destination = committer.ensureDestination();
                together.await();
                committer.commit(Optional.empty(), Run.position(destination, 1), List.of());
                return "won";
            } catch (PositionConflictException e) {
                return "lost";
            } catch (RuntimeException e) {
                together.reset();
                throw e;
            }
        };
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            List<Future<String>> outcomes = threads.invokeAll(List.of(contender, contender, contender, contender));
            assertThat(outcomes).extracting(Future::get).containsExactlyInAnyOrder("won", "lost", "lost", "lost");
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void pipelinesThatShareATableKeepTheirOwnPositions() {
        Run events = start();
        Run other = start(sink(), "other", Run.IDS);

        events.commit(1);
        other.commit(2, 3);
        expireAllButTheCurrentSnapshot();
        events.commit(4, 5);

        assertThat(Run.storedOffset(sink())).contains(3L);
        assertThat(other.committer.position().orElseThrow().source().offsets()).containsValue(2L);
        assertThat(ids()).containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    @Test
    void thePositionAndItsFenceSurviveCompactionAndExpiry() throws Exception {
        Run old = start();
        Run.Commit stale = old.prepare(9);
        Run.Commit landed = start().prepare(1, 2);
        long snapshot = landed.send();
        compact();
        compact();
        expireAllButTheCurrentSnapshot();

        assertThat(landed.send()).isEqualTo(snapshot);
        assertThatThrownBy(stale::send).isInstanceOf(PositionConflictException.class);
        start().commit(3);

        assertThat(Run.storedOffset(sink())).contains(3L);
        assertThat(ids()).containsExactly(1L, 2L, 3L);
    }

    @Test
    void aRollbackTakesThePositionBackWithTheRows() {
        Run run = start();
        long first = run.commit(1);
        run.commit(2);

        table().manageSnapshots().rollbackTo(first).commit();

        assertThatThrownBy(() -> run.commit(3)).isInstanceOf(PositionConflictException.class);
        assertThat(Run.storedOffset(sink())).contains(1L);
    }

    @Test
    void aReplacedTableHasNoPosition() {
        start().commit(1);

        connection()
                .catalog()
                .newReplaceTableTransaction(identifier(), Run.IDS, false)
                .commitTransaction();
        assertThat(Run.storedOffset(sink())).isEmpty();
        table().newAppend().commit();
        assertThat(Run.storedOffset(sink())).isEmpty();

        start().commit(1);
        assertThat(ids()).containsExactly(1L);
    }

    @Test
    void filesNeverEnterATableThatWasDroppedAndCreatedAgain() {
        Run.Commit commit = start().prepare(1);
        connection().catalog().dropTable(identifier(), false);

        assertThatThrownBy(commit::send)
                .isInstanceOf(PipelineException.class)
                .isNotInstanceOf(TransientException.class)
                .hasMessageContainingAll(name, "was dropped or renamed");
        Run fresh = start();
        assertThatThrownBy(commit::send).hasMessageContainingAll("dropped and created again", fresh.destination);
        assertThatThrownBy(() -> fresh.commit(commit.staged)).hasMessageContaining("dropped and created again");

        assertThat(ids()).isEmpty();
    }

    @Test
    void theWriterFactoryAndStagedFilesTravelAsBytes() {
        Run run = start(sink().partitionedBy("bucket(2, id)"), "events", Run.IDS);
        SinkWriter.Factory factory = travel(run.committer.writerFactory());

        try (SinkWriter writer = factory.open(() -> Run.MEMORY)) {
            writer.write(Rows.batch(Run.IDS, List.of(Rows.row(1L), Rows.row(3L))));
            run.commit(travel(writer.flush()));
        }

        assertThat(ids()).containsExactly(1L, 3L);
        assertThat(travel(sink())).hasToString(sink().toString());
    }

    private static <T> T travel(T value) {
        return SerializationUtil.deserializeFromBytes(SerializationUtil.serializeToBytes(value));
    }
}
