package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.iceberg.internal.write.Placements;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.GenericManifestFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;

/** A commit in the making. It changes the index at once, and can take that back until the outcome is known. */
final class Draft implements AutoCloseable {
    private final TableIndex index;
    private final TableView view;
    private final UndoLog undo = new UndoLog();
    private final List<StagedFiles> staged = new ArrayList<>();
    private final Set<LiveFile> added = new HashSet<>();
    private final List<LiveFile> touched = new ArrayList<>();
    private final Map<String, DeleteFile> newDeletes = new HashMap<>();
    // Files that the commit makes needless, such as staged ones that every row of was replaced within it.
    private final List<String> leftOut = new ArrayList<>();
    // What the committer itself wrote.
    private final List<StagedFiles> ownData = new ArrayList<>();
    private final List<String> ownMetadata = new ArrayList<>();
    private String removedKeys = "";

    Draft(TableIndex index, TableView view) {
        this.index = index;
        this.view = view;
    }

    /** Takes data files whose rows are all live until they are deleted. */
    void add(StagedFiles files, boolean isOwn) {
        staged.add(files);
        if (isOwn) {
            ownData.add(files);
        }
        describe(files).forEach(file -> added.add(index.files.add(file)));
    }

    /** Turns the tickets to files that have been added into places. */
    LongUnaryOperator places(List<Placements.File> files) {
        List<List<LiveFile>> byPartition = new ArrayList<>();
        for (Placements.File file : files) {
            while (byPartition.size() <= file.partition()) {
                byPartition.add(new ArrayList<>(1));
            }
            byPartition.get(file.partition()).add(live(file.location()));
        }
        return ticket -> {
            List<LiveFile> inOrder = byPartition.get(Placements.partitionOf(ticket));
            long row = Placements.rowOf(ticket);
            int file = 0;
            while (row >= inOrder.get(file).file.recordCount()) {
                row -= inOrder.get(file++).file.recordCount();
            }
            return LiveFile.place(inOrder.get(file).id, row);
        };
    }

    void deleteRow(long place) {
        LiveFile file = index.files.holding(place);
        if (file.delete(LiveFile.positionOf(place))) {
            touched.add(file);
        }
    }

    /** Must come before a key's entry is replaced. */
    void remember(Slice key, Entry replaced) {
        undo.add(key, replaced);
    }

    /** Notes a file that only this commit names. */
    void wrote(String location) {
        ownMetadata.add(location);
    }

    /** Notes a file that nothing names once this is committed. */
    void replaces(String location) {
        leftOut.add(location);
    }

    /** Notes the list of {@link RemovedKeys} that the index holds once this is committed. */
    void knowsRemovedKeys(String list) {
        removedKeys = list;
    }

    /** Writes the deletes. */
    Delta finish(Map<String, String> properties) {
        List<StagedFiles> addedData = new ArrayList<>();
        staged.forEach(files -> withoutDeadFiles(files).ifPresent(addedData::add));
        List<DataFile> removedData = new ArrayList<>();
        List<DeleteFile> removedDeletes = new ArrayList<>();
        List<LiveFile> thinned = new ArrayList<>();
        for (LiveFile file : touched) {
            file.deletes.stream().filter(ContentFileUtil::isFileScoped).forEach(removedDeletes::add);
            if (file.hasLiveRows()) {
                thinned.add(file);
            } else if (added.contains(file)) {
                leftOut.add(file.file.location());
            } else {
                removedData.add(file.file);
            }
        }
        DeleteWriter.write(thinned, view, deletes -> newDeletes.put(deletes.referencedDataFile(), deletes));
        return new Delta(addedData, removedData, List.copyOf(newDeletes.values()), removedDeletes, properties);
    }

    /** The snapshot holds it. */
    void accept(Snapshot snapshot, FileIO io) {
        for (LiveFile file : touched) {
            List<DeleteFile> deletes = new ArrayList<>(file.deletes);
            DeleteFile merged = newDeletes.get(file.file.location());
            // Readers ignore all other position deletes once there is a vector.
            deletes.removeIf(old -> ContentFileUtil.isFileScoped(old)
                    || (merged != null && ContentFileUtil.isDV(merged) && old.content() == merged.content()));
            if (merged != null) {
                deletes.add(merged);
            }
            file.deletes = deletes;
            file.keepDeletes();
            if (!file.hasLiveRows()) {
                index.files.remove(file);
            }
        }
        index.committed(snapshot);
        index.removedKeys = removedKeys;
        StagedFiles.deleteQuietly(io, leftOut);
    }

    /** Leaves the index as it was before. */
    void takeBack() {
        touched.forEach(LiveFile::takeDeletesBack);
        added.forEach(index.files::remove);
        undo.restore(index.keys);
    }

    /** Only for a draft that can never be committed. */
    void deleteOwnFiles(FileIO io) {
        ownData.forEach(files -> files.delete(io));
        StagedFiles.deleteQuietly(io, ownMetadata);
        StagedFiles.deleteQuietly(
                io,
                newDeletes.values().stream()
                        .map(DeleteFile::location)
                        .distinct()
                        .toList());
    }

    @Override
    public void close() {
        undo.close();
    }

    private LiveFile live(String location) {
        return Objects.requireNonNull(index.files.find(location), location);
    }

    private Optional<StagedFiles> withoutDeadFiles(StagedFiles files) {
        if (!(files instanceof StagedFiles.Listed listed)) {
            return Optional.of(files)
                    .filter(single ->
                            hasLiveRows(((StagedFiles.Single) single).file().location()));
        }
        if (listed.locations().stream().allMatch(this::hasLiveRows)) {
            return Optional.of(listed);
        }
        leftOut.add(listed.manifest().path());
        List<DataFile> rest = describe(listed).stream()
                .filter(file -> hasLiveRows(file.location()))
                .toList();
        if (rest.isEmpty()) {
            return Optional.empty();
        }
        StagedFiles.Listed shorter = StagedFiles.Listed.write(rest, view.table().operations());
        ownMetadata.add(shorter.manifest().path());
        return Optional.of(shorter);
    }

    private boolean hasLiveRows(String location) {
        return live(location).hasLiveRows();
    }

    private List<DataFile> describe(StagedFiles files) {
        if (files instanceof StagedFiles.Single single) {
            return List.of(single.file());
        }
        // Iceberg reads no manifest whose entries have no snapshot to inherit.
        ManifestFile manifest = GenericManifestFile.copyOf(((StagedFiles.Listed) files).manifest())
                .withSnapshotId(0L)
                .build();
        List<DataFile> listed = new ArrayList<>();
        try (ManifestReader<DataFile> entries =
                ManifestFiles.read(manifest, view.table().io(), view.metadata().specsById())) {
            entries.forEach(listed::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return listed;
    }
}
