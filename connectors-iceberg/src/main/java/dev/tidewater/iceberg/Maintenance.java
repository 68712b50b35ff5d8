package dev.tidewater.iceberg;

import dev.tidewater.Engine;
import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.commit.TableSettings;
import dev.tidewater.iceberg.internal.maintenance.Compaction;
import dev.tidewater.iceberg.internal.maintenance.Effort;
import dev.tidewater.iceberg.internal.maintenance.Expiry;
import dev.tidewater.iceberg.internal.maintenance.ManifestMerge;
import dev.tidewater.iceberg.internal.maintenance.OldMetadata;
import dev.tidewater.iceberg.internal.maintenance.OpenTable;
import dev.tidewater.iceberg.internal.maintenance.Orphans;
import dev.tidewater.spi.Workers;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * The upkeep of one table. Each method connects, does its work and says what it did. All are safe while pipelines and
 * other writers commit, and none changes a row. A failure is a {@link PipelineException}; what was committed before it
 * stays.
 *
 * <pre>{@code
 * Maintenance.Result done = lake.table("db.clicks").maintenance().run();
 * lake.table("db.clicks").maintenance().on(SparkEngine.on(spark)).compact();
 * }</pre>
 */
public final class Maintenance {
    private final TableSettings table;
    private final Workers workers;

    /**
     * What a compaction did.
     *
     * @param bytesWritten the size of the data files that it added
     * @param notes what it left alone, and why
     */
    public record Compacted(
            long dataFilesRemoved,
            long dataFilesAdded,
            long deleteFilesRemoved,
            long deleteFilesAdded,
            long bytesWritten,
            List<String> notes) {}

    /** How many manifests were replaced, and by how many. */
    public record Merged(int manifestsRemoved, int manifestsAdded) {}

    /**
     * What snapshot expiry did.
     *
     * @param filesDeleted the data files, delete files, manifests and manifest lists that only those snapshots used
     * @param notes what it left alone, and why
     */
    public record Expired(int snapshots, long filesDeleted, List<String> notes) {}

    /**
     * Files that the table does not use.
     *
     * @param locations sorted; they have been deleted, unless this was a dry run
     * @param notes what was left alone, and why
     */
    public record UnusedFiles(List<String> locations, List<String> notes) {}

    /** What {@link #run()} did. */
    public record Result(Compacted compacted, Merged merged, Expired expired, UnusedFiles oldMetadata) {}

    Maintenance(TableSettings table, Workers workers) {
        this.table = table;
        this.workers = workers;
    }

    /** A copy that rewrites files on this engine's cluster. Planning and committing stay in this process. */
    public Maintenance on(Engine engine) {
        return new Maintenance(table, engine.workers());
    }

    /** Compacts, merges manifests, expires snapshots and removes old metadata. It does not look for orphans. */
    public Result run() {
        return new Result(compact(), mergeManifests(), expireSnapshots(), removeOldMetadata());
    }

    /**
     * Merges each partition's small files up to {@code write.target-file-size-bytes}, rewrites files of which many rows
     * are deleted, merges position deletes, and drops delete files that apply to nothing. Rows that are deleted
     * meanwhile stay deleted.
     */
    public Compacted compact() {
        return with("compact", open -> new Compaction(open, Effort.ASKED, workers, () -> false).run());
    }

    /** Merges the small data manifests of the main branch. */
    public Merged mergeManifests() {
        return with("merge the manifests of", open -> ManifestMerge.run(open, Effort.ASKED));
    }

    /**
     * Expires the snapshots that the retention of the table and of its branches and tags no longer keeps, and deletes
     * the files that only they used. Every pipeline's position stays readable.
     */
    public Expired expireSnapshots() {
        return with("expire the snapshots of", open -> Expiry.run(open, Effort.ASKED, null));
    }

    /** The same with this age in place of the table's. A branch that has its own keeps it. */
    public Expired expireSnapshots(Duration olderThan) {
        if (olderThan.isNegative()) {
            throw new PipelineException("The age of the snapshots to expire is negative: " + olderThan);
        }
        return with("expire the snapshots of", open -> Expiry.run(open, Effort.ASKED, olderThan));
    }

    /** Deletes the table's metadata files that are older than the {@code write.metadata.previous-versions-max} last. */
    public UnusedFiles removeOldMetadata() {
        return with("remove the old metadata of", OldMetadata::remove);
    }

    /** A dry run of {@link #removeOrphans}, which deletes nothing. */
    public UnusedFiles findOrphans(Duration olderThan) {
        return with("find the orphans of", open -> new Orphans(open).find(olderThan));
    }

    /**
     * Deletes the files in the table's {@code data} and {@code metadata} directories that no snapshot names, such as
     * those of a run that was killed.
     *
     * @param olderThan at least a day, and longer than any other writer takes to commit a file
     */
    public UnusedFiles removeOrphans(Duration olderThan) {
        return with("remove the orphans of", open -> new Orphans(open).remove(olderThan));
    }

    private <T> T with(String action, Function<OpenTable, T> step) {
        return OpenTable.with(table, action, step);
    }
}
