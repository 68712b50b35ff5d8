package dev.tidewater.iceberg.internal.maintenance;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * Chooses which of a partition's files to rewrite, in groups that each become one file.
 *
 * <p>A small file's tier is the number of digits in its row count, and ten files of a tier are merged into one of the
 * next. So a row is rewritten once for each digit that its file gains, and a partition has at most nine small files in
 * each tier. Rows are counted, not bytes, because a tiny file is mostly footer and would never climb.
 *
 * @param targetBytes the table's target file size
 * @param mostRows of a group, which bounds what is remembered of where its rows came from
 */
record Tiers(Effort effort, long targetBytes, long mostRows) {
    private static final int FILES_IN_A_TIER = 10;
    private static final double FULL = 0.5;
    private static final long TRIVIAL_BYTES = 1 << 20;
    private static final int WORTH_JOINING = 4;
    private static final int MOST_FILES_IN_A_GROUP = 2_000;

    /** Whether a file could be part of any group. */
    boolean concerns(FileScanTask file) {
        return isCountable(file) && (fill(file) < FULL || isWorn(file));
    }

    /** Some tools have registered Avro files without counting their rows. */
    static boolean isCountable(FileScanTask file) {
        return file.file().recordCount() >= 0 && file.file().recordCount() <= Integer.MAX_VALUE;
    }

    /** @param settled whether no more files are expected, so that there is no point in waiting for a tier to fill */
    List<List<FileScanTask>> groups(List<FileScanTask> files, boolean settled) {
        List<FileScanTask> small = files.stream()
                .filter(file -> fill(file) < FULL)
                .sorted(Comparator.comparingLong(Tiers::liveRows))
                .toList();
        Set<FileScanTask> chosen = Collections.newSetFromMap(new IdentityHashMap<>());
        chosen.addAll(small.subList(0, Math.max(inFullTiers(small), settled ? worthJoining(small) : 0)));
        files.stream().filter(this::isWorn).forEach(chosen::add);
        return pack(files.stream().filter(chosen::contains).toList()).stream()
                .filter(group -> group.size() > 1 || isWorn(group.get(0)))
                .toList();
    }

    /** How many of the smallest files lie in or below the highest tier that is full. */
    private int inFullTiers(List<FileScanTask> ascending) {
        int taken = 0;
        int tierStart = 0;
        double tierFill = 0;
        for (int i = 0; i < ascending.size(); i++) {
            if (tier(ascending.get(i)) != tier(ascending.get(tierStart))) {
                tierStart = i;
                tierFill = 0;
            }
            tierFill += fill(ascending.get(i));
            if (i - tierStart + 1 >= FILES_IN_A_TIER || tierFill >= 1) {
                taken = i + 1;
            }
        }
        return taken;
    }

    /** All, but for those that would be copied to gain only a few rows. */
    private static int worthJoining(List<FileScanTask> ascending) {
        int taken = 0;
        long smaller = 0;
        for (int i = 0; i < ascending.size(); i++) {
            FileScanTask file = ascending.get(i);
            if (isTrivial(file) || liveRows(file) <= smaller * WORTH_JOINING) {
                taken = i + 1;
            }
            smaller += liveRows(file);
        }
        return taken;
    }

    /** Oldest first, so that a file's rows stay close in time and its statistics stay narrow. */
    private List<List<FileScanTask>> pack(List<FileScanTask> files) {
        List<FileScanTask> byAge = new ArrayList<>(files);
        byAge.sort(Comparator.comparing(
                file -> file.file().dataSequenceNumber(), Comparator.nullsFirst(Comparator.<Long>naturalOrder())));
        List<List<FileScanTask>> groups = new ArrayList<>();
        List<FileScanTask> group = new ArrayList<>();
        double fill = 0;
        long rows = 0;
        for (FileScanTask file : byAge) {
            fill += fill(file);
            rows += file.file().recordCount();
            if (groups.isEmpty() || fill > 1 || rows > Integer.MAX_VALUE || group.size() == MOST_FILES_IN_A_GROUP) {
                group = new ArrayList<>();
                groups.add(group);
                fill = fill(file);
                rows = file.file().recordCount();
            }
            group.add(file);
        }
        return groups;
    }

    /** Whether its deletes are reason enough to rewrite it. Many position delete files are cheaper to merge. */
    private boolean isWorn(FileScanTask file) {
        long rows = file.file().recordCount();
        List<DeleteFile> deletes = file.deletes();
        if (effort == Effort.ASKED
                && deletes.stream().anyMatch(one -> isTrivial(file) || !ContentFileUtil.isFileScoped(one))) {
            return true;
        }
        long byEquality = deletes.stream()
                .filter(one -> one.content() == FileContent.EQUALITY_DELETES)
                .count();
        return byEquality >= effort.deleteFiles || rows - liveRows(file) > rows * effort.deletedShare;
    }

    /** The share of a file of the target size that its live rows would take. */
    private double fill(FileScanTask file) {
        double live = (double) liveRows(file);
        double bytes =
                file.file().fileSizeInBytes() * live / Math.max(1, file.file().recordCount());
        return Math.max(bytes / targetBytes, live / mostRows);
    }

    private static boolean isTrivial(FileScanTask file) {
        return file.file().fileSizeInBytes() < TRIVIAL_BYTES;
    }

    private static int tier(FileScanTask file) {
        return (int) Math.log10((double) Math.max(1, liveRows(file)));
    }

    private static long liveRows(FileScanTask file) {
        long deleted = file.deletes().stream()
                .filter(ContentFileUtil::isFileScoped)
                .mapToLong(DeleteFile::recordCount)
                .sum();
        return Math.max(0, file.file().recordCount() - deleted);
    }
}
