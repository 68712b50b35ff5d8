package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.PipelineException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DataFileSet;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.PartitionSet;

/**
 * The data files of a snapshot that an overwrite replaces, and the delete files that apply to no others. Iceberg's
 * overwrite by filter judges an equality delete by its own statistics, and may drop one that other rows still need.
 */
final class ReplacedFiles {
    final DataFileSet data = DataFileSet.create();
    final DeleteFileSet deletes = DeleteFileSet.create();

    private final TableMetadata table;
    private final Scope scope;
    private final Set<String> locations = new HashSet<>();
    private final PartitionSet touched;
    private final PartitionSet kept;
    private boolean anyKept;

    /** Refuses a scope that cuts through a file. */
    ReplacedFiles(Snapshot snapshot, Scope scope, TableMetadata table, FileIO io) {
        this.table = table;
        this.scope = scope;
        this.touched = PartitionSet.create(table.specsById());
        this.kept = PartitionSet.create(table.specsById());
        for (ManifestFile manifest : snapshot.dataManifests(io)) {
            if (scope.mayReach(manifest)) {
                forEach(ManifestFiles.read(manifest, io, table.specsById()), this::sort);
            } else {
                anyKept |= manifest.hasAddedFiles() || manifest.hasExistingFiles();
            }
        }
        for (ManifestFile manifest : snapshot.deleteManifests(io)) {
            forEach(ManifestFiles.readDeleteManifest(manifest, io, table.specsById()), file -> {
                if (isOrphaned(file)) {
                    deletes.add(file.copyWithoutStats());
                }
            });
        }
    }

    static <F extends ContentFile<F>> void forEach(ManifestReader<F> manifest, Consumer<F> action) {
        try (manifest) {
            manifest.forEach(action);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void sort(DataFile file) {
        switch (scope.of(file)) {
            case ALL -> {
                data.add(file.copyWithoutStats());
                locations.add(file.location());
                touched.add(file.specId(), file.partition());
            }
            case NONE -> {
                anyKept = true;
                kept.add(file.specId(), file.partition());
            }
            case UNKNOWN ->
                throw new PipelineException("the file " + file.location() + " may hold both rows " + scope
                        + " and other rows, and an overwrite replaces only whole files. No row has changed. Overwrite"
                        + " whole partitions, or first rewrite that file so that the two kinds lie apart.");
        }
    }

    private boolean isOrphaned(DeleteFile file) {
        if (!anyKept) {
            return true;
        }
        String target = ContentFileUtil.referencedDataFileLocation(file);
        if (target != null) {
            return locations.contains(target);
        }
        boolean global = file.content() == FileContent.EQUALITY_DELETES
                && table.spec(file.specId()).isUnpartitioned();
        return !global
                && touched.contains(file.specId(), file.partition())
                && !kept.contains(file.specId(), file.partition());
    }
}
