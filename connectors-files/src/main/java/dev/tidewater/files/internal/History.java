package dev.tidewater.files.internal;

import dev.tidewater.PipelineException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The files that a pipeline has loaded, in bounded space: the newest one by one, and all others as the sums of a few
 * {@link Period}s. A time is never taken as proof that a file was loaded. An old file counts as loaded because the sums
 * of its period come out right, and where they do not, that is settled or said.
 */
final class History {
    private static final String NEWEST = "newest";
    private static final String OLDER = "older";
    private static final int MAX_NEWEST = 128;
    private static final int MAX_PERIODS = 32;
    private static final int NAMES_SHOWN = 5;

    private final List<Period> newest;
    private final List<Period> older;

    History(Map<String, String> identity) {
        newest = parse(identity.getOrDefault(NEWEST, ""));
        older = parse(identity.getOrDefault(OLDER, ""));
    }

    void storeIn(Map<String, String> identity) {
        identity.put(NEWEST, join(newest));
        identity.put(OLDER, join(older));
    }

    void add(List<Period> loaded) {
        newest.addAll(loaded);
        newest.sort(Period.ORDER);
        List<Period> overflow = newest.subList(0, Math.max(0, newest.size() - MAX_NEWEST));
        overflow.forEach(this::fold);
        overflow.clear();
    }

    /**
     * Returns those of the listed files that have not been loaded, in their order.
     *
     * @param warnings is told what could not be checked, since files have been removed
     * @throws PipelineException if a loaded file has changed, or it cannot be told whether a file was loaded
     */
    List<StoredFile> notLoaded(List<StoredFile> listed, Consumer<String> warnings) {
        Set<Long> fingerprints = newest.stream().map(Period::fingerprints).collect(Collectors.toSet());
        Set<Long> names = newest.stream().map(Period::names).collect(Collectors.toSet());
        List<List<StoredFile>> byPeriod = new ArrayList<>();
        for (int i = 0; i <= older.size(); i++) {
            byPeriod.add(new ArrayList<>());
        }
        for (StoredFile file : listed) {
            Period one = Period.of(file);
            if (!fingerprints.contains(one.fingerprints())) {
                if (names.contains(one.names())) {
                    throw changedSinceLoaded(file);
                }
                byPeriod.get(periodOf(one)).add(file);
            }
        }
        Set<StoredFile> fresh = new HashSet<>(byPeriod.get(older.size()));
        for (int i = 0; i < older.size(); i++) {
            fresh.addAll(late(older.get(i), byPeriod.get(i), listed, warnings));
        }
        return listed.stream().filter(fresh::contains).toList();
    }

    static PipelineException changedSinceLoaded(StoredFile file) {
        return new PipelineException(file.location() + " has changed since rows were loaded from it, so reading it"
                + " would repeat or miss some. Give new rows a file of a new name. To go on without this one, add"
                + " .excluding(\"" + file.name() + "\"); to replace all that was loaded, write with .overwrite().");
    }

    /** Returns the files of a period that came after it was summed up. */
    private static List<StoredFile> late(
            Period period, List<StoredFile> found, List<StoredFile> listed, Consumer<String> warnings) {
        found.sort(Comparator.comparingLong(StoredFile::arrived));
        int expected = (int) Math.min(period.count(), found.size());
        if (period.consistsOf(found.subList(0, expected))) {
            return found.subList(expected, found.size());
        }
        if (found.size() == period.count() + 1) {
            long surplus = found.stream().mapToLong(StoredFile::fingerprint).sum() - period.fingerprints();
            List<StoredFile> extra =
                    found.stream().filter(file -> file.fingerprint() == surplus).toList();
            if (!extra.isEmpty()) {
                return extra;
            }
        }
        if (found.size() == period.count() - 1) {
            long missing = period.names()
                    - found.stream().mapToLong(StoredFile::nameHash).sum();
            for (StoredFile file : listed) {
                if (file.nameHash() == missing) {
                    throw changedSinceLoaded(file);
                }
            }
        }
        List<StoredFile> suspects =
                found.stream().filter(file -> file.arrived() > period.arrived()).toList();
        String until = Instant.EPOCH.plus(period.modified(), ChronoUnit.MICROS).toString();
        String counts = period.count() + " files were loaded from the period up to " + until + ", and there are now "
                + found.size();
        if (!suspects.isEmpty() || found.size() >= period.count()) {
            throw new PipelineException("It cannot be told which old files are new: " + counts + ", not all the same."
                    + (suspects.isEmpty() ? "" : " These were put there or touched since: " + names(suspects) + ".")
                    + " Set the time of each new file to the present, and it will be loaded. Remove the others, or"
                    + " leave them out with .excluding(...).");
        }
        if (!found.isEmpty()) {
            warnings.accept(counts + ". Those are taken as loaded, as none was put there since. A loaded file that was"
                    + " rewritten would now count as new, and an old one moved in with its folder as loaded.");
        }
        return List.of();
    }

    private void fold(Period file) {
        int index = periodOf(file);
        if (index < older.size()) {
            older.set(index, older.get(index).plus(file));
            return;
        }
        older.add(file);
        if (older.size() > MAX_PERIODS) {
            int smallest = 1;
            for (int i = 2; i < older.size(); i++) {
                smallest = countWithPrevious(i) < countWithPrevious(smallest) ? i : smallest;
            }
            older.set(smallest, older.get(smallest).plus(older.get(smallest - 1)));
            older.remove(smallest - 1);
        }
    }

    private long countWithPrevious(int period) {
        return older.get(period - 1).count() + older.get(period).count();
    }

    /** The number of periods, for a file that is newer than all of them. */
    private int periodOf(Period file) {
        int index = Collections.binarySearch(older, file, Period.ORDER);
        return index < 0 ? -index - 1 : index;
    }

    private static String names(List<StoredFile> files) {
        return files.stream().limit(NAMES_SHOWN).map(StoredFile::location).collect(Collectors.joining(", "))
                + (files.size() > NAMES_SHOWN ? " and " + (files.size() - NAMES_SHOWN) + " more" : "");
    }

    private static List<Period> parse(String text) {
        return Arrays.stream(text.split(" ", -1))
                .filter(period -> !period.isEmpty())
                .map(Period::parse)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static String join(List<Period> periods) {
        return periods.stream().map(Period::toString).collect(Collectors.joining(" "));
    }
}
