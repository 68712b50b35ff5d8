package dev.tidewater.testkit.internal;

import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Staged;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The contents of an in-memory sink. As in a table format, commits name files, so a file that is added twice shows twice
 * and one that is deleted after its commit is an error to read. Thread-safe.
 */
public final class MemoryTable {
    private final Map<UUID, List<Row>> files = new LinkedHashMap<>();
    private final List<Snapshot> snapshots = new ArrayList<>();
    // The writer that took each split last, by pipeline and split.
    private final Map<List<String>, Object> holders = new HashMap<>();
    private final AtomicInteger connections = new AtomicInteger();
    private @Nullable String identity;
    private long lastSnapshotId;

    public synchronized String ensureExists() {
        if (identity == null) {
            identity = UUID.randomUUID().toString();
        }
        return identity;
    }

    public synchronized boolean exists() {
        return identity != null;
    }

    public synchronized Staged stage(List<Row> rows, long bytes) {
        StagedFile file = new StagedFile(UUID.randomUUID(), bytes);
        files.put(file.name(), List.copyOf(rows));
        return file;
    }

    public synchronized void discard(List<Staged> staged) {
        names(staged).forEach(files::remove);
    }

    public synchronized Optional<Position> position(String pipeline) {
        return latest(pipeline).map(Snapshot::position);
    }

    public synchronized long commit(
            String pipeline, Optional<Position> expected, Position next, List<Staged> staged, boolean replaces) {
        Optional<Snapshot> latest = latest(pipeline);
        Optional<String> storedId = latest.map(snapshot -> snapshot.position().commitId());
        if (storedId.equals(Optional.of(next.commitId()))) {
            return latest.orElseThrow().id();
        }
        if (!storedId.equals(expected.map(Position::commitId))
                || !next.destination().equals(identity)) {
            throw new PositionConflictException();
        }
        snapshots.add(new Snapshot(++lastSnapshotId, pipeline, next, names(staged), replaces));
        return lastSnapshotId;
    }

    /** Makes this writer the only one that can commit for these splits, and returns the stored offsets. */
    public synchronized Map<String, Long> take(String pipeline, long generation, Set<String> splits, Object writer) {
        Position stored = ofGeneration(pipeline, generation);
        splits.forEach(split -> holders.put(List.of(pipeline, split), writer));
        return stored.source().offsets();
    }

    public synchronized void commitAsHolder(
            String pipeline, long generation, SourcePosition progress, List<Row> rows, Object writer) {
        ofGeneration(pipeline, generation);
        if (!progress.offsets().keySet().stream()
                .allMatch(split -> writer.equals(holders.get(List.of(pipeline, split))))) {
            throw new PositionConflictException();
        }
        amend(pipeline, generation, new SourcePosition(Map.of(), Map.of()), progress, List.of(stage(rows, 0)));
    }

    /** Applies the differences between two positions to the stored one. */
    public synchronized void amend(
            String pipeline, long generation, SourcePosition before, SourcePosition after, List<Staged> staged) {
        Position stored = ofGeneration(pipeline, generation);
        SourcePosition source = stored.source().amended(before, after);
        Position next =
                new Position(stored.owner(), generation, UUID.randomUUID().toString(), stored.destination(), source);
        commit(pipeline, Optional.of(stored), next, staged, false);
    }

    public synchronized List<MemorySink.Commit> commits() {
        return snapshots.stream()
                .map(snapshot -> new MemorySink.Commit(
                        snapshot.id(),
                        snapshot.pipeline(),
                        snapshot.position(),
                        read(snapshot.files()),
                        snapshot.replaces()))
                .toList();
    }

    public synchronized List<Row> unsettledRows() {
        List<UUID> names = new ArrayList<>(files.keySet());
        names.removeAll(snapshots.stream()
                .flatMap(snapshot -> snapshot.files().stream())
                .collect(Collectors.toSet()));
        return read(names);
    }

    public synchronized void rollBackTo(long snapshotId) {
        while (!snapshots.isEmpty() && snapshots.get(snapshots.size() - 1).id() > snapshotId) {
            snapshots.remove(snapshots.size() - 1).files().forEach(files::remove);
        }
    }

    public synchronized void drop() {
        rollBackTo(0);
        identity = null;
    }

    public AtomicInteger connections() {
        return connections;
    }

    private Position ofGeneration(String pipeline, long generation) {
        return position(pipeline)
                .filter(stored -> stored.generation() == generation)
                .orElseThrow(PositionConflictException::new);
    }

    private Optional<Snapshot> latest(String pipeline) {
        return snapshots.stream()
                .filter(snapshot -> snapshot.pipeline().equals(pipeline))
                .reduce((earlier, later) -> later);
    }

    private List<Row> read(List<UUID> names) {
        List<Row> rows = new ArrayList<>();
        for (UUID name : names) {
            List<Row> file = files.get(name);
            if (file == null) {
                throw new AssertionError("A commit names output that was discarded");
            }
            rows.addAll(file);
        }
        return List.copyOf(rows);
    }

    private static List<UUID> names(List<Staged> staged) {
        return staged.stream().map(file -> ((StagedFile) file).name()).toList();
    }

    private record StagedFile(UUID name, long bytes) implements Staged {}

    private record Snapshot(long id, String pipeline, Position position, List<UUID> files, boolean replaces) {}
}
