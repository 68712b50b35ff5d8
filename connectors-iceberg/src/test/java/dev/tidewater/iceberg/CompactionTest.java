package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.SourceTable.WORDS;
import static dev.tidewater.iceberg.SourceTable.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.tidewater.iceberg.Maintenance.Compacted;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompactionTest {
    @TempDir
    Path directory;

    private SourceTable source;

    @AfterEach
    void close() {
        source.close();
    }

    @Test
    void smallFilesBecomeOneWithTheirRowsInOrder() {
        create(2);
        appendTens(5);

        Compacted done = maintenance().compact();

        assertThat(ids()).isEqualTo(range(0, 50));
        assertThat(done).isEqualTo(new Compacted(5, 1, 0, 0, files().get(0).fileSizeInBytes(), List.of()));
        assertThat(source.table.currentSnapshot().operation()).isEqualTo(DataOperations.REPLACE);
        long snapshot = source.current();
        assertThat(maintenance().compact().dataFilesAdded()).isZero();
        assertThat(source.table.currentSnapshot().snapshotId()).isEqualTo(snapshot);
    }

    @Test
    void filesAreFilledUpToTheTargetSizeAndThenLeftAlone() {
        create(2);
        long size = appendTens(12).get(5).fileSizeInBytes();
        source.table
                .updateProperties()
                .set(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Long.toString(size * 9 / 2))
                .commit();

        assertThat(maintenance().compact().dataFilesAdded()).isEqualTo(3);

        source.table
                .updateProperties()
                .set(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Long.toString(size))
                .commit();
        assertThat(maintenance().compact().dataFilesAdded()).isZero();
        assertThat(ids()).containsExactlyInAnyOrderElementsOf(range(0, 120));
    }

    @ParameterizedTest(name = "format version {0}, sorted {1}")
    @CsvSource({"2, false", "3, false", "2, true", "3, true"})
    void rowsThatAreDeletedDuringTheRewriteStayDeleted(int version, boolean sorted) throws IOException {
        create(version);
        if (sorted) {
            source.table.replaceSortOrder().desc("id").commit();
        }
        List<DataFile> files = appendTens(3);
        source.deletePositions(files.get(0), 0, 4);

        Compacted done = maintenance()
                .on(new Meanwhile(() -> {
                    source.deletePositions(files.get(1), 0, 9);
                    source.deletePositions(files.get(2), 5);
                    source.appendWords(30, 32);
                }))
                .compact();

        assertThat(ids()).containsExactlyInAnyOrderElementsOf(without(range(0, 32), 0, 4, 10, 19, 25));
        assertThat(done).isEqualTo(new Compacted(3, 1, 3, 1, done.bytesWritten(), List.of()));
    }

    @Test
    void deletesThatSeveralFilesShareAreCarriedOverToo() {
        create(2);
        List<DataFile> files = appendTens(2);

        maintenance()
                .on(new Meanwhile(() -> {
                    DataFile later = source.words(20, 30);
                    source.append(later);
                    deleteInOneFile(3, files.get(0), files.get(1), later);
                }))
                .compact();

        assertThat(ids()).containsExactlyInAnyOrderElementsOf(without(range(0, 30), 3, 13, 23));
        assertThat(files()).hasSize(2);
    }

    @Test
    void equalityDeletesAreAppliedAndThoseThatArriveMeanwhileStillApply() throws IOException {
        create(2);
        appendTens(2);
        deleteByKey(1);

        maintenance().on(new Meanwhile(() -> deleteByKey(12))).compact();
        assertThat(ids()).isEqualTo(without(range(0, 20), 1, 12));
        assertThat(source.table.currentSnapshot().summary()).containsEntry("total-delete-files", "1");

        maintenance().compact();
        assertThat(ids()).isEqualTo(without(range(0, 20), 1, 12));
        assertThat(source.table.currentSnapshot().summary()).containsEntry("total-delete-files", "0");
    }

    @Test
    void theDeletesOfALargeFileAreMergedWithoutRewritingIt() throws IOException {
        create(2);
        Random random = new Random(1);
        DataFile large = source.file(range(0, 1_000).stream()
                .map(id -> source.record(id, new BigInteger(10_000, random).toString(32)))
                .toList());
        source.append(large);
        for (int position = 0; position < 3; position++) {
            source.deletePositions(large, position);
        }

        assertThat(maintenance().on(new Meanwhile()).compact()).isEqualTo(new Compacted(0, 0, 3, 1, 0, List.of()));
        assertThat(ids()).isEqualTo(range(3, 1_000));
    }

    @Test
    void aFileWhoseRowsAreAllDeletedGoesWithItsDeletes() throws IOException {
        create(3);
        source.deletePositions(appendTens(1).get(0), LongStream.range(0, 10).toArray());

        assertThat(maintenance().compact()).isEqualTo(new Compacted(1, 0, 1, 0, 0, List.of()));
        assertThat(files()).isEmpty();
    }

    @Test
    void aRollbackDuringTheRewriteBringsItsRowsBack() throws IOException {
        create(2);
        List<DataFile> files = appendTens(2);
        long whole = source.current();
        source.deletePositions(files.get(0), 1);

        maintenance()
                .on(new Meanwhile(
                        () -> source.table.manageSnapshots().rollbackTo(whole).commit()))
                .compact();

        assertThat(ids()).isEqualTo(range(0, 20));
        assertThat(compactedFilesOnDisk()).hasSize(1);
    }

    @Test
    void aFileThatIsRemovedMeanwhileDoesNotComeBack() {
        create(2);
        List<DataFile> files = appendTens(3);

        maintenance()
                .on(new Meanwhile(
                        () -> source.table.newDelete().deleteFile(files.get(0)).commit()))
                .compact();

        assertThat(ids()).isEqualTo(range(10, 30));
        assertThat(compactedFilesOnDisk()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aFileThatLosesItsLastRowMeanwhileCostsNoSecondRewrite(int version) throws IOException {
        create(version);
        List<DataFile> files = appendTens(3);
        source.deletePositions(files.get(0), LongStream.range(0, 9).toArray());
        source.deletePositions(files.get(1), 0);

        maintenance()
                .on(new Meanwhile(
                        () -> source.table.newDelete().deleteFile(files.get(0)).commit(),
                        () -> fail("It was rewritten again")))
                .compact();

        assertThat(ids()).isEqualTo(range(11, 30));
        assertThat(files()).hasSize(1);
    }

    @Test
    void rowsKeepTheirIdsAndLastUpdatesThroughTwoCompactions() throws IOException {
        create(3);
        source.deletePositions(appendTens(3).get(1), 2);
        List<Record> before = withLineage();
        assertThat(before).allSatisfy(row -> assertThat(row.getField("_row_id")).isEqualTo(row.getField("id")));

        maintenance().compact();
        assertThat(withLineage()).containsExactlyInAnyOrderElementsOf(before);

        source.appendWords(30, 40);
        List<Record> more = withLineage();
        maintenance().compact();
        assertThat(withLineage()).containsExactlyInAnyOrderElementsOf(more);
        assertThat(files()).hasSize(1);
    }

    @Test
    void aSortedTableGetsSortedFilesThatSaySo() {
        create(2);
        source.table
                .replaceSortOrder()
                .asc(Expressions.truncate("word", 1), NullOrder.NULLS_LAST)
                .desc("id")
                .commit();
        source.append(source.record(1L, "bb"), source.record(2L, null), source.record(3L, "az"));
        source.append(source.record(4L, "bc"), source.record(0L, "aa"));

        maintenance().compact();

        assertThat(ids()).containsExactly(3L, 0L, 4L, 1L, 2L);
        assertThat(files().get(0).sortOrderId())
                .isEqualTo(source.table.sortOrder().orderId());
    }

    @Test
    void filesStayInThePartitionsThatTheyWereWrittenFor() {
        create(2);
        appendTens(2);
        source.table.updateSpec().addField("word").commit();
        for (long id = 20; id < 26; id++) {
            source.append(source.record(id, id % 2 == 0 ? "even" : null));
        }

        maintenance().compact();

        assertThat(ids()).containsExactlyInAnyOrderElementsOf(range(0, 26));
        assertThat(files())
                .extracting(file -> file.specId() + ":" + file.recordCount())
                .containsExactlyInAnyOrder("0:20", "1:3", "1:3");
        assertThat(Rows.read(source.table, Expressions.equal("word", "even"))).hasSize(3);
    }

    @Test
    void filesOfOlderSchemasAndOtherFormatsKeepTheirValues() {
        source = SourceTable.of(directory, Schemas.parse("id int, old string, point struct<x: int>"));
        Type point = source.table.schema().findType("point");
        source.append(source.record(1, "a", Rows.struct(point, 7)));
        source.in(FileFormat.AVRO).append(source.record(2, "b", null));
        source.table
                .updateSchema()
                .updateColumn("id", Types.LongType.get())
                .renameColumn("old", "renamed")
                .addColumn("point", "y", Types.IntegerType.get())
                .commit();
        source.table.updateSchema().addColumn("old", Types.StringType.get()).commit();
        source.in(FileFormat.PARQUET).append(source.record(3L, "c", null, "new"));
        List<Record> before = Rows.read(source.table);

        maintenance().compact();

        assertThat(files()).hasSize(1);
        assertThat(Rows.read(source.table)).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void onlyTheNamedBranchIsCompacted() {
        create(2);
        appendTens(3);
        source.table.manageSnapshots().createBranch("audit").commit();

        assertThat(source.source().branch("audit").maintenance().compact().dataFilesRemoved())
                .isEqualTo(3);

        assertThat(files()).hasSize(3);
        assertThat(source.table.snapshot("audit").summary()).containsEntry("total-data-files", "1");
        assertThatThrownBy(() -> source.source().branch("typo").maintenance().compact())
                .hasMessage("Table local.db.t has no branch 'typo'");
    }

    @Test
    void aTableThatWeCannotWriteIsLeftAloneWithTheReason() {
        create(1);
        appendTens(2);

        assertThat(maintenance().compact().notes()).singleElement().asString().contains("format-version is 1");
        assertThat(files()).hasSize(2);
        assertThatThrownBy(() -> source.lake.table("db.none").maintenance().run())
                .hasMessage("Table local.db.none does not exist");
    }

    @Test
    void aDamagedFileIsNamedAndOtherPartitionsAreStillCompacted() throws IOException {
        source = new SourceTable(
                directory,
                "t",
                WORDS,
                PartitionSpec.builderFor(WORDS).identity("word").build(),
                Map.of());
        DataFile damaged = source.file(List.of(source.record(0L, "bad")));
        source.append(damaged);
        Stream.of("bad", "good", "good").forEach(word -> source.append(source.record(1L, word)));
        Files.write(Path.of(damaged.location().replace("file:", "")), new byte[(int) damaged.fileSizeInBytes()]);

        assertThatThrownBy(() -> maintenance().compact()).hasMessageContaining(damaged.location());

        assertThat(files()).hasSize(3);
        assertThat(compactedFilesOnDisk()).hasSize(1);
    }

    private void create(int version) {
        source = new SourceTable(
                directory, "t", WORDS, PartitionSpec.unpartitioned(), Map.of("format-version", "" + version));
    }

    private Maintenance maintenance() {
        return source.source().maintenance();
    }

    private List<DataFile> appendTens(int count) {
        List<DataFile> files = LongStream.range(0, count)
                .mapToObj(i -> source.words(i * 10, i * 10 + 10))
                .toList();
        files.forEach(source::append);
        return files;
    }

    private void deleteByKey(long id) throws IOException {
        Schema key = WORDS.select("id");
        source.table
                .newRowDelta()
                .addDeletes(source.equalityDeletes("id", key, Rows.struct(key.asStruct(), id)))
                .commit();
    }

    private void deleteInOneFile(long position, DataFile... files) throws IOException {
        PositionDeleteWriter<Record> writer = new GenericFileWriterFactory.Builder(source.table)
                .build()
                .newPositionDeleteWriter(
                        OutputFileFactory.builderFor(source.table, 0, 0).build().newOutputFile(),
                        source.table.spec(),
                        null);
        try (writer) {
            Stream.of(files)
                    .map(DataFile::location)
                    .sorted()
                    .forEach(
                            file -> writer.write(PositionDelete.<Record>create().set(file, position)));
        }
        source.table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
    }

    private List<DataFile> files() {
        source.table.refresh();
        return Rows.files(source.table);
    }

    private List<Path> compactedFilesOnDisk() {
        return Rows.filesUnder(directory, ".parquet").stream()
                .filter(file -> file.getFileName().toString().startsWith("compacted-"))
                .toList();
    }

    private List<Long> ids() {
        source.table.refresh();
        return Rows.read(source.table).stream().map(row -> (Long) row.get(0)).toList();
    }

    private List<Record> withLineage() {
        source.table.refresh();
        Schema schema = MetadataColumns.schemaWithRowLineage(WORDS);
        return Rows.toList(IcebergGenerics.read(source.table).project(schema).build()).stream()
                .map(row -> Rows.struct(schema.asStruct(), row.get(0), row.get(1), row.get(2), row.get(3)))
                .toList();
    }

    private static List<Long> without(List<Long> ids, long... gone) {
        return ids.stream()
                .filter(id -> LongStream.of(gone).noneMatch(one -> one == id))
                .toList();
    }
}
