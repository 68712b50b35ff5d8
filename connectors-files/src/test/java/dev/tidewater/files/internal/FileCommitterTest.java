package dev.tidewater.files.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.engine.EngineRows;
import dev.tidewater.text.Json;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Crashes and long sleeps between the steps of a commit. */
class FileCommitterTest {
    private static final Layout LAYOUT = Layout.of("p");

    @TempDir
    private Path root;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void afterACrashAtAnyStepTheNextStartLeavesAllOfTheCommitOrNone(boolean overwrite, @TempDir Path tries)
            throws IOException {
        WriteOptions options = overwrite ? WriteOptions.DEFAULTS.overwriting() : WriteOptions.DEFAULTS;
        List<String> committed = overwrite ? List.of("a", "b") : List.of("old", "a", "b");
        List<Boolean> landed = new ArrayList<>();
        AtomicBoolean crashed = new AtomicBoolean(true);
        for (int steps = 0; crashed.getAndSet(false); steps++) {
            root = tries.resolve("after-" + steps);
            Position claim = commit(committer(), null, 1, stage("old"));
            Position next = position(1);
            List<Staged> staged = stage("a", "b");
            AtomicInteger left = new AtomicInteger(steps);
            try {
                committer(options, (step, path) -> {
                            if (left.getAndDecrement() <= 0) {
                                throw new Crash();
                            }
                        })
                        .commit(Optional.of(claim), next, staged);
            } catch (Crash e) {
                crashed.set(true);
            }
            if (overwrite && visible().contains("old")) {
                assertThat(visible()).containsExactly("old");
            }

            Position found = committer().position().orElseThrow();
            commit(committer(), found, 2, List.of());

            landed.add(found.equals(next));
            assertThat(visible()).isEqualTo(found.equals(next) ? committed : List.of("old"));
            assertThat(folder().list(LAYOUT.staging())).isEmpty();
        }
        assertThat(landed).startsWith(false).endsWith(true, true, true).isSorted();
    }

    @Test
    void aRunThatSleepsUntilItsNumberIsPrunedStillLoses() throws IOException {
        Position claim = commit(committer(), null, 1, List.of());
        List<Position> others = new ArrayList<>(List.of(claim));
        FileCommitter sleeper = committer(WriteOptions.DEFAULTS, (step, path) -> {
            if (step.equals("createIfAbsent")) {
                // No claim is among these, so that the sleeper's file is still there to be moved.
                for (int i = 0; i < 25; i++) {
                    others.add(commit(committer(), others.get(i), 1, List.of()));
                }
                assertThat(root.resolve((String) path)).doesNotExist();
            }
        });

        assertThatThrownBy(() -> commit(sleeper, claim, 1, stage("late")))
                .isInstanceOf(PositionConflictException.class);

        assertThat(committer().position()).contains(others.get(25));
        commit(committer(), others.get(25), 2, List.of());
        assertThat(visible()).isEmpty();
        assertThat(folder().list(LAYOUT.commits())).hasSize(10);
    }

    @Test
    void aRecordThatWasPrunedAndWrittenAgainWhileItWasLookedUpIsNotBelieved() {
        List<Position> positions = new ArrayList<>(List.of(commit(committer(), null, 1, List.of())));
        FileCommitter reader = committer(WriteOptions.DEFAULTS, (step, path) -> {
            if (step.equals("read") && positions.size() == 1) {
                for (int i = 0; i < 15; i++) {
                    positions.add(commit(committer(), positions.get(i), 1, List.of()));
                }
                String late = new Commit(1, position(1), List.of(), List.of()).toText();
                assertThat(folder().createIfAbsent((String) path, late)).isTrue();
            }
        });

        assertThat(reader.position()).contains(positions.get(15));
    }

    @Test
    void filesInAnEnginesCheckpointOutliveAClaim() throws IOException {
        Position first = commit(committer(), null, 1, List.of());
        List<Staged> checkpointed = stage("kept");
        Position claim = position(2).withSource(new SourcePosition(Map.of(), Map.of(EngineRows.DELIVERIES, 0L)));

        committer().commit(Optional.of(first), claim, List.of());
        commit(committer(), claim, 2, checkpointed);

        assertThat(visible()).containsExactly("kept");
    }

    @Test
    void aFileThatOnlyAWorkersOwnDiskHasFailsTheCommit() {
        Position claim = commit(committer(), null, 1, List.of());
        Staged elsewhere = new StagedFile(UUID.randomUUID().toString(), ".jsonl", 5);

        assertThatThrownBy(() -> commit(committer(), claim, 1, List.of(elsewhere)))
                .hasMessageContaining("all machines must share the folder");

        assertThat(committer().position()).contains(claim);
    }

    @Test
    void aRecordThatNamesAnyOtherFileIsDamaged() throws IOException {
        commit(committer(), null, 1, List.of());
        Path record = root.resolve(LAYOUT.commits())
                .resolve(folder().list(LAYOUT.commits()).get(0));
        Files.writeString(record, Files.readString(record) + "-notes.txt\n");

        assertThatThrownBy(() -> committer().position()).hasMessageContainingAll(record.toString(), "damaged");
    }

    private Folder folder() {
        return Folder.open(Location.of(root));
    }

    private FileCommitter committer() {
        return committer(WriteOptions.DEFAULTS, (step, path) -> {});
    }

    /** Tells of each call to the folder before it is made, and of each file of a move. */
    private FileCommitter committer(WriteOptions options, BiConsumer<String, Object> before) {
        Folder folder = folder();
        Folder watched = (Folder) Proxy.newProxyInstance(
                Folder.class.getClassLoader(), new Class<?>[] {Folder.class}, (proxy, method, arguments) -> {
                    if (arguments[0] instanceof Map<?, ?> moves) {
                        moves.forEach((from, to) -> {
                            before.accept("move", from);
                            folder.move(Map.of((String) from, (String) to));
                        });
                        return null;
                    }
                    before.accept(method.getName(), arguments[0]);
                    return method.invoke(folder, arguments);
                });
        return new FileCommitter(
                new StagingWriter.Plan(
                        Location.of(root), LAYOUT, Json.allColumns(), Schemas.parse("word string"), options),
                watched);
    }

    private List<Staged> stage(String... contents) {
        List<Staged> files = new ArrayList<>();
        for (String content : contents) {
            String id = UUID.randomUUID().toString();
            try (OutputStream out = folder().create(LAYOUT.staged(id))) {
                out.write(content.getBytes(UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            files.add(new StagedFile(id, ".txt", content.length()));
        }
        return files;
    }

    private List<String> visible() throws IOException {
        List<String> contents = new ArrayList<>();
        try (Stream<Path> files = Files.list(root)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                contents.add(Files.readString(file));
            }
        }
        return contents;
    }

    private static Position commit(FileCommitter committer, Position expected, long generation, List<Staged> staged) {
        Position next = position(generation);
        committer.commit(Optional.ofNullable(expected), next, staged);
        return next;
    }

    private static Position position(long generation) {
        return new Position(
                "run", generation, UUID.randomUUID().toString(), "folder", new SourcePosition(Map.of(), Map.of()));
    }

    private static final class Crash extends Error {}
}
