package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.iceberg.internal.read.StoredRows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.PartitionMap;

/** Follows what other writers do to files that have been rewritten, and marks the rows that they delete. */
final class CatchUp {
    private final OpenTable table;
    private final Snapshot start;
    private final List<Group> groups;
    private final StoredRows stored;
    private final Map<String, Group> bySource = new HashMap<>();
    private final PartitionMap<List<Group>> byPartition;
    private final DeleteFileSet carried = DeleteFileSet.create();
    private final Map<String, List<String>> sourcesByManifest = new HashMap<>();

    CatchUp(OpenTable table, Snapshot start, List<Group> groups) {
        this.table = table;
        this.start = start;
        this.groups = groups;
        this.stored = new StoredRows(
                table.loaded(), table.settings().catalog(), table.settings().name(), new Schema());
        this.byPartition = PartitionMap.create(table.metadata().specsById());
        for (Group group : groups) {
            group.present.keySet().forEach(location -> bySource.put(location, group));
            DataFile any = group.present.values().iterator().next().file();
            byPartition
                    .computeIfAbsent(any.specId(), any.partition(), ArrayList::new)
                    .add(group);
        }
    }

    /** Brings the groups up to a later snapshot, and returns whether that has new equality deletes. */
    boolean to(Snapshot head) {
        Map<Group, BitSet> arrived = new HashMap<>();
        Set<String> live = liveSources(head);
        for (Group group : groups) {
            group.ownDeletes.clear();
            group.sharedDeletes.clear();
            // An upsert removes a file with its last row. Whoever else removes one has deleted or moved all its rows.
            for (Group.Source source : List.copyOf(group.present.values())) {
                if (!live.contains(source.file().location())) {
                    group.present.remove(source.file().location());
                    arrived.computeIfAbsent(group, unused -> new BitSet())
                            .set(
                                    source.firstRow(),
                                    source.firstRow() + (int) source.file().recordCount());
                }
            }
        }
        AtomicBoolean byEquality = new AtomicBoolean();
        Inventory.forEachDeleteFile(table, head, deletes -> {
            if (deletes.content() == FileContent.POSITION_DELETES) {
                note(deletes, arrived);
            } else if (isNew(deletes)) {
                byEquality.set(true);
            }
        });
        arrived.forEach((group, rows) -> group.output.origins().translate(rows, group.deleted));
        return byEquality.get();
    }

    private void note(DeleteFile entry, Map<Group, BitSet> arrived) {
        String target = ContentFileUtil.referencedDataFileLocation(entry);
        List<Group> concerned = target != null
                ? Stream.ofNullable(bySource.get(target))
                        .filter(group -> group.present.containsKey(target))
                        .toList()
                : Objects.requireNonNullElse(byPartition.get(entry.specId(), entry.partition()), List.of());
        if (concerned.isEmpty()) {
            return;
        }
        DeleteFile deletes = entry.copy();
        boolean unread = isNew(deletes) && carried.add(deletes);
        for (Group group : concerned) {
            (target != null ? group.ownDeletes : group.sharedDeletes).add(deletes);
            if (unread) {
                BitSet rows = arrived.computeIfAbsent(group, unused -> new BitSet());
                Collection<Group.Source> sources = target == null
                        ? group.present.values()
                        : List.of(Objects.requireNonNull(group.present.get(target)));
                sources.forEach(source -> stored.readDeletes(deletes, source.file(), source.marking(rows)));
            }
        }
    }

    private boolean isNew(DeleteFile deletes) {
        return deletes.fileSequenceNumber() > start.sequenceNumber();
    }

    private Set<String> liveSources(Snapshot head) {
        Set<String> live = new HashSet<>();
        for (ManifestFile manifest : head.dataManifests(table.io())) {
            live.addAll(sourcesByManifest.computeIfAbsent(manifest.path(), unused -> {
                List<String> sources = new ArrayList<>();
                table.forEachLocation(manifest, location -> {
                    if (bySource.containsKey(location)) {
                        sources.add(location);
                    }
                });
                return sources;
            }));
        }
        return live;
    }
}
