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
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The files that a pipeline has loaded, in bounded space: the newest one by one, and all others as the sums of a few
 * {@link Period}s. A time is never taken as proof that a file was loaded. An old file counts as loaded because the sums
 * of its period come out right, and where they do not, that is settled by other evidence, or the run stops.
 */
final class History {
    private static final String NEWEST = "newest";
    private static final String OLDER = "older";
    private static final String FIRST_NAME = "first-name";
    private static final String LAST_NAME = "last-name";
    // Shorter names first, so that numbers rise whether or not they are padded.
    private static final Comparator<String> NAME_ORDER =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());
    private static final String HOW_TO_TRUST = " If files here are never rewritten, and none is put here with an old"
            + " time, add .trustFileTimes() to the source.";
    private static final int MAX_NEWEST = 128;
    private static final int MAX_PERIODS = 32;
    private static final int NAMES_SHOWN = 5;

    private final List<Period> newest;
    private final List<Period> older;

    /** Names between which those of all loaded files lie. */
    private final NavigableSet<String> nameBounds = new TreeSet<>(NAME_ORDER);

    /** What is known besides the sums, for a period from which files have been removed. */
    interface Evidence {
        /** Whether the user vouches that an old file is a loaded one, and that a new file is no rewritten one. */
        boolean trustsTimes();

        /** Whether every listing from this time on would have had the file, if it has not been touched since. */
        boolean hasStayedSince(StoredFile file, long micros);
    }

    History(Map<String, String> identity) {
        newest = parse(identity.getOrDefault(NEWEST, ""));
        older = parse(identity.getOrDefault(OLDER, ""));
        Stream.of(FIRST_NAME, LAST_NAME)
                .filter(identity::containsKey)
                .map(identity::get)
                .forEach(nameBounds::add);
    }

    void storeIn(Map<String, String> identity) {
        identity.put(NEWEST, join(newest));
        identity.put(OLDER, join(older));
        if (!nameBounds.isEmpty()) {
            identity.put(FIRST_NAME, nameBounds.first());
            identity.put(LAST_NAME, nameBounds.last());
        }
    }

    void add(List<SplitId> loaded) {
        for (SplitId file : loaded) {
            newest.add(Period.of(file));
            nameBounds.add(file.name());
        }
        newest.sort(Period.ORDER);
        List<Period> overflow = newest.subList(0, Math.max(0, newest.size() - MAX_NEWEST));
        overflow.forEach(this::fold);
        overflow.clear();
    }

    /**
     * Returns those of the listed files that have not been loaded, in their order.
     *
     * @throws PipelineException if a loaded file has changed, or it cannot be told whether a file was loaded
     */
    List<StoredFile> notLoaded(List<StoredFile> listed, Evidence evidence) {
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
        boolean areNamesLost = false;
        for (int i = 0; i < older.size(); i++) {
            Period period = older.get(i);
            List<StoredFile> found = byPeriod.get(i);
            if (found.size() >= period.count()) {
                fresh.addAll(late(period, found));
            } else {
                requireLoaded(period, found, listed, evidence);
                areNamesLost |= found.size() < period.count() - 1;
            }
        }
        List<StoredFile> inOrder = listed.stream().filter(fresh::contains).toList();
        if (areNamesLost && !evidence.trustsTimes()) {
            requireNewNames(inOrder);
        }
        return inOrder;
    }

    static PipelineException changedSinceLoaded(StoredFile file) {
        return new PipelineException(file.location() + " has changed since rows were loaded from it, so reading it"
                + " would repeat or miss some. Give new rows a file of a new name. To go on without this one, add"
                + " .excluding(\"" + file.name() + "\"); to replace all that was loaded, write with .overwrite().");
    }

    /** Returns the files of a period that came after it was summed up. */
    private static List<StoredFile> late(Period period, List<StoredFile> found) {
        found.sort(Comparator.comparingLong(StoredFile::arrived));
        int expected = (int) period.count();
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
        throw notAllTheSame(period, found);
    }

    /** Checks what is left of a period that has lost files, and whose sums therefore prove nothing. */
    private void requireLoaded(Period period, List<StoredFile> found, List<StoredFile> listed, Evidence evidence) {
        if (found.size() == period.count() - 1) {
            long missing = period.names()
                    - found.stream().mapToLong(StoredFile::nameHash).sum();
            for (StoredFile file : listed) {
                if (file.nameHash() == missing) {
                    throw changedSinceLoaded(file);
                }
            }
        }
        if (!touchedSince(period, found).isEmpty()) {
            throw notAllTheSame(period, found);
        }
        if (evidence.trustsTimes()) {
            return;
        }
        // A listing came after this time, and took on all that it found.
        long listedAfter = older.stream().mapToLong(Period::arrived).max().orElseThrow();
        List<StoredFile> unproven = found.stream()
                .filter(file -> !evidence.hasStayedSince(file, listedAfter))
                .toList();
        if (!unproven.isEmpty()) {
            throw new PipelineException("It cannot be told whether these old files were loaded: " + names(unproven)
                    + ". " + counts(period, found) + ", so their checksum no longer fits. Set the time of each that is"
                    + " new to the present, and it will be loaded. Remove the others, or leave them out with"
                    + " .excluding(...)." + HOW_TO_TRUST);
        }
    }

    /** A rewritten file looks like one that was removed and one that is new, unless its name shows that it is new. */
    private void requireNewNames(List<StoredFile> fresh) {
        List<StoredFile> doubtful = fresh.stream()
                .filter(file -> nameBounds.floor(file.name()) != null && nameBounds.ceiling(file.name()) != null)
                .toList();
        if (!doubtful.isEmpty()) {
            throw new PipelineException("It cannot be told whether these files are new, or were loaded and have been"
                    + " rewritten since: " + names(doubtful) + ". Several old files are no longer as they were loaded,"
                    + " and their names are not kept. Leave out those that were loaded with .excluding(...)."
                    + HOW_TO_TRUST);
        }
    }

    private static PipelineException notAllTheSame(Period period, List<StoredFile> found) {
        List<StoredFile> suspects = touchedSince(period, found);
        return new PipelineException("It cannot be told which old files are new: " + counts(period, found)
                + ", not all the same."
                + (suspects.isEmpty() ? "" : " These were put there or touched since: " + names(suspects) + ".")
                + " Set the time of each new file to the present, and it will be loaded. Remove the others, or"
                + " leave them out with .excluding(...).");
    }

    private static List<StoredFile> touchedSince(Period period, List<StoredFile> found) {
        return found.stream().filter(file -> file.arrived() > period.arrived()).toList();
    }

    private static String counts(Period period, List<StoredFile> found) {
        return period.count() + " files were loaded from the period up to "
                + Instant.EPOCH.plus(period.modified(), ChronoUnit.MICROS) + ", and there are now " + found.size();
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
