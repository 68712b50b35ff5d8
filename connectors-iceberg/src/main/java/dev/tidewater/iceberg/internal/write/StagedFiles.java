package dev.tidewater.iceberg.internal.write;

import dev.tidewater.spi.Staged;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.slf4j.LoggerFactory;

/** Closed data files on their way to a commit. */
public sealed interface StagedFiles extends Staged {
    /** The table that they were written for. */
    String tableUuid();

    /** The id of their partition spec. */
    int specId();

    void delete(FileIO io);

    /** How many data files they are. */
    int count();

    /**
     * Whether a task should hand these many files over in a manifest. The coordinator takes the results of all tasks at
     * once, and a single file costs it time and heap for the statistics of each column.
     */
    static boolean areWorthListing(int files, int columns) {
        return files >= Listed.FEWEST_FILES && (long) files * columns >= Listed.FEWEST_STATISTICS;
    }

    /** Deletes files that nothing names. One that stays behind only takes up room. */
    static void deleteQuietly(FileIO io, List<String> locations) {
        for (String location : locations) {
            try {
                io.deleteFile(location);
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(StagedFiles.class)
                        .warn(
                                "Cannot delete the unused file {} ({}); others may stay behind too",
                                location,
                                e.getClass().getSimpleName());
                return;
            }
        }
    }

    /** One file, described in memory. */
    record Single(String tableUuid, DataFile file) implements StagedFiles {
        @Override
        public int specId() {
            return file.specId();
        }

        @Override
        public int count() {
            return 1;
        }

        @Override
        public long bytes() {
            return file.fileSizeInBytes();
        }

        @Override
        public void delete(FileIO io) {
            deleteQuietly(io, List.of(file.location()));
        }
    }

    /** Many files, described in a manifest, because their statistics would fill the heap. */
    record Listed(String tableUuid, ManifestFile manifest, List<String> locations, long bytes) implements StagedFiles {
        private static final int FEWEST_FILES = 8;
        private static final int FEWEST_STATISTICS = 1_200;

        /** Writes a manifest of some files of one partition spec, for the committer. */
        public static Listed write(List<DataFile> files, TableOperations table) {
            TableMetadata metadata = table.current();
            String location = table.metadataFileLocation("staged-" + UUID.randomUUID() + ".avro");
            PartitionSpec spec = metadata.spec(files.get(0).specId());
            return write(
                    metadata.uuid(),
                    files,
                    spec,
                    metadata.formatVersion(),
                    table.io().newOutputFile(location));
        }

        /** Writes the manifest. Its entries inherit their snapshot, sequence number and row ids from the commit. */
        public static Listed write(
                String tableUuid, List<DataFile> files, PartitionSpec spec, int formatVersion, OutputFile output) {
            ManifestWriter<DataFile> manifest = ManifestFiles.write(formatVersion, spec, output, null);
            List<String> locations = new ArrayList<>();
            long bytes = 0;
            try (manifest) {
                for (DataFile file : files) {
                    manifest.add(file);
                    locations.add(file.location());
                    bytes += file.fileSizeInBytes();
                }
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot write " + output.location(), e);
            }
            return new Listed(tableUuid, manifest.toManifestFile(), locations, bytes);
        }

        @Override
        public int specId() {
            return manifest.partitionSpecId();
        }

        @Override
        public int count() {
            return locations.size();
        }

        @Override
        public void delete(FileIO io) {
            deleteQuietly(io, locations);
            deleteQuietly(io, List.of(manifest.path()));
        }
    }
}
