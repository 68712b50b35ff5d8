package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.Maintenance.UnusedFiles;
import dev.tidewater.iceberg.internal.commit.PositionAnchors;
import dev.tidewater.iceberg.internal.upsert.UpsertProperties;
import dev.tidewater.spi.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileInfo;

/**
 * Finds the files that no snapshot or upsert names. They are compared by name alone: a manifest and a listing may spell the same
 * directory with another scheme, host, link or escape, and an orphan that shares a live file's name merely stays.
 */
public final class Orphans {
    private static final Duration LEAST_AGE = Duration.ofDays(1);
    private static final Pattern TABLE_FILE =
            Pattern.compile("[^._].*\\.(parquet|avro|orc|puffin|stats|changes)|_removed-.*\\.keys");

    private final OpenTable table;
    private final Set<String> notes = new TreeSet<>();

    public Orphans(OpenTable table) {
        this.table = table;
    }

    public UnusedFiles remove(Duration olderThan) {
        UnusedFiles orphans = find(olderThan);
        orphans.locations().forEach(table.io()::deleteFile);
        return orphans;
    }

    public UnusedFiles find(Duration olderThan) {
        if (olderThan.compareTo(LEAST_AGE) < 0) {
            throw new PipelineException("Orphans of table " + table.settings() + " must be at least a day old, and not "
                    + Durations.describe(olderThan) + ": a younger file may be one that a writer is about to commit");
        }
        if (!table.mayDeleteFiles()) {
            return new UnusedFiles(List.of(), List.of(OpenTable.GC_IS_OFF));
        }
        long claimed = PositionAnchors.oldestClaimMillis(table.settings(), table.metadata())
                .orElse(Long.MAX_VALUE);
        List<FileInfo> old = oldFiles(System.currentTimeMillis() - TimeUnit.MILLISECONDS.convert(olderThan));
        // After the listing, so that a file which was committed during it is known.
        Set<String> unused = old.stream().map(file -> key(file.location())).collect(Collectors.toSet());
        forEachUsedFile(table.refresh(), location -> unused.remove(key(location)));
        List<String> orphans = new ArrayList<>();
        for (FileInfo file : old) {
            if (unused.contains(key(file.location()))) {
                if (file.createdAtMillis() < claimed) {
                    orphans.add(file.location());
                } else {
                    notes.add("Files from " + Instant.ofEpochMilli(claimed) + " on were left, because the run of a"
                            + " pipeline that began then may yet commit them");
                }
            }
        }
        return new UnusedFiles(orphans.stream().sorted().toList(), List.copyOf(notes));
    }

    private List<FileInfo> oldFiles(long cutoff) {
        String root = table.metadata().location().replaceFirst("/*$", "/");
        for (String key : List.of(TableProperties.WRITE_DATA_LOCATION, TableProperties.WRITE_METADATA_LOCATION)) {
            if (table.metadata().properties().containsKey(key)) {
                notes.add("Only the table's own data and metadata directories were searched, and not " + key);
            }
        }
        Neighbours neighbours = new Neighbours(table);
        List<FileInfo> old = new ArrayList<>();
        for (String directory : List.of("data", "metadata")) {
            Listing.forEachFile(table, root + directory, file -> {
                if (Listing.isMetadataFile(file.location())) {
                    neighbours.noteMetadataFile(file.location());
                } else if (file.createdAtMillis() < cutoff
                        && TABLE_FILE.matcher(Listing.name(file.location())).matches()) {
                    old.add(file);
                }
            });
        }
        old.removeIf(file -> {
            Optional<String> owner = neighbours.ownerOf(file.location());
            owner.ifPresent(other -> notes.add("Files that may belong to " + other + " were left"));
            return owner.isPresent();
        });
        return old;
    }

    private void forEachUsedFile(TableMetadata metadata, Consumer<String> action) {
        metadata.statisticsFiles().forEach(file -> action.accept(file.path()));
        metadata.partitionStatisticsFiles().forEach(file -> action.accept(file.path()));
        UpsertProperties.files(metadata.properties()).forEach(action);
        Set<String> read = new HashSet<>();
        for (Snapshot snapshot : metadata.snapshots()) {
            if (snapshot.manifestListLocation() != null) {
                action.accept(snapshot.manifestListLocation());
            }
            // A copy, because a snapshot holds on to its manifests, and there may be many thousands of snapshots.
            Snapshot copy = SnapshotParser.fromJson(SnapshotParser.toJson(snapshot));
            for (ManifestFile manifest : copy.allManifests(table.io())) {
                if (read.add(manifest.path())) {
                    action.accept(manifest.path());
                    table.forEachLocation(manifest, action);
                }
            }
        }
    }

    /** A name's letters and digits, which are the same whether or not the rest is escaped. */
    private static String key(String location) {
        return Listing.name(location).replaceAll("%(25)*\\p{XDigit}{2}|[^A-Za-z0-9]", "");
    }
}
