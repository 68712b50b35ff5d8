package dev.tidewater.text.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.value.Hashes;
import dev.tidewater.value.Names;
import dev.tidewater.value.Utf8;
import dev.tidewater.value.Words;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds what a key of one struct means, by its bytes. {@link Names} decides, and its answers are kept up to a bound. */
final class KeyTable {
    private static final int MAX_OTHER_KEYS = 1024;
    private static final int MAX_OTHER_KEY_BYTES = 256;
    private static final int HEAD_BYTES = 2 * Long.BYTES;
    private static final int SLOTS_PER_ENTRY = 4;
    private static final int OBJECTS_IN_TRIAL = 32;
    private static final int OBJECTS_BETWEEN_TRIALS = 4096;
    private static final int FIELDS_PER_SURPRISE = 3;

    final Key open = new Key(null, null);
    final Key close = new Key(null, null);
    final RecentGaps recentGaps;

    private final JsonField struct;
    private final SkippedNames skippedNames;
    // Stand for the keys that the table has no room for, at their field's index plus one.
    private final Key[] overflow;
    private @Nullable Entry[] slots = new Entry[SLOTS_PER_ENTRY];
    private int size;
    private boolean ordered = true;
    private int surprises;
    private int objectsLeft = OBJECTS_IN_TRIAL;

    private record Entry(long first, long second, int length, byte[] name, Key key) {}

    KeyTable(JsonField struct, SkippedNames skippedNames) {
        this.struct = struct;
        this.skippedNames = skippedNames;
        this.recentGaps = new RecentGaps(struct.children.length);
        this.overflow = new Key[struct.children.length + 1];
        Arrays.setAll(overflow, index -> inexactKey(index - 1));
        for (JsonField field : struct.children) {
            if (field.key != null) {
                add(field.key.getBytes(UTF_8), new Key(field, null));
            }
        }
    }

    /** Whether the last order of keys is worth guessing by. Wrong guesses cost more than none, so it is tried out. */
    boolean hasOrder() {
        return ordered;
    }

    void countObject() {
        if (--objectsLeft == 0) {
            ordered = !ordered || surprises * (long) FIELDS_PER_SURPRISE <= OBJECTS_IN_TRIAL * (size + 1L);
            objectsLeft = ordered ? OBJECTS_IN_TRIAL : OBJECTS_BETWEEN_TRIALS;
            surprises = 0;
        }
    }

    /** Takes note that a key was not the one that followed last time. */
    void countSurprise() {
        surprises++;
    }

    /** Looks up the unescaped name from {@code from} to {@code to}; bytes up to the limit may be read. */
    Key find(byte[] bytes, int from, int to, int limit) {
        int length = to - from;
        long first = Words.get(bytes, from, limit) & Key.mask(length);
        long second = Words.get(bytes, from + Long.BYTES, limit) & Key.mask(length - Long.BYTES);
        int mask = slots.length - 1;
        Entry entry;
        for (int slot = hash(first, second, bytes, from, to); (entry = slots[slot & mask]) != null; slot++) {
            if (entry.first == first
                    && entry.second == second
                    && entry.length == length
                    && (length <= HEAD_BYTES || Arrays.equals(entry.name, 0, length, bytes, from, to))) {
                return entry.key;
            }
        }
        return resolve(bytes, from, to);
    }

    private Key resolve(byte[] bytes, int from, int to) {
        int index = struct.unknownKeys == null ? indexIgnoringCase(bytes, from, to) : Names.ABSENT;
        if (size >= struct.children.length + MAX_OTHER_KEYS || to - from > MAX_OTHER_KEY_BYTES) {
            return overflow[index + 1];
        }
        Key key = inexactKey(index);
        add(Arrays.copyOfRange(bytes, from, to), key);
        return key;
    }

    private int indexIgnoringCase(byte[] bytes, int from, int to) {
        int index;
        try {
            String name = new String(bytes, from, to - from, UTF_8);
            index = Names.indexOf(struct.column.type().asStructType().fields(), name);
        } catch (PipelineException e) {
            throw new BadRecordException("the key " + e.getMessage());
        }
        if (index == Names.ABSENT && skippedNames.hasRoom()) {
            skippedNames.add(Utf8.quote(bytes, from, to) + (struct.depth == 0 ? "" : " of '" + struct.path + "'"));
        }
        return index;
    }

    private Key inexactKey(int index) {
        return new Key(null, index == Names.ABSENT ? null : struct.children[index]);
    }

    private void add(byte[] name, Key key) {
        if (++size * SLOTS_PER_ENTRY > slots.length) {
            @Nullable Entry[] old = slots;
            slots = new Entry[old.length * 2];
            for (Entry entry : old) {
                if (entry != null) {
                    place(entry);
                }
            }
        }
        int length = name.length;
        place(new Entry(Words.get(name, 0, length), Words.get(name, Long.BYTES, length), length, name, key));
    }

    private void place(Entry entry) {
        int slot = hash(entry.first, entry.second, entry.name, 0, entry.length);
        while (slots[slot & (slots.length - 1)] != null) {
            slot++;
        }
        slots[slot & (slots.length - 1)] = entry;
    }

    private static int hash(long first, long second, byte[] bytes, int from, int to) {
        long rest = to - from > HEAD_BYTES ? Hashes.of(bytes, from + HEAD_BYTES, to) : 0;
        return (int) Hashes.of(first + 31 * second + rest);
    }
}
