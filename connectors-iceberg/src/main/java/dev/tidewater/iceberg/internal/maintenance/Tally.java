package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.iceberg.Maintenance.Compacted;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.util.PropertyUtil;

/** Adds up what a compaction's commits did. */
final class Tally {
    private final List<Map<String, String>> summaries = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private long bytesWritten;

    void committed(Map<String, String> summary, long dataBytes) {
        summaries.add(summary);
        bytesWritten += dataBytes;
    }

    void note(String note) {
        notes.add(note);
    }

    Compacted result() {
        return new Compacted(
                sum(SnapshotSummary.DELETED_FILES_PROP),
                sum(SnapshotSummary.ADDED_FILES_PROP),
                sum(SnapshotSummary.REMOVED_DELETE_FILES_PROP),
                sum(SnapshotSummary.ADDED_DELETE_FILES_PROP),
                bytesWritten,
                List.copyOf(notes));
    }

    private long sum(String key) {
        return summaries.stream()
                .mapToLong(summary -> PropertyUtil.propertyAsLong(summary, key, 0))
                .sum();
    }
}
