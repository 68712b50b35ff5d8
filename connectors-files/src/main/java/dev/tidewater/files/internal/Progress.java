package dev.tidewater.files.internal;

import dev.tidewater.spi.SourcePosition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Keeps the position of a file source small: a finished file leaves the offsets and joins the {@link History}.
 *
 * <p>Files are numbered as they are handed out, oldest first, and one joins the history only when every lower number
 * has been seen in the position. Otherwise a crash could leave a file that no task had begun inside a period that is
 * already summed up.
 */
public final class Progress {
    /** The key of the location that the position belongs to. */
    static final String LOCATION = "files";

    /** The key of the splits that will never be finished, since their files are gone or were left out. */
    static final String WITHDRAWN = "withdrawn";

    private static final String FIRST_UNSEEN = "numbered";

    private Progress() {}

    public static SourcePosition compact(SourcePosition position) {
        Map<String, String> identity = new HashMap<>(position.identity());
        Map<String, Long> offsets = new HashMap<>(position.offsets());
        Set<Long> withdrawn = Arrays.stream(Numbers.parse(identity.getOrDefault(WITHDRAWN, "")))
                .boxed()
                .collect(Collectors.toSet());
        if (!withdrawn.isEmpty()) {
            offsets.entrySet().removeIf(split -> withdrawn.contains(withdrawal(split.getKey(), split.getValue())));
        }
        identity.remove(WITHDRAWN);
        List<SplitId> ids = offsets.keySet().stream().map(SplitId::parse).toList();
        Set<Long> serials = ids.stream().map(SplitId::serial).collect(Collectors.toSet());
        long firstUnseen = firstUnseen(identity);
        while (serials.contains(firstUnseen)) {
            firstUnseen++;
        }
        List<Period> finished = new ArrayList<>();
        for (SplitId id : ids) {
            if (id.serial() < firstUnseen && offsets.remove(id.toString(), id.end())) {
                finished.add(Period.of(id));
            }
        }
        History history = new History(identity);
        history.add(finished);
        history.storeIn(identity);
        identity.put(FIRST_UNSEEN, Long.toString(firstUnseen));
        return new SourcePosition(identity, offsets);
    }

    /** The lowest number that no file in the position has had. */
    static long firstUnseen(Map<String, String> identity) {
        return Long.parseLong(identity.getOrDefault(FIRST_UNSEEN, "0"));
    }

    /** Stands for a split at one offset, so that withdrawing it again cannot drop later progress. */
    static long withdrawal(String split, long offset) {
        return StoredFile.hash(split + "@" + offset);
    }
}
