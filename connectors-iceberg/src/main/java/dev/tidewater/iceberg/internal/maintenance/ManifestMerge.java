package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.iceberg.Maintenance.Merged;
import dev.tidewater.iceberg.internal.commit.TableSettings;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.PropertyUtil;

/** Merges small data manifests. Iceberg does this for the main branch only, and merges the rest as commits pile up. */
public final class ManifestMerge {
    private static final Merged NOTHING = new Merged(0, 0);

    // Iceberg takes about a second to copy the entries of these many files.
    private static final long MOST_FILES_TO_MERGE_IN_A_COMMIT = 20_000;

    private ManifestMerge() {}

    /**
     * Whether a pipeline's commit of these files should merge no manifests, because that could take long and a pass
     * will do it beside the pipeline.
     */
    public static boolean isLeftToPasses(
            TableSettings settings, TableMetadata table, FileIO io, List<StagedFiles> staged) {
        if (!settings.mode().isMain() || !MaintenanceProperties.isEnabled(settings, table)) {
            return false;
        }
        Snapshot head = table.currentSnapshot();
        long waiting = head == null
                ? 0
                : small(head, table, io).mapToLong(ManifestMerge::liveFiles).sum();
        return waiting + staged.stream().mapToLong(StagedFiles::count).sum() > MOST_FILES_TO_MERGE_IN_A_COMMIT;
    }

    public static Merged run(OpenTable table, Effort effort) {
        return table.inTurn(current -> {
            Snapshot head = current.currentSnapshot();
            if (head == null || !table.settings().mode().isMain()) {
                return NOTHING;
            }
            Set<ManifestFile> small = small(head, table.metadata(), table.io())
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

    private static Stream<ManifestFile> small(Snapshot head, TableMetadata table, FileIO io) {
        long target = table.propertyAsLong(
                TableProperties.MANIFEST_TARGET_SIZE_BYTES, TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT);
        return head.dataManifests(io).stream().filter(manifest -> manifest.length() < target / 2);
    }

    // Format version 1 may leave the counts out.
    private static long liveFiles(ManifestFile manifest) {
        return (long) Objects.requireNonNullElse(manifest.addedFilesCount(), 0)
                + Objects.requireNonNullElse(manifest.existingFilesCount(), 0);
    }
}
