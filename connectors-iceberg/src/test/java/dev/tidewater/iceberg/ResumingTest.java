package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.SourceTable.discover;
import static dev.tidewater.iceberg.SourceTable.flow;
import static dev.tidewater.iceberg.SourceTable.ids;
import static dev.tidewater.iceberg.SourceTable.range;
import static dev.tidewater.iceberg.SourceTable.rowsOf;
import static dev.tidewater.iceberg.SourceTable.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Fault;
import dev.tidewater.testkit.Faults;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.Row;
import dev.tidewater.testkit.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that stop part-way through a snapshot, and the splits that let them go on. */
class ResumingTest {
    private static final int ROWS = 30_000;

    private final MemorySink sink = MemorySink.create();
    private final Faults faults = Faults.create();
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
    void aKilledRunGoesOnMidFileInItsOwnSnapshotAlthoughTheTableWasCompacted() {
        DataFile file = words.words(0, ROWS);
        words.append(file);
        killPartWay(words.flow());
        words.table.newRewrite().deleteFile(file).addFile(words.words(0, ROWS)).commit();
        words.appendWords(ROWS, ROWS + 5);

        RunResult rest = run(words.flow(), sink);

        assertThat(ids(sink)).isEqualTo(range(0, ROWS + 5));
        assertThat(rest.rowsRead()).isLessThan(ROWS);
    }

    @Test
    void aStreamWritesEachRowOnceThroughFaultsAtEveryStep() {
        words.appendWords(0, ROWS);
        List<Fault> injected = Stream.of(Step.DISCOVER, Step.READ, Step.WRITE, Step.BEFORE_COMMIT, Step.AFTER_COMMIT)
                .map(step -> faults.at(step).after(1).times(2).failTransiently())
                .toList();
        Pipeline copy = flow(faults.around(words.source().stream()))
                .write(faults.around(sink.fullAt(1)))
                .commitEvery(Duration.ofMillis(50));

        try (Job job = EmbeddedEngine.create().parallelism(2).start(copy)) {
            for (int i = 0; i < 5; i++) {
                words.appendWords(ROWS + 10L * i, ROWS + 10L * i + 10);
            }
            Eventually.until(job, "every row is in", () -> sink.rows().size() >= ROWS + 50);
        }

        assertThat(injected).allMatch(Fault::hasStruck);
        assertThat(ids(sink)).isEqualTo(range(0, ROWS + 50));
    }

    @Test
    void aBoundedRunRecoversIntoItsSnapshotAlthoughTheTableWasOverwrittenMeanwhile() {
        DataFile file = words.words(0, 10);
        words.append(file);
        try (Coordinator run = Coordinator.submit(words.flow().write(sink), true)) {
            run.claim();
            words.table
                    .newOverwrite()
                    .deleteFile(file)
                    .addFile(words.words(50, 51))
                    .commit();

            finish(run, run.claim());
        }

        assertThat(ids(sink)).isEqualTo(range(0, 10));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRunThatTakesOverDoesNotReadAgainWhatTheOldOneBeganAfterItsSubmission(boolean bounded) {
        words.appendWords(0, 1);
        Pipeline copy = flow(words.source().stream()).write(sink);
        try (Coordinator old = Coordinator.submit(copy, false)) {
            Claim claim = old.claim();
            finish(old, claim);
            words.append(words.words(1, 2), words.words(2, 3));
            List<Assignment> found = old.findNewSplits();
            words.appendWords(3, 4);

            try (Coordinator next = Coordinator.submit(copy, bounded)) {
                finish(old, new Claim(claim.tasks(), found.subList(0, 1), false));
                finish(next, next.claim());
            }
        }

        assertThat(ids(sink)).isEqualTo(range(0, 4));
    }

    @Test
    void theExpiryOfASnapshotThatIsHalfReadIsReported() {
        long begun = words.appendWords(0, ROWS);
        killPartWay(words.flow());
        words.appendWords(ROWS, ROWS + 1);
        words.expire(begun);

        assertThatThrownBy(() -> run(words.flow(), sink))
                .hasMessageContainingAll("part-way through snapshot " + begun, "has expired", "new pipeline name");
    }

    @Test
    void aSnapshotThatWasClaimedAndNeverBegunMayExpire() {
        long claimed = words.appendWords(0, 2);
        try (Coordinator run = Coordinator.submit(words.flow().write(sink), true)) {
            run.claim();
        }
        words.appendWords(2, 4);
        words.expire(claimed);

        run(words.flow(), sink);

        assertThat(ids(sink)).isEqualTo(range(0, 4));
        assertThat(sink.offsets("copy")).isEmpty();
    }

    @Test
    void aFilterMayBeAddedPartWay() {
        words.appendWords(0, ROWS);
        words.appendWords(ROWS, 2 * ROWS);
        killPartWay(words.flow());

        run(words.flow().filter("id < " + ROWS), sink);

        assertThat(ids(sink)).isEqualTo(range(0, ROWS));
    }

    @Test
    void aFilterThatChoosesOtherFilesPartWayIsRefused() {
        words.append(words.words(0, ROWS), words.words(ROWS, ROWS + 1));
        killPartWay(words.flow().filter("id < " + ROWS));

        assertThatThrownBy(() -> run(words.flow(), sink)).hasMessageContaining("its filter");
    }

    @Test
    void aStepThatALaterOneOvertookIsFoundAgain() {
        Source stream = words.source().stream();
        words.appendWords(0, 1);
        Map<String, Long> offsets = new HashMap<>();
        Discovery first;
        try (SplitEnumerator enumerator = stream.openEnumerator()) {
            first = enumerator.discover(Optional.empty());
            SourcePosition claimed = new SourcePosition(first.identity(), Map.of());
            // The steps get: one row of two, nothing, nothing, both rows.
            for (int step = 0; step < 4; step++) {
                words.appendWords(1 + 2L * step, 3 + 2L * step);
                SplitRange found = enumerator.discoverMore(claimed).backlog().get(0);
                if (step % 3 == 0) {
                    offsets.put(found.split().id(), step == 0 ? 1 : found.to());
                }
            }
        }
        SourcePosition stored = stream.compact(new SourcePosition(first.identity(), offsets));

        List<SplitRange> rest = discover(stream, stored).backlog();

        assertThat(rowsOf(stream, rest)).map(row -> row.values().get(0)).containsExactly(0L, 2L, 3L, 4L, 5L, 6L);
        rest.forEach(range -> offsets.put(range.split().id(), range.to()));
        SourcePosition finished = stream.compact(new SourcePosition(first.identity(), offsets));
        assertThat(finished.offsets()).isEmpty();
        assertThat(finished.identity()).containsEntry("snapshot", Long.toString(words.current()));
    }

    @Test
    void manyFilesShareFewSplitsWhichResumeAtAnyRow() {
        words.in(FileFormat.AVRO)
                .append(LongStream.range(0, 150)
                        .mapToObj(i -> words.words(2 * i, 2 * i + 2))
                        .toArray(DataFile[]::new));
        Source source = words.source();
        List<SplitRange> backlog = discover(source, null).backlog();
        List<Row> rows = rowsOf(source, backlog);

        assertThat(backlog).hasSize(64);
        assertThat(ids(rows.stream().map(Row::values).toList())).isEqualTo(range(0, 300));
        SplitRange whole = backlog.get(0);
        for (int from = 1; from < whole.to(); from++) {
            assertThat(rowsOf(source, List.of(new SplitRange(whole.split(), from, whole.to()))))
                    .isEqualTo(rows.subList(from, (int) whole.to()));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
    void aLargeFileIsSharedAmongSplitsWithItsDeletes(FileFormat format) throws IOException {
        words.table
                .updateProperties()
                .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "20000")
                .set(TableProperties.ORC_STRIPE_SIZE_BYTES, "20000")
                .commit();
        DataFile file = words.in(format).words(0, ROWS);
        words.append(file);
        words.deletePositions(file, 0, ROWS - 1);
        words.table
                .updateProperties()
                .set(TableProperties.SPLIT_SIZE, Long.toString(file.fileSizeInBytes() / 3))
                .commit();
        Source source = words.source();
        List<SplitRange> backlog = discover(source, null).backlog();

        List<Row> rows = rowsOf(source, backlog);

        assertThat(ids(rows.stream().map(Row::values).toList())).isEqualTo(range(1, ROWS - 1));
        assertThat(rows.stream().map(Row::split).distinct()).hasSize(3);
        SplitRange last = backlog.get(2);
        assertThat(rowsOf(source, List.of(new SplitRange(last.split(), ROWS - 11, last.to()))))
                .isEqualTo(rows.subList(rows.size() - 10, rows.size()));
    }

    private void killPartWay(Flow flow) {
        faults.at(Step.BEFORE_COMMIT).after(1).failPermanently();
        assertThatThrownBy(() -> EmbeddedEngine.create().parallelism(1).run(flow.write(faults.around(sink.fullAt(1)))))
                .isInstanceOf(PipelineException.class);
        assertThat(sink.rows().size()).isBetween(1, ROWS - 1);
    }

    private static void finish(Coordinator run, Claim claim) {
        run.commit(List.of(SideTables.readAll(claim)));
    }
}
