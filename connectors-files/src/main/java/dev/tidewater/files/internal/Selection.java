package dev.tidewater.files.internal;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Which files below a folder belong to a set. Paths are relative to the folder, with slashes. */
final class Selection {
    /** Hidden files, the markers and work folders of Hadoop and Spark, and what programs write before they rename. */
    private static final Predicate<String> NO_DATA = Pattern.compile(
                    "(?is)([._]|~\\$).*|.*(\\.(tmp|part|partial|filepart|crdownload|_COPYING_)|~|_\\$folder\\$)"
                            + "|thumbs\\.db|desktop\\.ini")
            .asMatchPredicate();

    private final String glob;
    private final Predicate<String> matches;
    private final List<Predicate<String>> excluded;
    private final boolean asksForHidden;

    Selection(String glob, List<String> excluded) {
        this.glob = glob;
        this.matches = glob.isEmpty() ? path -> true : matcher(glob);
        this.excluded = excluded.stream().map(Selection::matcher).toList();
        this.asksForHidden = glob.matches("(.*/)?[._].*");
    }

    /** Compiles a glob, in which two stars and a slash also stand for no folder at all. */
    static Predicate<String> matcher(String glob) {
        PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"));
        return path -> matcher.matches(Path.of(path));
    }

    /** Whether a folder may hold files of the set. */
    boolean enters(String folder) {
        boolean anyDepth = glob.isEmpty() || glob.contains("**");
        return !isHidden(folder) && (anyDepth || folder.split("/", -1).length < glob.split("/", -1).length);
    }

    boolean takes(String path) {
        return !isHidden(path) && matches.test(path) && !excludes(path);
    }

    boolean excludes(String path) {
        String name = path.substring(path.lastIndexOf('/') + 1);
        return excluded.stream().anyMatch(pattern -> pattern.test(path) || pattern.test(name));
    }

    private boolean isHidden(String path) {
        return !asksForHidden && Arrays.stream(path.split("/", -1)).anyMatch(NO_DATA);
    }
}
