package dev.tidewater.kafka.internal;

import dev.tidewater.Format;
import dev.tidewater.spi.Lanes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * How messages become rows: the formats, and what those that evolve have learned in each lane. A source that is not in
 * lanes has one, whose name is empty.
 */
public final class Decoding implements Serializable {
    static final String ONLY_LANE = "";

    private static final long serialVersionUID = 1L;
    private static final String VALUE = "kafka.schema";
    private static final String KEY = "kafka.key-schema.";

    private final Format format;
    private final List<ExtraColumn> extras;
    private final @Nullable Lanes lanes;
    private final Map<String, String> identity;
    // Kept, because batches must carry the very objects that the steps were checked against.
    private final SortedMap<String, Schema> schemas = new TreeMap<>();

    /** Takes what was learned from a position's identity. */
    public Decoding(Format format, List<ExtraColumn> extras, @Nullable Lanes lanes, Map<String, String> identity) {
        this.format = format;
        this.extras = extras;
        this.lanes = format.evolves() ? lanes : null;
        this.identity = Map.copyOf(identity);
        for (String lane : knownLanes()) {
            RowLayout layout = layout(lane);
            if (!layout.format().schema().columns().isEmpty()) {
                schemas.put(lane, layout.schema());
            }
        }
    }

    /** Whether the value's or a key's format learns its columns. */
    public static boolean evolves(Format format, List<ExtraColumn> extras) {
        return format.evolves()
                || extras.stream()
                        .anyMatch(extra -> extra instanceof ExtraColumn.DecodedKey key
                                && key.format().evolves());
    }

    /** The schema of each lane that has columns. */
    public List<Schema> schemas() {
        return List.copyOf(schemas.values());
    }

    /** Null while the lane has no columns. */
    @Nullable
    Schema schema(String lane) {
        return schemas.get(lane);
    }

    @Nullable
    Lanes lanes() {
        return lanes;
    }

    Format format() {
        return format;
    }

    List<String> knownLanes() {
        if (lanes == null) {
            return List.of(ONLY_LANE);
        }
        String prefix = entry(VALUE, ONLY_LANE);
        return identity.keySet().stream()
                .filter(key -> key.startsWith(prefix))
                .map(key -> key.substring(prefix.length()))
                .toList();
    }

    RowLayout layout(String lane) {
        List<ExtraColumn> known = new ArrayList<>();
        for (ExtraColumn extra : extras) {
            known.add(
                    extra instanceof ExtraColumn.DecodedKey key
                            ? new ExtraColumn.DecodedKey(
                                    key.name(), key.format().knowing(learned(entry(KEY + key.name(), lane))))
                            : extra);
        }
        return new RowLayout(format.knowing(learned(entry(VALUE, lane))), known);
    }

    /** A new lesson for each format that evolves, which begins with what the lane knows. */
    List<Lesson> lessons(String lane) {
        List<Lesson> lessons = new ArrayList<>();
        addLesson(lessons, entry(VALUE, lane), format, false);
        for (ExtraColumn extra : extras) {
            if (extra instanceof ExtraColumn.DecodedKey key) {
                addLesson(lessons, entry(KEY + key.name(), lane), key.format(), true);
            }
        }
        return lessons;
    }

    private void addLesson(List<Lesson> lessons, String entry, Format of, boolean ofKeys) {
        if (of.evolves()) {
            lessons.add(new Lesson(entry, learned(entry), of.learner(learned(entry)), ofKeys));
        }
    }

    private String learned(String entry) {
        return identity.getOrDefault(entry, "");
    }

    private String entry(String part, String lane) {
        if (lanes == null) {
            return part;
        }
        return part + (lanes.field() == null ? "/topic/" : "/field/" + lanes.field() + "=") + lane;
    }
}
