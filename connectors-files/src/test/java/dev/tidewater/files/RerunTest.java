package dev.tidewater.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Faults;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.Step;
import dev.tidewater.text.Csv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a later run of the same pipeline loads. */
class RerunTest {
    private static final int MANY = 400;

    private final MemorySink sink = MemorySink.create();

    @TempDir
    Path folder;

    @Test
    void onlyNewFilesAreReadWhateverTheirTime() throws IOException {
        write("a", 2000);
        assertThat(run()).isEqualTo(1);
        assertThat(run()).isZero();
        write("b", 3000);
        write("old", 1000);
        assertThat(run()).isEqualTo(2);
        Files.delete(folder.resolve("a"));
        assertThat(run()).isZero();
        assertThat(loaded()).containsExactlyInAnyOrder("a", "b", "old");
    }

    @Test
    void aLoadedFileThatChangesStopsTheRunUntilItIsExcluded() {
        write("a", 1000);
        run();
        Disk.write(folder.resolve("a"), "a\nmore\n");
        write("b", 2000);
        assertThatThrownBy(this::run).hasMessageContainingAll("a has changed since", ".excluding(\"a\")");
        assertThat(run(files().excluding("a"))).isEqualTo(1);
    }

    @Test
    void aBadFileCanBeRepairedOrRemovedIfNothingOfItWasCommitted() throws IOException {
        Disk.write(folder.resolve("a"), "too,wide\n");
        Disk.write(folder.resolve("b"), "too,wide\n");
        assertThatThrownBy(this::run).hasMessageContaining("line 1");
        write("a", 1000);
        Files.delete(folder.resolve("b"));
        assertThat(run()).isEqualTo(1);
        assertThat(sink.offsets("files")).isEmpty();
    }

    @Test
    void aRunThatRecoversDoesNotSucceedWithoutAFileThatItSetOutToLoad() throws IOException {
        write("a", 1000);
        try (Coordinator coordinator =
                Coordinator.submit(Pipeline.named("files").read(files()).write(sink), true)) {
            coordinator.claim();
            Files.delete(folder.resolve("a"));
            assertThatThrownBy(coordinator::claim).hasMessageContaining("the source no longer has it");
        }
    }

    @Test
    void aFileThatWasPartlyLoadedMayNeitherChangeNorVanishInSilence() throws IOException {
        Path file = write("a", 1000);
        Discovery first = discover(files(), Optional.empty());
        Optional<SourcePosition> partly = Optional.of(new SourcePosition(
                first.identity(), Map.of(first.backlog().get(0).split().id(), 1L)));
        Disk.setModified(file, 1001);
        assertThatThrownBy(() -> discover(files(), partly)).hasMessageContaining("has changed since");
        Files.delete(file);
        assertThatThrownBy(() -> discover(files(), partly)).hasMessageContaining("only a part of it was loaded");
        assertThat(discover(files().excluding("a"), partly).backlog()).isEmpty();
    }

    @Test
    void thePositionStaysSmallAndLateFilesAreStillLoaded() {
        for (int round = 0; round < 4; round++) {
            writeMany(round * MANY);
            assertThat(run()).isEqualTo(MANY);
            assertThat(sink.position("files").orElseThrow().toJson().length()).isLessThan(10_000);
        }
        write("late", 1100);
        write("later", 1100);
        write("ancient", 1);
        assertThat(run()).isEqualTo(3);
        assertThat(run()).isZero();
        assertThat(loaded()).hasSize(4 * MANY + 3).doesNotHaveDuplicates();
    }

    @Test
    void oldFilesMayBeRemovedButALateOneAmongThemIsReported() throws IOException {
        writeMany(0);
        run();
        for (int i = 0; i < 100; i += 2) {
            Files.delete(folder.resolve("f" + i));
        }
        assertThat(run()).isZero();
        Path late = write("late", 1050);
        assertThatThrownBy(this::run).hasMessageContainingAll("cannot be told", late.toString());
        Disk.setModified(late, Instant.now().getEpochSecond());
        assertThat(run()).isEqualTo(1);
    }

    @Test
    void anOldFolderThatIsMovedInAmongRemovedFilesStopsTheRun(@TempDir Path elsewhere) throws IOException {
        Path batch = Files.createDirectory(elsewhere.resolve("batch"));
        Disk.setModified(Disk.write(batch.resolve("late"), "late\n"), 1050);
        loadManyAndRemoveTheOldest(files());
        Files.move(batch, folder.resolve("batch"));

        assertThatThrownBy(this::run).hasMessageContainingAll("whether these old files were loaded", "batch/late");

        Disk.setModified(folder.resolve("batch/late"), Instant.now().getEpochSecond());
        assertThat(run()).isEqualTo(1);
    }

    @Test
    void anOldFileThatIsNoLongerExcludedIsNotTakenForALoadedOne() throws IOException {
        write("late", 1050);
        loadManyAndRemoveTheOldest(files().excluding("late"));

        assertThatThrownBy(this::run).hasMessageContainingAll("whether these old files were loaded", "late");
    }

    @Test
    void severalRewrittenFilesAreNotLoadedAgain() {
        writeMany(0);
        run();
        IntStream.range(0, 100).forEach(i -> write("f" + i, 9000));

        assertThatThrownBy(this::run).hasMessageContainingAll("have been rewritten since", "f0", "trustFileTimes()");
        assertThat(loaded()).hasSize(MANY);
    }

    @Test
    void afterRemovalsARisingNameIsKnownToBeNewAndAnotherNeedsTheUsersWord() throws IOException {
        loadManyAndRemoveTheOldest(files());
        write("f" + MANY, 9000);
        assertThat(run()).isEqualTo(1);

        write("new", 9001);
        assertThatThrownBy(this::run).hasMessageContaining("trustFileTimes()");
        assertThat(run(files().trustFileTimes())).isEqualTo(1);
    }

    @Test
    void aPartlyLoadedFileIsNotLoadedAgainWhenItIsNoLongerExcluded() {
        write("a", 1000);
        Discovery first = discover(files(), Optional.empty());
        SourcePosition position = new SourcePosition(
                first.identity(), Map.of(first.backlog().get(0).split().id(), 1L));
        Discovery without = discover(files().excluding("a"), Optional.of(position));
        SourcePosition later = files().compact(files().compact(position.with(without.identity(), Map.of())));

        assertThat(later.offsets()).isEmpty();
        assertThatThrownBy(() -> discover(files(), Optional.of(later))).hasMessageContaining(".excluding(\"a\")");
    }

    @Test
    void anOldFileThatIsRewrittenIsNotLoadedAgain() {
        writeMany(0);
        run();
        write("f7", 9000);
        assertThatThrownBy(this::run).hasMessageContaining("f7 has changed since");
    }

    @Test
    void filesThatNoTaskHadBegunAreNotSummedUpByLaterOnes() {
        FileSet watched = files().watch(Duration.ZERO);
        Discovery claimed = discover(watched, Optional.empty());
        writeMany(0);
        List<SplitRange> found = discover(watched, Optional.empty()).backlog();
        Map<String, Long> finished = new HashMap<>();
        found.stream().skip(10).forEach(range -> finished.put(range.split().id(), range.to()));

        SourcePosition crashed = watched.compact(new SourcePosition(claimed.identity(), finished));
        assertThat(discover(watched, Optional.of(crashed)).backlog().stream().filter(range -> range.length() > 0))
                .containsExactlyElementsOf(found.subList(0, 10));
    }

    @Test
    void aWatchedFolderLoadsEachFileOnceThroughRecoveries() {
        Faults faults = Faults.create();
        faults.at(Step.READ).after(200).once().failTransiently();
        Pipeline pipeline = Pipeline.named("files")
                .read(faults.around((Source) files().watch(Duration.ZERO)))
                .write(sink)
                .commitEvery(Duration.ofMillis(50));
        try (Job job = EmbeddedEngine.create().start(pipeline)) {
            writeMany(0);
            Eventually.until(job, "all files are loaded", () -> loaded().size() >= MANY);
            write("late", 1);
            Eventually.until(job, "the late file is loaded", () -> loaded().contains("late"));
        }
        assertThat(loaded()).hasSize(MANY + 1).doesNotHaveDuplicates();
        assertThat(sink.offsets("files")).isEmpty();
    }

    @Test
    void aWatchedFileIsTakenOnlyWhenItHasBeenQuiet() {
        write("a", 1000);
        assertThat(run(files().watch(Duration.ofHours(1)))).isZero();

        Disk.write(folder.resolve("a"), "whole\n");
        Disk.setModified(folder.resolve("a"), Instant.now().plusSeconds(3600).getEpochSecond());
        FileSet watched = files().watch(Duration.ofMillis(100));
        try (SplitEnumerator enumerator = watched.openEnumerator()) {
            Discovery first = enumerator.discover(Optional.empty());
            List<SplitRange> found = new ArrayList<>(first.backlog());
            assertThat(found).isEmpty();
            SourcePosition claimed = new SourcePosition(first.identity(), Map.of());
            Eventually.until(
                    "the file is quiet",
                    () -> found.addAll(enumerator.discoverMore(claimed).backlog()));
            assertThat(Reading.rows(watched, found)).containsExactly("whole");

            Disk.write(folder.resolve("a"), "whole\nand more\n");
            assertThatThrownBy(() -> enumerator.discoverMore(claimed)).hasMessageContaining("has changed since");
        }
    }

    private FileSet files() {
        return FileSet.at(folder).format(Csv.of("word string"));
    }

    private long run() {
        return run(files());
    }

    private long run(Source source) {
        return EmbeddedEngine.create()
                .run(Pipeline.named("files").read(source).write(sink))
                .rowsWritten();
    }

    private List<Object> loaded() {
        return sink.rows().stream().map(row -> row.values().get(0)).toList();
    }

    private void loadManyAndRemoveTheOldest(FileSet files) throws IOException {
        writeMany(0);
        run(files);
        for (int i = 0; i < 100; i++) {
            if (i < 50 || i % 4 != 0) {
                Files.delete(folder.resolve("f" + i));
            }
        }
    }

    private void writeMany(int first) {
        IntStream.range(first, first + MANY).forEach(i -> write("f" + i, 1000 + i));
    }

    /** Moves a file into place that holds its own name. */
    private Path write(String name, long modified) {
        Path hidden = Disk.setModified(Disk.write(folder.resolve(".new"), name + "\n"), modified);
        assertThat(hidden.toFile().renameTo(folder.resolve(name).toFile())).isTrue();
        return folder.resolve(name);
    }

    private static Discovery discover(Source source, Optional<SourcePosition> stored) {
        try (SplitEnumerator enumerator = source.openEnumerator()) {
            return enumerator.discover(stored);
        }
    }
}
