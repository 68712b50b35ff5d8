package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.SourceTable.flow;
import static dev.tidewater.iceberg.SourceTable.ids;
import static dev.tidewater.iceberg.SourceTable.range;
import static dev.tidewater.iceberg.SourceTable.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.TransientException;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.MemorySink;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Second runs and streams: what is read when a table has changed. */
class FollowingTest {
    private final MemorySink sink = MemorySink.create();
    private SourceTable words;

    @TempDir
    Path directory;

    @BeforeEach
    void createTable() {
        words = SourceTable.of(directory, SourceTable.WORDS);
    }

    @AfterEach
    void close() {
        words.close();
    }

    @Test
    void aSecondRunCopiesOnlyWhatWasAppendedSince() {
        run(words.flow(), sink);
        words.appendWords(0, 3);
        run(words.flow(), sink);
        run(words.flow(), sink);
        words.appendWords(3, 5);
        long last = words.appendWords(5, 6);
        run(words.flow(), sink);

        assertThat(ids(sink)).isEqualTo(range(0, 6));
        assertThat(position().offsets()).isEmpty();
        assertThat(position().identity()).containsEntry("snapshot", Long.toString(last));
    }

    @Test
    void aStreamReadsTheContentsAndThenEachAppend() {
        DataFile first = words.words(0, 4);
        words.append(first);
        words.table.newOverwrite().deleteFile(first).addFile(words.words(0, 3)).commit();

        try (Job job = start(words.source().stream())) {
            Eventually.until(job, "the contents are in", () -> sink.rows().size() >= 3);
            words.appendWords(3, 5);
            words.appendWords(5, 8);
            Eventually.until(job, "the appends are in", () -> sink.rows().size() >= 8);
        }

        assertThat(ids(sink)).isEqualTo(range(0, 8));
        assertThat(position().offsets()).isEmpty();
    }

    @Test
    void nowIsFixedAtTheVeryFirstStart() {
        words.appendWords(0, 3);
        run(flow(words.source().streamFromNow()), sink);
        words.appendWords(3, 5);
        run(flow(words.source().streamFromNow()), sink);

        assertThat(ids(sink)).isEqualTo(range(3, 5));
    }

    @Test
    void aStreamStartsAfterAGivenSnapshot() {
        long first = words.appendWords(0, 3);
        words.appendWords(3, 5);

        assertThat(ids(SourceTable.read(words.source().streamAfter(first)))).isEqualTo(range(3, 5));
        assertThatThrownBy(() -> SourceTable.read(words.source().streamAfter(7)))
                .hasMessageContaining("has no snapshot 7 to stream after");
    }

    @Test
    void aStreamFollowsABranch() {
        long first = words.appendWords(0, 2);
        words.table.manageSnapshots().createBranch("audit", first).commit();
        run(flow(words.source().atBranch("audit").stream()), sink);
        words.appendWords(100, 102);
        words.table.newAppend().appendFile(words.words(2, 4)).toBranch("audit").commit();
        run(flow(words.source().atBranch("audit").stream()), sink);

        assertThat(ids(sink)).isEqualTo(range(0, 4));
    }

    @Test
    void aRunningStreamThatMeetsAnUpsertFailsAndNamesTheSnapshot() throws IOException {
        words.appendWords(0, 3);
        try (Job job = start(words.source().stream())) {
            Eventually.until(job, "the contents are in", () -> sink.rows().size() >= 3);
            long upsert = upsert(1);

            assertThatThrownBy(job::await)
                    .isInstanceOf(PipelineException.class)
                    .hasMessageContainingAll("Snapshot " + upsert, "overwrite", "skipDeletesAndOverwrites()");
        } catch (PipelineException reportedAgainByClose) {
            assertThat(reportedAgainByClose).hasMessageContaining("deletes or overwrites rows");
        }
        assertThat(ids(sink)).isEqualTo(range(0, 3));
    }

    @Test
    void aSecondRunRefusesDeletesUnlessAskedToSkipThem() throws IOException {
        DataFile file = words.words(0, 3);
        words.append(file);
        run(words.flow(), sink);
        long delete = words.deletePositions(file, 0);
        upsert(1);
        words.appendWords(3, 5);

        assertThatThrownBy(() -> run(words.flow(), sink)).hasMessageContaining("Snapshot " + delete);
        assertThat(ids(sink)).isEqualTo(range(0, 3));

        run(flow(words.source().skipDeletesAndOverwrites()), sink);
        assertThat(ids(sink)).isEqualTo(range(0, 5));
        assertThat(position().offsets()).isEmpty();
    }

    @Test
    void compactionsAndEmptySnapshotsArePassedOverAndMoveThePosition() {
        DataFile first = words.words(0, 2);
        DataFile second = words.words(2, 4);
        words.append(first);
        run(flow(words.source().stream()), sink);
        words.append(second);
        words.table
                .newRewrite()
                .deleteFile(first)
                .deleteFile(second)
                .addFile(words.words(0, 4))
                .commit();
        run(flow(words.source().stream()), sink);
        words.table.newAppend().commit();
        words.table.newOverwrite().commit();
        run(flow(words.source().stream()), sink);

        assertThat(ids(sink)).isEqualTo(range(0, 4));
        assertThat(position().identity()).containsEntry("snapshot", Long.toString(words.current()));
    }

    @Test
    void aTableThatAnotherPipelineWritesCanBeFollowed() {
        for (int i = 0; i < 2; i++) {
            words.appendWords(2L * i, 2L * i + 2);
            run(words.flow(), words.lake.table("db.copy"));
            run(flow(words.lake.table("db.copy").stream()), sink);
        }

        assertThat(ids(sink)).isEqualTo(range(0, 4));
    }

    @Test
    void aRestartNeedsNeitherTheFirstSnapshotNorTheLastThatWasRead() {
        long first = words.appendWords(0, 1);
        long second = words.appendWords(1, 2);
        run(flow(words.source().streamAfter(first)), sink);
        long third = words.appendWords(2, 3);
        run(flow(words.source().streamAfter(first)), sink);
        words.appendWords(3, 4);
        words.expire(first, second, third);

        run(flow(words.source().streamAfter(first)), sink);

        assertThat(ids(sink)).isEqualTo(range(1, 4));
    }

    @Test
    void theExpiryOfAnUnreadSnapshotIsReported() {
        long read = words.appendWords(0, 1);
        run(flow(words.source().stream()), sink);
        long unread = words.appendWords(1, 2);
        words.appendWords(2, 3);
        words.expire(read, unread);

        assertThatThrownBy(() -> run(flow(words.source().stream()), sink))
                .isNotInstanceOf(TransientException.class)
                .hasMessageContainingAll("stands at snapshot " + read, "expired", "streamAfter(" + unread + "L)");
        assertThat(ids(SourceTable.read(words.source().streamAfter(unread)))).containsExactly(2L);
    }

    @Test
    void aRollbackPastThePositionIsReported() {
        long first = words.appendWords(0, 1);
        long undone = words.appendWords(1, 2);
        run(words.flow(), sink);
        words.table.manageSnapshots().rollbackTo(first).commit();

        assertThatThrownBy(() -> run(words.flow(), sink)).hasMessageContainingAll("" + undone, "rolled back");
        words.appendWords(2, 3);
        assertThatThrownBy(() -> run(flow(words.source().stream()), sink))
                .hasMessageContainingAll("" + undone, "rolled back");
        assertThat(ids(sink)).isEqualTo(range(0, 2));
    }

    @Test
    void aTableThatWasCreatedAgainIsNotTakenForTheOldOne() {
        words.appendWords(0, 1);
        Flow old = words.flow();
        run(old, sink);
        words.drop();
        try (SourceTable again = SourceTable.of(directory, SourceTable.WORDS)) {
            again.appendWords(0, 1);

            assertThatThrownBy(() -> run(again.flow(), sink)).hasMessageContaining("dropped and created again");
            assertThatThrownBy(() -> SourceTable.read(old)).hasMessageContaining("dropped and created again");
        }
    }

    @Test
    void aColumnThatWidensUnderAFixedSchemaStopsThePipelineUntilItIsBuiltAgain() {
        words.table.updateSchema().addColumn("n", Types.IntegerType.get()).commit();
        words.append(words.record(0L, "a", 1));
        Flow old = flow(words.source().stream());
        run(old, sink);
        words.table.updateSchema().updateColumn("n", Types.LongType.get()).commit();
        words.append(words.record(1L, "b", 1L << 40));

        assertThatThrownBy(() -> run(old, sink)).hasMessageContaining("Column 'n' of table local.db.t has become long");
        assertThat(SourceTable.read(words.source())).contains(List.of(1L, "b", 1L << 40));
    }

    private long upsert(long id) throws IOException {
        Schema key = words.table.schema().select("id");
        words.table
                .newRowDelta()
                .addDeletes(words.equalityDeletes("id", key, Rows.struct(key.asStruct(), id)))
                .addRows(words.words(id, id + 1))
                .commit();
        return words.current();
    }

    private Job start(Source source) {
        return EmbeddedEngine.create().start(flow(source).write(sink).commitEvery(Duration.ofMillis(50)));
    }

    private SourcePosition position() {
        return sink.position("copy").orElseThrow().source();
    }
}
