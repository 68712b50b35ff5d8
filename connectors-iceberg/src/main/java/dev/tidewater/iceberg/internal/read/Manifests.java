package dev.tidewater.iceberg.internal.read;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;

/** Lists the live files of snapshots. It remembers manifests, since a snapshot shares most of them with the next. */
final class Manifests {
    private static final int MOST_FILES = 50_000;
    // These bounds say whether position deletes are for one data file.
    private static final Set<Integer> KEPT_BOUNDS = Set.of(MetadataColumns.DELETE_FILE_PATH.fieldId());

    private final Map<String, List<DataFile>> data = new LinkedHashMap<>();
    private final Map<String, List<DeleteFile>> deletes = new LinkedHashMap<>();
    private int schemaId = -1;
    private int files;

    /** Forgets the manifests that a snapshot no longer has, and all if partition values may have been widened. */
    void moveTo(Table table, Snapshot snapshot) {
        Set<String> kept = schemaId == table.schema().schemaId()
                ? Set.copyOf(snapshot.allManifests(table.io()).stream()
                        .map(ManifestFile::path)
                        .toList())
                : Set.of();
        schemaId = table.schema().schemaId();
        data.keySet().retainAll(kept);
        deletes.keySet().retainAll(kept);
        files = data.values().stream().mapToInt(List::size).sum()
                + deletes.values().stream().mapToInt(List::size).sum();
    }

    void forEachDataFile(Table table, Snapshot snapshot, Consumer<DataFile> action) {
        for (ManifestFile manifest : snapshot.dataManifests(table.io())) {
            live(manifest, data, () -> ManifestFiles.read(manifest, table.io(), table.specs()))
                    .forEach(action);
        }
    }

    List<DeleteFile> deleteFiles(Table table, Snapshot snapshot) {
        List<DeleteFile> all = new ArrayList<>();
        for (ManifestFile manifest : snapshot.deleteManifests(table.io())) {
            all.addAll(live(
                    manifest, deletes, () -> ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())));
        }
        return all;
    }

    private <F extends ContentFile<F>> List<F> live(
            ManifestFile manifest, Map<String, List<F>> known, Supplier<CloseableIterable<F>> open) {
        List<F> remembered = known.get(manifest.path());
        if (remembered != null) {
            return remembered;
        }
        List<F> live = new ArrayList<>();
        try (CloseableIterable<F> entries = open.get()) {
            entries.forEach(file -> live.add(file.copyWithStats(KEPT_BOUNDS)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (files + live.size() <= MOST_FILES) {
            files += live.size();
            known.put(manifest.path(), live);
        }
        return live;
    }
}
