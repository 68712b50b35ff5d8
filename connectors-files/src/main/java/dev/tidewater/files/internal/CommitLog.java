package dev.tidewater.files.internal;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One pipeline's numbered commit records, of which the highest holds its position. Only one process can create the next
 * number, which makes that a compare-and-set.
 *
 * <p>Pruning frees old numbers, so a run that slept for long can create its record after all. But the highest record is
 * never pruned, and a record counts only if it is the highest after it was read. That one never is.
 */
final class CommitLog {
    // Few enough for a listing to be one atomic read of the folder.
    private static final int RECORDS_KEPT = 10;
    private static final Pattern RECORD_NAME = Pattern.compile("\\d{18}");

    private final Folder folder;
    private final Location location;
    private final String records;

    CommitLog(Folder folder, Location location, Layout layout) {
        this.folder = folder;
        this.location = location;
        this.records = layout.commits();
    }

    Optional<Commit> latest() {
        Optional<Long> seen = highest();
        while (seen.isPresent()) {
            long number = seen.get();
            Optional<String> text = folder.read(path(number));
            Optional<Long> now = highest();
            if (now.equals(seen)) {
                return Optional.of(Commit.parse(number, text.orElse(""), location + "/" + path(number)));
            }
            seen = now;
        }
        return Optional.empty();
    }

    /** Returns whether the commit is now the latest. If not, it was refused or has been overtaken already. */
    boolean append(Commit commit) {
        // The answer proves nothing: a request that was sent twice finds its own record, and a late one a free number.
        folder.createIfAbsent(path(commit.number()), commit.toText());
        return latest().filter(latest -> latest.stores(commit.position())).isPresent();
    }

    void pruneBefore(Commit latest) {
        folder.delete(numbers().stream()
                .filter(number -> number <= latest.number() - RECORDS_KEPT)
                .map(this::path)
                .toList());
    }

    private Optional<Long> highest() {
        return numbers().stream().max(Long::compare);
    }

    private List<Long> numbers() {
        return folder.list(records).stream()
                .filter(RECORD_NAME.asMatchPredicate())
                .map(Long::valueOf)
                .toList();
    }

    private String path(long number) {
        return String.format(Locale.ROOT, "%s/%018d", records, number);
    }
}
