package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.iceberg.internal.catalog.Faults;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Finds expired snapshots in a table's earlier metadata files, for a caller who asks for ever older ones. */
final class Ancestry {
    private final FileIO io;
    private final List<TableMetadata.MetadataLogEntry> files;
    private int unread;
    private TableMetadata version;

    Ancestry(TableMetadata current, FileIO io) {
        this.io = io;
        this.files = current.previousFiles();
        this.unread = files.size();
        this.version = current;
    }

    /** Returns null if no metadata file that is still there holds the snapshot. */
    @Nullable
    Snapshot find(long snapshotId) {
        while (version.snapshot(snapshotId) == null && unread > 0) {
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
