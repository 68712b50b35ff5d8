package dev.tidewater.iceberg.internal.maintenance;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;

/** Files that have been rewritten as one, and what has become of them since. */
final class Group {
    final PartitionSpec spec;
    final Rewrite.Output output;
    /** By location, the sources that are still in the table. */
    final Map<String, Source> present = new HashMap<>();
    /** The new file's positions whose rows have been deleted since. */
    final BitSet deleted = new BitSet();
    /** The table's position delete files that name only a source. */
    final List<DeleteFile> ownDeletes = new ArrayList<>();
    /** Those that may name sources and other files. */
    final List<DeleteFile> sharedDeletes = new ArrayList<>();

    /** @param firstRow its number in the group */
    record Source(DataFile file, int firstRow) {
        /** Sets the bit of each position that it is given, by its number in the group. */
        LongConsumer marking(BitSet rows) {
            return PositionDeletes.marking(rows, file, firstRow);
        }
    }

    Group(List<FileScanTask> files, Rewrite.Output output) {
        this.spec = files.get(0).spec();
        this.output = output;
        int firstRow = 0;
        for (FileScanTask task : files) {
            present.put(task.file().location(), new Source(task.file(), firstRow));
            firstRow += (int) task.file().recordCount();
        }
    }

    /**
     * Whether Iceberg takes it as a rewrite, which may add no more rows than it removes, and delete files only in place
     * of others. That can fail once a source has left the table.
     */
    boolean isValid() {
        DataFile file = output.file();
        long removed = present.values().stream()
                .mapToLong(source -> source.file().recordCount())
                .sum();
        return !present.isEmpty()
                && (file == null || file.recordCount() <= removed)
                && (deleted.isEmpty() || !ownDeletes.isEmpty() || !sharedDeletes.isEmpty());
    }
}
