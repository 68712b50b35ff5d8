package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.iceberg.Maintenance.Expired;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Snapshot expiry. Iceberg decides what the retention of the table, its branches and its tags still keeps. */
public final class Expiry {
    private Expiry() {}

    /** @param age null for the table's own */
    public static Expired run(OpenTable table, Effort effort, @Nullable Duration age) {
        if (!table.mayDeleteFiles()) {
            return new Expired(0, 0, List.of(OpenTable.GC_IS_OFF));
        }
        return table.inTurn(current -> {
            long cutoff = cutoff(table.metadata(), age);
            Set<Long> before = ids(table.metadata());
            List<Snapshot> due =
                    current.expireSnapshots().expireOlderThan(cutoff).apply();
            if (due.isEmpty() || due.size() < before.size() * effort.expiredShare) {
                return new Expired(0, 0, List.of());
            }
            AtomicLong deleted = new AtomicLong();
            current.expireSnapshots()
                    .expireOlderThan(cutoff)
                    // Naming one makes Iceberg delete only what no snapshot reaches. Otherwise it deletes what expired
                    // snapshots removed, which may be a Puffin file in which other deletion vectors live on.
                    .expireSnapshotId(due.get(0).snapshotId())
                    .planWith(OpenTable.THIS_THREAD)
                    .deleteWith(location -> {
                        table.io().deleteFile(location);
                        deleted.incrementAndGet();
                    })
                    .commit();
            before.removeAll(ids(table.metadata()));
            return new Expired(before.size(), deleted.get(), List.of());
        });
    }

    private static long cutoff(TableMetadata table, @Nullable Duration age) {
        Map<String, String> properties = table.properties();
        long ageMillis = age != null
                ? TimeUnit.MILLISECONDS.convert(age)
                : MaintenanceProperties.number(
                        properties,
                        TableProperties.MAX_SNAPSHOT_AGE_MS,
                        0,
                        TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT);
        long since = System.currentTimeMillis() - ageMillis;
        long byAge = age != null ? since : keepingStateAt(table, since);
        return Math.max(
                byAge,
                Ceiling.of(properties)
                        .cutoff(table.snapshots().stream()
                                .map(Ceiling.Entry::of)
                                .toList()));
    }

    /**
     * Moves a cutoff back, so that the snapshot which each branch had at that time stays. However old it is, a stream
     * may have stood at it until the next commit, and needs its files to read that commit's deletes.
     */
    private static long keepingStateAt(TableMetadata table, long time) {
        long cutoff = time;
        for (SnapshotRef ref : table.refs().values()) {
            if (ref.isBranch() && table.snapshot(ref.snapshotId()).timestampMillis() > time) {
                for (Snapshot snapshot : SnapshotUtil.ancestorsOf(ref.snapshotId(), table::snapshot)) {
                    if (snapshot.timestampMillis() <= time) {
                        cutoff = Math.min(cutoff, snapshot.timestampMillis());
                        break;
                    }
                }
            }
        }
        return cutoff;
    }

    private static Set<Long> ids(TableMetadata table) {
        return table.snapshots().stream().map(Snapshot::snapshotId).collect(Collectors.toCollection(HashSet::new));
    }
}
