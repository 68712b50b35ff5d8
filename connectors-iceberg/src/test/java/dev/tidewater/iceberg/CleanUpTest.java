package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.iceberg.Maintenance.Expired;
import dev.tidewater.iceberg.Maintenance.Merged;
import dev.tidewater.iceberg.Maintenance.UnusedFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.OutputFileFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Manifest merging, snapshot expiry, and the removal of old metadata and of orphans. */
class CleanUpTest {
    private static final Duration THREE_DAYS = Duration.ofDays(3);

    @TempDir
    Path directory;

    private SourceTable source;
    private Table table;
    private Maintenance maintenance;

    @BeforeEach
    void create() {
        source = SourceTable.of(directory, SourceTable.WORDS);
        table = source.table;
        maintenance = source.source().maintenance();
    }

    @AfterEach
    void close() {
        source.close();
    }

    @Test
    void manifestsAreMergedOnce() {
        append(4);

        assertThat(maintenance.mergeManifests()).isEqualTo(new Merged(4, 1));
        assertThat(maintenance.mergeManifests()).isEqualTo(new Merged(0, 0));
        assertThat(rows()).hasSize(4);
    }

    @Test
    void snapshotsStayForAsLongAsTheTableSays() {
        append(5);
        assertThat(maintenance.expireSnapshots()).isEqualTo(new Expired(0, 0, List.of()));

        set("tidewater.maintenance.max-snapshots", "4");
        assertThat(maintenance.expireSnapshots().snapshots()).isEqualTo(1);

        set(TableProperties.MAX_SNAPSHOT_AGE_MS, "0");
        set(TableProperties.MIN_SNAPSHOTS_TO_KEEP, "2");
        assertThat(maintenance.expireSnapshots()).isEqualTo(new Expired(2, 2, List.of()));
    }

    @Test
    void aSnapshotThatWasCurrentWithinTheRetentionStaysHoweverOldItIs() throws IOException {
        append(3);
        long idleAt = source.current();
        backdateSnapshots(Duration.ofDays(9));
        maintenance.mergeManifests();

        assertThat(maintenance.expireSnapshots().snapshots()).isEqualTo(2);
        table.refresh();
        assertThat(table.snapshot(idleAt)).isNotNull();
    }

    @Test
    void tagsAndBranchesKeepTheirRowsAndAllElseGoes() {
        append(2);
        table.manageSnapshots().createTag("two", source.current()).commit();
        append(1);
        table.manageSnapshots().createBranch("three").commit();
        append(2);

        maintenance.compact();
        maintenance.expireSnapshots(Duration.ZERO);

        assertThat(rows()).hasSize(5);
        assertThat(table.snapshots()).hasSize(3);
        assertThat(SourceTable.read(source.source().atTag("two"))).hasSize(2);
        assertThat(SourceTable.read(source.source().atBranch("three"))).hasSize(3);
        assertThat(Rows.filesUnder(directory, ".parquet")).hasSize(3 + 1);
    }

    @Test
    void aPuffinFileStaysWhileOneOfItsDeletionVectorsIsInUse() throws IOException {
        set(TableProperties.FORMAT_VERSION, "3");
        List<DataFile> files = List.of(source.words(0, 5), source.words(5, 10));
        files.forEach(source::append);
        BaseDVFileWriter writer = new BaseDVFileWriter(
                OutputFileFactory.builderFor(table, 0, 0)
                        .format(FileFormat.PUFFIN)
                        .build(),
                path -> null);
        try (writer) {
            files.forEach(file -> writer.delete(file.location(), 0, table.spec(), null));
        }
        RowDelta delta = table.newRowDelta();
        writer.result().deleteFiles().forEach(delta::addDeletes);
        delta.commit();
        table.newDelete().deleteFile(files.get(0)).commit();
        source.appendWords(10, 11);

        maintenance.expireSnapshots(Duration.ZERO);
        assertThat(rows()).hasSize(5);

        maintenance.compact();
        maintenance.expireSnapshots(Duration.ZERO);
        assertThat(rows()).hasSize(5);
        assertThat(Rows.filesUnder(directory, ".puffin")).isEmpty();
    }

    @Test
    void nothingIsDeletedWhereGarbageCollectionIsOff() throws IOException {
        append(2);
        set(TableProperties.GC_ENABLED, "false");
        Path stray = stray("data/stray.parquet");

        assertThat(List.of(
                        maintenance.expireSnapshots(Duration.ZERO).notes(),
                        maintenance.removeOldMetadata().notes(),
                        maintenance.removeOrphans(THREE_DAYS).notes()))
                .containsOnly(List.of("No file was deleted, because gc.enabled is false"));
        assertThat(rows()).hasSize(2);
        assertThat(table.snapshots()).hasSize(2);
        assertThat(stray).exists();
    }

    @Test
    void aPositionOutlivesItsSnapshotAndAnotherWritersDeletes() {
        IcebergTable sink = source.source();
        try (Run run = new Run(sink)) {
            run.commit(1, 2, 3);
        }
        table.refresh();
        table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();

        for (int round = 0; round < 2; round++) {
            append(2);
            maintenance.expireSnapshots(Duration.ZERO);
            forgetOldMetadata();
            assertThat(Run.storedOffset(sink)).contains(3L);
        }
    }

    @Test
    void aPositionThatWasRolledBackStaysSoThroughExpiry() {
        IcebergTable sink = source.source();
        long beforeThePipeline = source.appendWords(0, 1);
        try (Run run = new Run(sink)) {
            long first = run.commit(1);
            run.commit(2, 3);
            table.refresh();
            table.manageSnapshots().rollbackTo(first).commit();
        }
        append(3);
        maintenance.expireSnapshots(Duration.ZERO);
        forgetOldMetadata();

        assertThat(table.snapshot(beforeThePipeline)).isNull();
        assertThat(Run.storedOffset(sink)).contains(1L);
    }

    @Test
    void aPipelineThatWasRolledBackToBeforeItsStartHasNoPositionAfterExpiry() {
        long beforeThePipeline = source.appendWords(0, 1);
        try (Run run = new Run(source.source())) {
            run.commit(1);
        }
        table.refresh();
        table.manageSnapshots().rollbackTo(beforeThePipeline).commit();
        append(3);
        maintenance.expireSnapshots(Duration.ZERO);
        forgetOldMetadata();

        assertThat(Run.storedOffset(source.source())).isEmpty();
    }

    @Test
    void metadataFilesBeyondTheLogAreRemoved() {
        set(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "2");
        append(4);

        assertThat(maintenance.run().oldMetadata().locations()).hasSizeGreaterThanOrEqualTo(3);

        assertThat(Rows.filesUnder(directory, ".metadata.json")).hasSize(3);
        assertThat(rows()).hasSize(4);
    }

    @Test
    void onlyOldUnusedTableFilesAreOrphansAndADryRunDeletesNone() throws IOException {
        DataFile file = source.words(0, 3);
        source.append(file);
        source.deletePositions(file, 0);
        maintenance.compact();
        Path orphan = stray("data/day=1/orphan.parquet");
        Path manifest = stray("metadata/staged-1.avro");
        Path changes = stray("metadata/staged-2.changes");
        List<Path> kept = List.of(stray("data/notes.txt"), stray("exports/report.parquet"));
        Path young = Files.writeString(root().resolve("data/young.parquet"), "");

        UnusedFiles found = maintenance.findOrphans(THREE_DAYS);
        assertThat(found.locations()).map(CleanUpTest::path).containsExactly(orphan, manifest, changes);
        assertThat(orphan).exists();

        assertThat(maintenance.removeOrphans(THREE_DAYS)).isEqualTo(found);
        assertThat(List.of(orphan, manifest, changes)).noneMatch(Files::exists);
        assertThat(kept).allMatch(Files::exists);
        assertThat(young).exists();
        assertThatThrownBy(() -> maintenance.removeOrphans(Duration.ofHours(1)))
                .hasMessageContaining("must be at least a day old, and not 1h");
    }

    @Test
    void aFileIsInUseHoweverItsPathIsSpelt() throws IOException {
        Path link = Files.createSymbolicLink(directory.resolve("link"), root());
        for (String spelling : List.of("file://" + root(), root() + "//.", link.toString())) {
            DataFile file = source.words(0, 1);
            String location = spelling + "/data/" + path(file.location()).getFileName();
            source.append(DataFiles.builder(table.spec())
                    .copy(file)
                    .withPath(location)
                    .build());
        }
        ageAllFiles();

        assertThat(maintenance.removeOrphans(THREE_DAYS).locations()).isEmpty();
        assertThat(rows()).hasSize(3);
    }

    @Test
    void theFilesOfOtherTablesInsideTheLocationStay() throws IOException {
        IcebergTable guest = source.lake.table("db.guest").property("write.data.path", root() + "/data/guest");
        Run.append(guest, Run.IDS, List.of(Rows.row(1L)));
        IcebergCatalog elsewhere =
                IcebergCatalog.of("other", Map.of("type", "hadoop", "warehouse", root() + "/data/warehouse"));
        Run.append(elsewhere.table("db.nested"), Run.IDS, List.of(Rows.row(1L)));
        Path orphan = stray("data/orphan.parquet");

        UnusedFiles removed = maintenance.removeOrphans(THREE_DAYS);

        assertThat(removed.locations()).map(CleanUpTest::path).containsExactly(orphan);
        assertThat(removed.notes()).hasSize(2).allMatch(note -> note.startsWith("Files that may belong to"));
    }

    @Test
    void nothingIsRemovedFromALocationThatAnotherTableShares() throws IOException {
        append(1);
        source.drop();
        try (SourceTable again = SourceTable.of(directory, SourceTable.WORDS)) {
            ageAllFiles();

            UnusedFiles removed = again.source().maintenance().removeOrphans(THREE_DAYS);

            assertThat(removed.locations()).isEmpty();
            assertThat(removed.notes()).singleElement().asString().contains("the table whose metadata is");
        }
    }

    @Test
    void filesThatARunHasHeldForDaysStayUntilAnotherRunClaims() throws IOException {
        try (Run run = new Run(source.source())) {
            run.prepare(1);
            backdateSnapshots(Duration.ofDays(20));
            ageAllFiles();

            assertThat(maintenance.removeOrphans(THREE_DAYS).locations()).isEmpty();

            run.claimAgain();
            assertThat(maintenance.removeOrphans(THREE_DAYS).locations()).hasSize(1);
        }
    }

    private void backdateSnapshots(Duration age) throws IOException {
        table.refresh();
        Path file = path(((BaseTable) table).operations().current().metadataFileLocation());
        AtomicLong then = new AtomicLong(System.currentTimeMillis() - age.toMillis());
        Files.writeString(
                file,
                Pattern.compile("\"timestamp-ms\":\\d+")
                        .matcher(Files.readString(file))
                        .replaceAll(unused -> "\"timestamp-ms\":" + then.getAndIncrement()));
    }

    private void append(int commits) {
        table.refresh();
        for (int i = 0; i < commits; i++) {
            source.appendWords(0, 1);
        }
    }

    private void set(String key, String value) {
        table.updateProperties().set(key, value).commit();
    }

    /** Otherwise a position could be found in an earlier metadata file. */
    private void forgetOldMetadata() {
        table.refresh();
        ((BaseTable) table)
                .operations()
                .current()
                .previousFiles()
                .forEach(old -> table.io().deleteFile(old.file()));
    }

    private List<Record> rows() {
        table.refresh();
        return Rows.read(table);
    }

    private Path root() {
        return path(table.location());
    }

    private Path stray(String name) throws IOException {
        Path file = root().resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "");
        ageAllFiles();
        return file;
    }

    private void ageAllFiles() throws IOException {
        for (Path file : Rows.filesUnder(root(), "")) {
            Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(10))));
        }
    }

    private static Path path(String location) {
        return Path.of(location.replace("file:", ""));
    }
}
