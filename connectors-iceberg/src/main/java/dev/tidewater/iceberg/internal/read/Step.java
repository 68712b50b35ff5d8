package dev.tidewater.iceberg.internal.read;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A move from one state of a table to a later one, whose rows are read by a group of splits.
 *
 * @param from the snapshot whose rows have been read, or {@link #NOTHING} to read all that {@code to} holds
 * @param parts the number of splits
 * @param digest of the files that the splits hold, by which a later run knows that its offsets mean the same rows
 */
record Step(String from, long to, int parts, String digest) {
    static final String NOTHING = "start";

    private static final Pattern ID = Pattern.compile("(start|-?\\d+)\\.\\.(-?\\d+)/(\\w+)/\\d+of(\\d+)/(\\d+)");

    /** The step that a split belongs to, unless it is another source's. */
    static Optional<Step> of(String split) {
        Matcher id = ID.matcher(split);
        return id.matches()
                ? Optional.of(
                        new Step(id.group(1), Long.parseLong(id.group(2)), Integer.parseInt(id.group(4)), id.group(3)))
                : Optional.empty();
    }

    /** The offset at which a split ends. */
    static long endOf(String split) {
        return Long.parseLong(split.substring(split.lastIndexOf('/') + 1));
    }

    String splitId(int part, long end) {
        return from + ".." + to + "/" + digest + "/" + (part + 1) + "of" + parts + "/" + end;
    }

    /** The {@link #from} of the step after this one. */
    String next() {
        return Long.toString(to);
    }
}
