package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.iceberg.internal.read.WholeFiles;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.PartitionMap;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Commits rewritten files in place of their sources. Rows that were deleted from the sources meanwhile are deleted
 * from the new files in the same commit, so that a stream of upserts cannot starve a compaction.
 */
final class Swap {
    private static final int MOST_ATTEMPTS = 20;

    private final OpenTable table;
    private final Layout layout;
    private final Snapshot start;
    private final DeleteLoader loader;
    private final List<Group> groups = new ArrayList<>();
    private final Map<String, Source> sources = new HashMap<>();
    private final PartitionMap<List<Source>> sourcesByPartition;
    private final DeleteFileSet carried = DeleteFileSet.create();

    /** @param deleted the positions in the new file that have been deleted since the start */
    private record Group(PartitionSpec spec, Rewrite.Output output, BitSet deleted) {}

    /** @param firstRow its number in the group */
    private record Source(DataFile file, int group, int firstRow) {}

    /** What a later snapshot's delete files mean for the sources. */
    private static final class Later {
        final List<DeleteFile> obsolete = new ArrayList<>();
        boolean hasEqualityDeletes;
        // Any one that may name both sources and other files.
        @Nullable
        DeleteFile shared;
    }

    /** @param start the snapshot whose rows were rewritten */
    Swap(OpenTable table, Layout layout, Snapshot start) {
        this.table = table;
        this.layout = layout;
        this.start = start;
        this.loader = WholeFiles.deleteLoader(table.io());
        this.sourcesByPartition = PartitionMap.create(table.metadata().specsById());
    }

    void add(List<FileScanTask> files, Rewrite.Output output) {
        int firstRow = 0;
        for (FileScanTask task : files) {
            DataFile file = task.file();
            Source source = new Source(file, groups.size(), firstRow);
            sources.put(file.location(), source);
            sourcesByPartition
                    .computeIfAbsent(file.specId(), file.partition(), ArrayList::new)
                    .add(source);
            firstRow += (int) file.recordCount();
        }
        groups.add(new Group(files.get(0).spec(), output, new BitSet()));
    }

    /** Returns false, and deletes the new files, if the sources have been replaced or the branch was set back. */
    boolean commit(Tally tally) {
        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            Snapshot head = descendantOfStart(table.refresh());
            if (head == null) {
                break;
            }
            // Before the turn, in which pipelines wait and only the last few deletes are left to read.
            catchUp(head);
            if (table.inTurn(current -> attempt(current, tally))) {
                return true;
            }
            if (head.equals(table.head(table.metadata()))) {
                break;
            }
        }
        groups.forEach(group -> Rewrite.delete(group.output(), table.io()));
        return false;
    }

    private boolean attempt(Table current, Tally tally) {
        Snapshot head = descendantOfStart(table.metadata());
        if (head == null) {
            return false;
        }
        Later later = catchUp(head);
        RewriteFiles rewrite = current.newRewrite()
                .toBranch(table.settings().mode().branch())
                .validateFromSnapshot(head.snapshotId());
        if (later.hasEqualityDeletes) {
            // They apply to files with a lower sequence number.
            rewrite.dataSequenceNumber(start.sequenceNumber());
        }
        sources.values().forEach(source -> rewrite.deleteFile(source.file()));
        later.obsolete.forEach(rewrite::deleteFile);
        List<String> written = new ArrayList<>();
        long bytes = 0;
        for (Group group : groups) {
            DataFile file = group.output().file();
            if (file == null) {
                continue;
            }
            rewrite.addFile(file);
            bytes += file.fileSizeInBytes();
            if (!group.deleted().isEmpty()) {
                DeleteFile deletes = PositionDeletes.write(layout, table.io(), group.spec(), file, group.deleted());
                written.add(deletes.location());
                rewrite.addFile(deletes);
            }
        }
        if (later.obsolete.isEmpty() && !written.isEmpty()) {
            // Iceberg lets a rewrite add delete files only if it removes one, so a shared one is replaced by a copy.
            DeleteFile shared = Objects.requireNonNull(later.shared);
            DeleteFile copy = copyOf(shared);
            written.add(copy.location());
            rewrite.deleteFile(shared).addFile(copy, shared.dataSequenceNumber());
        }
        Optional<Map<String, String>> summary = table.commit(rewrite, head);
        if (summary.isEmpty()) {
            StagedFiles.deleteQuietly(table.io(), written);
            return false;
        }
        tally.committed(summary.get(), bytes);
        return true;
    }

    private DeleteFile copyOf(DeleteFile deletes) {
        PartitionSpec spec = table.metadata().spec(deletes.specId());
        String location = layout.newLocation(spec, deletes, deletes.format().addExtension("-deletes"));
        try (InputStream from = table.io().newInputFile(deletes).newStream();
                OutputStream to = table.io().newOutputFile(location).create()) {
            from.transferTo(to);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return FileMetadata.deleteFileBuilder(spec).copy(deletes).withPath(location).build();
    }

    private @Nullable Snapshot descendantOfStart(TableMetadata metadata) {
        Snapshot head = table.head(metadata);
        return head != null && OpenTable.leadsTo(SnapshotUtil.ancestorsOf(head.snapshotId(), metadata::snapshot), start)
                ? head
                : null;
    }

    /** Carries over the position deletes that the snapshot has and the start had not. */
    private Later catchUp(Snapshot head) {
        Later later = new Later();
        Map<Integer, BitSet> arrived = new HashMap<>();
        Inventory.forEachDeleteFile(table, head, deletes -> {
            boolean isNew = deletes.fileSequenceNumber() > start.sequenceNumber();
            if (deletes.content() == FileContent.EQUALITY_DELETES) {
                later.hasEqualityDeletes |= isNew;
                return;
            }
            List<Source> targets = targetsOf(deletes);
            if (!targets.isEmpty() && ContentFileUtil.isFileScoped(deletes)) {
                later.obsolete.add(deletes.copy());
            } else if (!targets.isEmpty()) {
                later.shared = deletes.copy();
            }
            if (isNew && !targets.isEmpty() && carried.add(deletes.copy())) {
                for (Source source : targets) {
                    BitSet rows = arrived.computeIfAbsent(source.group(), unused -> new BitSet());
                    PositionDeletes.read(loader, deletes, source.file(), source.firstRow(), rows);
                }
            }
        });
        arrived.forEach((group, rows) -> groups.get(group)
                .output()
                .origins()
                .translate(rows, groups.get(group).deleted()));
        return later;
    }

    private List<Source> targetsOf(DeleteFile deletes) {
        String target = ContentFileUtil.referencedDataFileLocation(deletes);
        if (target != null) {
            Source source = sources.get(target);
            return source == null ? List.of() : List.of(source);
        }
        return Objects.requireNonNullElse(sourcesByPartition.get(deletes.specId(), deletes.partition()), List.of());
    }
}
