package dev.tidewater.files.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One record of a {@link CommitLog}. Every later release must read what this one writes: a line that gives the version,
 * a line with the position, and a line for each file, which starts with {@code -} or {@code +}.
 *
 * @param removed the visible names of the files that it replaces
 * @param added the visible names of its own files, each of which ends in the name that it was staged under
 */
record Commit(long number, Position position, List<String> removed, List<String> added) {
    private static final String VERSION = "tidewater-files 1";
    private static final Pattern VISIBLE_NAME = Pattern.compile("part-\\d+-\\d+-([0-9a-f-]{36})(\\.[a-z0-9]+)+");

    /** A name that sorts a pipeline's files by commit, and one task's files by their rows. */
    static String visibleName(long commit, int index, StagedFile file) {
        return String.format(Locale.ROOT, "part-%010d-%05d-%s%s", commit, index, file.id(), file.extension());
    }

    static boolean isVisibleName(String name) {
        return VISIBLE_NAME.matcher(name).matches();
    }

    static String stagedId(String visibleName) {
        Matcher name = VISIBLE_NAME.matcher(visibleName);
        if (!name.matches()) {
            throw new IllegalArgumentException(visibleName);
        }
        return name.group(1);
    }

    static Commit parse(long number, String text, String place) {
        List<String> lines = text.lines().toList();
        if (lines.size() < 2 || !lines.get(0).equals(VERSION) || !text.endsWith("\n")) {
            throw damaged(place);
        }
        List<String> removed = new ArrayList<>();
        List<String> added = new ArrayList<>();
        for (String line : lines.subList(2, lines.size())) {
            if (!(line.startsWith("-") || line.startsWith("+")) || !isVisibleName(line.substring(1))) {
                throw damaged(place);
            }
            (line.startsWith("-") ? removed : added).add(line.substring(1));
        }
        return new Commit(number, Position.fromJson(lines.get(1)), removed, added);
    }

    boolean stores(Position other) {
        return position.commitId().equals(other.commitId());
    }

    String toText() {
        StringBuilder text = new StringBuilder(VERSION + "\n" + position.toJson() + "\n");
        removed.forEach(name -> text.append('-').append(name).append('\n'));
        added.forEach(name -> text.append('+').append(name).append('\n'));
        return text.toString();
    }

    private static PipelineException damaged(String place) {
        return new PipelineException("The commit record " + place + " is damaged, or from a later version.");
    }
}
