package dev.tidewater.internal.side;

import dev.tidewater.spi.SourcePosition;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A commit that has begun, as the anchor notes it before any side table is committed. Marks keep rows from being written
 * twice only if each record goes to the same tables when it is read again, and this note is how that is checked.
 *
 * @param ends by split, the offset up to which the commit reaches from the anchor's own
 * @param checksum of which record went to which table; see {@link Destinations}
 * @param records how many were read; see {@link Tally}
 */
public record OpenCommit(Map<String, Long> ends, long checksum, long records) {
    private static final String CHECKSUM = "tidewater.open-commit";
    private static final String END = CHECKSUM + ".";
    private static final String RECORDS = CHECKSUM + "-records";

    /** The commit that a position notes as begun and not finished. */
    public static Optional<OpenCommit> in(SourcePosition position) {
        String checksum = position.identity().get(CHECKSUM);
        if (checksum == null) {
            return Optional.empty();
        }
        Map<String, Long> ends = new HashMap<>();
        position.identity().forEach((key, value) -> {
            if (key.startsWith(END)) {
                ends.put(key.substring(END.length()), Long.valueOf(value));
            }
        });
        long records = Long.parseLong(position.identity().getOrDefault(RECORDS, "0"));
        return Optional.of(new OpenCommit(ends, Long.parseLong(checksum), records));
    }

    /** Empty if the position notes no commit. */
    public static Map<String, Long> endsIn(SourcePosition position) {
        return in(position).map(OpenCommit::ends).orElse(Map.of());
    }

    /** The position without any such note. */
    public static SourcePosition closed(SourcePosition position) {
        Map<String, String> identity = new HashMap<>(position.identity());
        identity.keySet().removeIf(key -> key.startsWith(CHECKSUM));
        return new SourcePosition(identity, position.offsets());
    }

    /** The position with this note in place of any other. */
    public SourcePosition notedIn(SourcePosition position) {
        Map<String, String> note =
                new HashMap<>(Map.of(CHECKSUM, Long.toString(checksum), RECORDS, Long.toString(records)));
        ends.forEach((split, end) -> note.put(END + split, end.toString()));
        return closed(position).with(note, Map.of());
    }
}
