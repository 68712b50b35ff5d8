package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.iceberg.internal.catalog.Faults;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Finds what is left of expired snapshots, in a table's earlier metadata files and in its manifests. */
final class Ancestry {
    private final FileIO io;
    private final Map<Integer, PartitionSpec> specs;
    private final List<TableMetadata.MetadataLogEntry> files;
    private int unread;
    private TableMetadata version;

    Ancestry(TableMetadata current, FileIO io) {
        this.io = io;
        this.specs = current.specsById();
        this.files = current.previousFiles();
        this.unread = files.size();
        this.version = current;
    }

    /**
     * Whether a snapshot of one of these sequence numbers is an ancestor, by the manifests. A file has the number of the
     * snapshot that added it, or from which a compaction began; a cherry-pick gives it a new one.
     */
    boolean showsAny(Snapshot snapshot, Set<Long> sequenceNumbers) {
        long lowest = Collections.min(sequenceNumbers);
        long highest = Collections.max(sequenceNumbers);
        return snapshot.allManifests(io).stream()
                .filter(manifest -> manifest.sequenceNumber() >= lowest && manifest.minSequenceNumber() <= highest)
                .anyMatch(manifest ->
                        sequenceNumbers.contains(manifest.sequenceNumber()) || listsAny(manifest, sequenceNumbers));
    }

    private boolean listsAny(ManifestFile manifest, Set<Long> sequenceNumbers) {
        try (CloseableIterable<? extends ContentFile<?>> listed = manifest.content() == ManifestContent.DATA
                ? ManifestFiles.read(manifest, io, specs)
                : ManifestFiles.readDeleteManifest(manifest, io, specs)) {
            for (ContentFile<?> file : listed) {
                if (file.dataSequenceNumber() != null && sequenceNumbers.contains(file.dataSequenceNumber())) {
                    return true;
                }
            }
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns null if no metadata file that is still there holds the snapshot. Ask for ever older ones. */
    @Nullable
    Snapshot find(long snapshotId) {
        return find(snapshotId, any -> true);
    }

    /** The snapshot as it was before an expiry erased its parent's id, or else as it is. */
    Snapshot withParentId(Snapshot snapshot) {
        return Objects.requireNonNullElse(find(snapshot.snapshotId(), found -> found.parentId() != null), snapshot);
    }

    private @Nullable Snapshot find(long snapshotId, Predicate<Snapshot> isWanted) {
        while (Optional.ofNullable(version.snapshot(snapshotId))
                        .filter(isWanted)
                        .isEmpty()
                && unread > 0) {
            String file = files.get(--unread).file();
            try {
                version = TableMetadataParser.read(io, file);
            } catch (RuntimeException e) {
                if (Faults.mayPass(e)) {
                    throw e;
                }
                // Old files are cleaned up, and a catalog may keep them from its clients.
                LoggerFactory.getLogger(Ancestry.class).debug("Cannot read {}", file);
                unread = 0;
            }
        }
        return version.snapshot(snapshotId);
    }
}
