package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.iceberg.Maintenance.Merged;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;

/** Merges small data manifests. Iceberg does this for the main branch only, and merges the rest as commits pile up. */
public final class ManifestMerge {
    private static final Merged NOTHING = new Merged(0, 0);

    private ManifestMerge() {}

    public static Merged run(OpenTable table, Effort effort) {
        return table.inTurn(current -> {
            Snapshot head = current.currentSnapshot();
            if (head == null || !table.settings().mode().isMain()) {
                return NOTHING;
            }
            long target = table.metadata()
                    .propertyAsLong(
                            TableProperties.MANIFEST_TARGET_SIZE_BYTES,
                            TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT);
            Set<ManifestFile> small = head.dataManifests(table.io()).stream()
                    .filter(manifest -> manifest.length() < target / 2)
                    .collect(Collectors.groupingBy(ManifestFile::partitionSpecId))
                    .values()
                    .stream()
                    .filter(ofOneSpec -> ofOneSpec.size() >= effort.manifests)
                    .flatMap(List::stream)
                    .collect(Collectors.toSet());
            if (small.isEmpty()) {
                return NOTHING;
            }
            return table.commit(
                            current.rewriteManifests()
                                    .rewriteIf(small::contains)
                                    .clusterBy(file -> 0),
                            head)
                    .map(summary -> new Merged(
                            PropertyUtil.propertyAsInt(summary, SnapshotSummary.REPLACED_MANIFESTS_COUNT, 0),
                            PropertyUtil.propertyAsInt(summary, SnapshotSummary.CREATED_MANIFESTS_COUNT, 0)))
                    .orElse(NOTHING);
        });
    }
}
