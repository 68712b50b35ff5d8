package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.TransientException;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.Test;

class WriterTest extends HookedCatalogTest {
    private static final Schema EVENTS = Schemas.parse("id long, shard long, text string");

    private final Random random = new Random(1);
    private long nextId;

    @Test
    void filesRollAtTheTargetSizeAndTheWriterIsThenFull() {
        Run run = start(sink().property("write.target-file-size-bytes", "100000"), "events", EVENTS);
        try (SinkWriter writer = run.writer()) {
            writer.write(events(100, id -> 0));
            assertThat(writer.isFull()).isFalse();
            writer.write(events(30_000, id -> 0));
            assertThat(writer.isFull()).isTrue();
            run.commit(writer.flush());
            assertThat(writer.isFull()).isFalse();
            assertThat(writer.flush()).isEmpty();
        }

        assertThat(Rows.files(table()))
                .hasSizeGreaterThan(4)
                .allSatisfy(file -> assertThat(file.fileSizeInBytes()).isLessThan(130_000));
        assertEveryRowIsThereOnce();
    }

    @Test
    void noTwoWritersOrFlushesUseOneFileName() {
        Run run = start(sink(), "events", EVENTS);
        SinkWriter.Factory factory = run.committer.writerFactory();
        for (int attempt = 0; attempt < 2; attempt++) {
            try (SinkWriter writer = factory.open(() -> Run.MEMORY)) {
                for (int flush = 0; flush < 2; flush++) {
                    writer.write(events(1, id -> 0));
                    run.commit(writer.flush());
                }
            }
        }

        assertThat(Rows.filesUnder(directory, ".parquet")).hasSize(4);
        assertEveryRowIsThereOnce();
    }

    @Test
    void aWriterWhoseFileFailedToCloseStaysFailedAndDeletesItsFiles() {
        SinkWriter writer =
                start(sink().partitionedBy("shard"), "events", EVENTS).writer();
        writer.write(events(100, id -> id % 2));
        FaultyFileIO.onClose = location -> {
            if (location.contains("shard=1")) {
                throw new IOException("upload failed");
            }
        };

        Throwable failure = catchThrowable(writer::flush);
        FaultyFileIO.reset();

        assertThat(failure).isInstanceOf(TransientException.class).hasMessageContaining("upload failed");
        assertThatThrownBy(writer::flush).isSameAs(failure);
        assertThatThrownBy(() -> writer.write(events(1, id -> 0))).isSameAs(failure);
        writer.close();
        assertThat(Rows.filesUnder(directory, ".parquet")).isEmpty();
    }

    @Test
    void aFlushClosesFilesSideBySideAndWaitsForThemAll() {
        Run run = start(sink().partitionedBy("shard"), "events", EVENTS);
        Phaser together = new Phaser(4);
        AtomicLong stored = new AtomicLong();
        FaultyFileIO.onClose = location -> {
            try {
                together.awaitAdvanceInterruptibly(together.arrive(), 1, TimeUnit.MINUTES);
            } catch (InterruptedException | TimeoutException e) {
                throw new IOException(e);
            }
            stored.incrementAndGet();
        };

        assertThat(run.stage(events(400, id -> id % 4))).hasSize(4);
        assertThat(stored).hasValue(4);
    }

    @Test
    void aBadRecordLeavesTheWriterUsableWithNothingOfItsBatch() {
        sink().partitionedBy("shard").create("id long not null, shard long, text string");
        Run run = start(sink(), "events", EVENTS);
        try (SinkWriter writer = run.writer()) {
            writer.write(events(10, id -> id % 2));
            Batch bad = Rows.batch(EVENTS, List.of(Rows.row(-1L, 7L, "good"), Rows.row(null, 8L, "bad")));
            assertThatThrownBy(() -> writer.write(bad)).isInstanceOf(BadRecordException.class);
            writer.write(events(10, id -> id % 2));
            run.commit(writer.flush());
        }

        assertEveryRowIsThereOnce();
    }

    @Test
    void aDeniedWriteWillNotPassAndIsNoBadRecord() {
        Run run = start(sink(), "events", EVENTS);
        FaultyFileIO.onClose = location -> {
            throw new AccessDeniedException(location);
        };

        assertThatThrownBy(() -> run.stage(events(1, id -> 0))).isExactlyInstanceOf(PipelineException.class);
    }

    @Test
    void closingKeepsWhatWasFlushedAndDiscardingDeletesIt() {
        Run run = start(sink(), "events", EVENTS);
        List<Staged> staged = run.stage(events(10, id -> 0));
        assertThat(Rows.filesUnder(directory, ".parquet")).hasSize(1);

        run.committer.discard(staged);

        assertThat(Rows.filesUnder(directory, ".parquet")).isEmpty();
    }

    @Test
    void scatteredRowsThatExceedTheBudgetStillMakeOneFileForEachPartition() {
        Run run = start(sink().partitionedBy("shard"), "events", EVENTS);
        try (SinkWriter writer = run.committer.writerFactory().open(() -> 2 << 20)) {
            for (int i = 0; i < 60; i++) {
                writer.write(events(1000, id -> random.nextInt(150)));
            }
            run.commit(writer.flush());
        }

        assertThat(Rows.files(table())).hasSize(150);
        assertThat(FaultyFileIO.MOST_OPEN_STREAMS).hasValue(1);
        assertThat(Rows.read(table(), Expressions.equal("shard", 7L)))
                .hasSizeBetween(300, 500)
                .extracting(row -> (Long) row.getField("id"))
                .isSorted();
        assertEveryRowIsThereOnce();
    }

    @Test
    void openStreamsAreCappedHoweverLargeTheBudget() {
        IcebergTable sink = sink().partitionedBy("shard").property("write.parquet.row-group-size-bytes", "2048");
        Run run = start(sink, "events", EVENTS);
        try (SinkWriter writer = run.committer.writerFactory().open(() -> Long.MAX_VALUE)) {
            for (int i = 0; i < 130; i++) {
                writer.write(events(500, id -> id / 500));
            }
            assertThat(FaultyFileIO.OPEN_STREAMS).hasValue(100);
            run.commit(writer.flush());
        }

        assertThat(FaultyFileIO.MOST_OPEN_STREAMS).hasValue(100);
        assertThat(Rows.files(table())).hasSize(130);
        assertEveryRowIsThereOnce();
    }

    @Test
    void whenTheBudgetFallsOpenFilesGiveUpTheirMemoryAndKeepTheirRows() {
        Run run = start(sink().partitionedBy("shard"), "events", EVENTS);
        AtomicLong budget = new AtomicLong(Run.MEMORY);
        try (SinkWriter writer = run.committer.writerFactory().open(budget::get)) {
            writer.write(events(8000, id -> id % 4));
            assertThat(Rows.filesUnder(directory, ".parquet")).isEmpty();

            budget.set(1);
            writer.write(events(1000, id -> id % 4));

            assertThat(Rows.filesUnder(directory, ".parquet")).hasSize(4);
            assertThat(FaultyFileIO.OPEN_STREAMS).hasValue(0);
            writer.write(events(1000, id -> id % 50));
            run.commit(writer.flush());
        }

        assertEveryRowIsThereOnce();
    }

    @Test
    void aWriterIsFullOnceKeepingTrackOfPartitionsCrowdsItsBudget() {
        Run run = start(sink().partitionedBy("shard"), "events", EVENTS);
        try (SinkWriter writer = run.committer.writerFactory().open(() -> 12 << 20)) {
            writer.write(events(1000, id -> id));
            assertThat(writer.isFull()).isFalse();
            writer.write(events(22_000, id -> id));
            assertThat(writer.isFull()).isTrue();
        }
    }

    @Test
    void manyFilesAreHandedOverInManifestsAndGetTheirRowIds() {
        // The wider the table, the fewer files it takes.
        String wide = LongStream.range(0, 397).mapToObj(i -> ", c" + i + " int").collect(Collectors.joining());
        Schema schema = Schemas.parse("id long, shard long, text string" + wide);
        start(sink().partitionedBy("shard").property("format-version", "3"), "creator", schema);
        Run run = start(sink(), "events", EVENTS);
        List<Staged> staged = SerializationUtil.deserializeFromBytes(
                SerializationUtil.serializeToBytes(run.stage(events(70, id -> id % 35))));
        List<Staged> unwanted = run.stage(Rows.batch(
                EVENTS,
                LongStream.range(0, 30).mapToObj(id -> Rows.row(id, id, "")).toList()));

        run.commit(staged);
        run.committer.discard(unwanted);
        run.commit(run.stage(events(3, id -> 0)));

        Table table = table();
        List<DataFile> files = new ArrayList<>(Rows.files(table));
        assertThat(staged).as("a manifest of 30 files, and 5 files").hasSize(6);
        assertThat(Rows.filesUnder(directory, ".parquet")).hasSize(36);
        assertThat(table.currentSnapshot().summary())
                .containsEntry("total-records", "73")
                .containsEntry(
                        "total-files-size",
                        "" + files.stream().mapToLong(DataFile::fileSizeInBytes).sum());
        assertThat(files.stream()
                        .flatMap(file -> LongStream.range(file.firstRowId(), file.firstRowId() + file.recordCount())
                                .boxed()))
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, 73).boxed().toList());
        assertEveryRowIsThereOnce();
    }

    private Batch events(int count, LongUnaryOperator shardOfId) {
        List<List<Object>> rows = new ArrayList<>();
        for (int i = 0; i < count; i++, nextId++) {
            rows.add(Rows.row(nextId, shardOfId.applyAsLong(nextId), text(nextId)));
        }
        return Rows.batch(EVENTS, rows);
    }

    private static String text(long id) {
        Random random = new Random(id);
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }

    private void assertEveryRowIsThereOnce() {
        List<Record> rows = Rows.read(table());
        assertThat(rows).allMatch(row -> row.getField("text").equals(text((Long) row.getField("id"))));
        assertThat(rows.stream().map(row -> (Long) row.getField("id")).sorted().toList())
                .isEqualTo(LongStream.range(0, nextId).boxed().toList());
    }
}
