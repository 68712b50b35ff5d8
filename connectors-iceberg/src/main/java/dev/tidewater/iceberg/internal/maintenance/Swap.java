package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.iceberg.internal.write.StagedFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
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
    private final List<Group> groups;
    private final CatchUp catchUp;
    // The last snapshot whose deletes were carried over. A rollback past it revives rows that they have marked.
    private Snapshot followed;
    private boolean droppedAny;

    /** @param start the snapshot whose rows were rewritten */
    Swap(OpenTable table, Layout layout, Snapshot start, List<Group> groups) {
        this.table = table;
        this.layout = layout;
        this.start = start;
        this.followed = start;
        this.groups = new ArrayList<>(groups);
        this.catchUp = new CatchUp(table, start, groups);
    }

    /** Returns whether all groups are in. The new files of the others have been deleted. */
    boolean commit(Tally tally) {
        for (int attempt = 0; attempt < MOST_ATTEMPTS && !groups.isEmpty(); attempt++) {
            Snapshot head = follow(table.refresh());
            if (head == null) {
                break;
            }
            // Before the turn, in which pipelines wait and only the last few changes are left to read.
            catchUp.to(head);
            if (table.inTurn(current -> attempt(current, tally))) {
                return !droppedAny;
            }
            if (head.equals(table.head(table.metadata()))) {
                break;
            }
        }
        groups.forEach(group -> Rewrite.delete(group.output, table.io()));
        return false;
    }

    private boolean attempt(Table current, Tally tally) {
        Snapshot head = follow(table.metadata());
        if (head == null) {
            return false;
        }
        boolean hasEqualityDeletes = catchUp.to(head);
        for (Group lost : groups.stream().filter(group -> !group.isValid()).toList()) {
            groups.remove(lost);
            Rewrite.delete(lost.output, table.io());
            droppedAny = true;
        }
        if (groups.isEmpty()) {
            return false;
        }
        RewriteFiles rewrite =
                current.newRewrite().toBranch(table.settings().mode().branch()).validateFromSnapshot(head.snapshotId());
        if (hasEqualityDeletes) {
            // They apply to files with a lower sequence number.
            rewrite.dataSequenceNumber(start.sequenceNumber());
        }
        List<String> written = describe(rewrite);
        Optional<Map<String, String>> summary = table.commit(rewrite, head);
        summary.ifPresentOrElse(
                done -> tally.committed(
                        done,
                        groups.stream()
                                .map(group -> group.output.file())
                                .mapToLong(file -> file == null ? 0 : file.fileSizeInBytes())
                                .sum()),
                () -> StagedFiles.deleteQuietly(table.io(), written));
        return summary.isPresent();
    }

    /** Returns the locations of the delete files that it wrote. */
    private List<String> describe(RewriteFiles rewrite) {
        List<String> written = new ArrayList<>();
        for (Group group : groups) {
            group.present.values().forEach(source -> rewrite.deleteFile(source.file()));
            group.ownDeletes.forEach(rewrite::deleteFile);
            DataFile file = group.output.file();
            if (file != null) {
                rewrite.addFile(file);
            }
            if (file != null && !group.deleted.isEmpty()) {
                DeleteFile deletes = PositionDeletes.write(layout, table.io(), group.spec, file, group.deleted);
                written.add(deletes.location());
                rewrite.addFile(deletes);
            }
        }
        if (!written.isEmpty() && groups.stream().allMatch(group -> group.ownDeletes.isEmpty())) {
            // Iceberg lets a rewrite add delete files only if it removes one, so a shared one is replaced by a copy.
            DeleteFile shared = groups.stream()
                    .flatMap(group -> group.sharedDeletes.stream())
                    .findAny()
                    .orElseThrow();
            DeleteFile copy = copyOf(shared);
            written.add(copy.location());
            rewrite.deleteFile(shared).addFile(copy, shared.dataSequenceNumber());
        }
        return written;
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
        return FileMetadata.deleteFileBuilder(spec)
                .copy(deletes)
                .withPath(location)
                .build();
    }

    /** Moves on to the branch's latest snapshot, or returns null if the branch has been rolled back. */
    private @Nullable Snapshot follow(TableMetadata metadata) {
        Snapshot head = table.head(metadata);
        if (head == null
                || !OpenTable.leadsTo(SnapshotUtil.ancestorsOf(head.snapshotId(), metadata::snapshot), followed)) {
            return null;
        }
        followed = head;
        return head;
    }
}
