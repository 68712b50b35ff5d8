package dev.tidewater.files.internal;

import dev.tidewater.spi.SourcePosition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the position of a file source small: a finished file leaves the offsets and joins the {@link History}.
 *
 * <p>Files are numbered as they are handed out, in the order of their arrival, and one joins the history only when every lower number
 * has been seen in the position. Otherwise a crash could leave a file that no task had begun inside a period that is
 * already summed up, and older than that period's last arrival.
 */
public final class Progress {
    /** The key of the location that the position belongs to. */
    static final String LOCATION = "files";

    /** The key of the splits that will never be finished, since their files are gone or were left out. */
    static final String WITHDRAWN = "withdrawn";

    private static final String LEAVING = "leaving";
    private static final String FIRST_UNSEEN = "numbered";

    private Progress() {}

    public static SourcePosition compact(SourcePosition position) {
        Map<String, String> identity = new HashMap<>(position.identity());
        Map<String, Long> offsets = new HashMap<>(position.offsets());
        List<SplitId> ids = offsets.keySet().stream().map(SplitId::parse).toList();
        Set<Long> serials = ids.stream().map(SplitId::serial).collect(Collectors.toSet());
        long firstUnseen = firstUnseen(identity);
        while (serials.contains(firstUnseen)) {
            firstUnseen++;
        }
        List<SplitId> finished = new ArrayList<>();
        for (SplitId id : ids) {
            if (id.serial() < firstUnseen && offsets.remove(id.toString(), id.end())) {
                finished.add(id);
            }
        }
        finished.addAll(dropWithdrawn(identity, offsets, firstUnseen));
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

    /**
     * A split leaves at the second call after it was withdrawn. So the claim that withdraws it still holds it, and a run
     * that set out to load the file fails, where it would otherwise take it for finished.
     *
     * @return those that left when partly loaded, as versions that no file has, so that none is loaded again
     */
    private static List<SplitId> dropWithdrawn(
            Map<String, String> identity, Map<String, Long> offsets, long firstUnseen) {
        Set<Long> withdrawn = setOf(identity.remove(WITHDRAWN));
        Set<Long> leaving = setOf(identity.remove(LEAVING));
        if (withdrawn.isEmpty() && leaving.isEmpty()) {
            return List.of();
        }
        List<SplitId> abandoned = new ArrayList<>();
        Map.copyOf(offsets).forEach((split, offset) -> {
            SplitId id = SplitId.parse(split);
            if (leaving.contains(withdrawal(split, offset)) && id.serial() < firstUnseen) {
                offsets.remove(split);
                if (offset > 0) {
                    abandoned.add(new SplitId(
                            id.name(), id.serial(), id.end(), id.modified(), id.arrived(), ~id.fingerprint()));
                }
            }
        });
        long[] left = offsets.entrySet().stream()
                .mapToLong(split -> withdrawal(split.getKey(), split.getValue()))
                .filter(split -> withdrawn.contains(split) || leaving.contains(split))
                .sorted()
                .toArray();
        if (left.length > 0) {
            identity.put(LEAVING, Numbers.join(left));
        }
        return abandoned;
    }

    private static Set<Long> setOf(@Nullable String numbers) {
        return Arrays.stream(Numbers.parse(numbers == null ? "" : numbers))
                .boxed()
                .collect(Collectors.toSet());
    }
}
