package dev.tidewater.files.internal;

import java.util.Comparator;
import java.util.List;

/**
 * Loaded files, summed up. With files in the order of their times of modification, and then of their names' hashes, a
 * period reaches from the end of the one before it to its own last file.
 *
 * @param modified of the last file
 * @param lastName the hash of the last file's name
 * @param arrived the latest arrival of any of the files
 * @param names the sum of the hashes of the names
 * @param fingerprints the sum of the fingerprints
 */
record Period(long modified, long lastName, long arrived, long count, long names, long fingerprints) {
    static final Comparator<Period> ORDER =
            Comparator.comparingLong(Period::modified).thenComparingLong(Period::lastName);

    static Period of(StoredFile file) {
        return ofOne(file.modified(), file.nameHash(), file.arrived(), file.fingerprint());
    }

    static Period of(SplitId id) {
        return ofOne(id.modified(), StoredFile.hash(id.name()), id.arrived(), id.fingerprint());
    }

    static Period parse(String text) {
        long[] numbers = Numbers.parse(text);
        return numbers.length == 4
                ? ofOne(numbers[0], numbers[1], numbers[2], numbers[3])
                : new Period(numbers[0], numbers[1], numbers[2], numbers[4], numbers[5], numbers[3]);
    }

    /** Whether these are exactly the period's files. */
    boolean consistsOf(List<StoredFile> files) {
        return files.size() == count
                && files.stream().mapToLong(StoredFile::fingerprint).sum() == fingerprints;
    }

    /** Adds files that lie within or before this period. */
    Period plus(Period other) {
        return new Period(
                modified,
                lastName,
                Math.max(arrived, other.arrived),
                count + other.count,
                names + other.names,
                fingerprints + other.fingerprints);
    }

    @Override
    public String toString() {
        return count == 1
                ? Numbers.join(modified, lastName, arrived, fingerprints)
                : Numbers.join(modified, lastName, arrived, fingerprints, count, names);
    }

    private static Period ofOne(long modified, long name, long arrived, long fingerprint) {
        return new Period(modified, name, arrived, 1, name, fingerprint);
    }
}
