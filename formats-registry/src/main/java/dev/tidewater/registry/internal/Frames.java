package dev.tidewater.registry.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.spi.Envelope;
import dev.tidewater.value.Utf8;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the schema id of each message, in its header or else before its payload, and keeps a value for each id. An id
 * that was seen lately costs no allocation. One thread uses it.
 */
final class Frames<T> {
    private static final int RECENT = 64;
    private static final int MOST_KEPT = 1000;
    private static final int MAX_INDEXES = 100;
    private static final int MAX_INDEX_SHIFT = 21;

    private final String header;
    private final boolean indexed;
    private final Function<SchemaId, T> resolver;
    private final List<@Nullable Entry<T>> recent = new ArrayList<>();
    private final Map<SchemaId, T> kept = new HashMap<>();
    private int payloadStart;
    private int at;

    Frames(Versions versions, Function<SchemaId, T> resolver) {
        this.header = versions.header();
        this.indexed = versions.language().hasMessageIndexes();
        this.resolver = resolver;
        while (recent.size() < RECENT) {
            recent.add(null);
        }
    }

    /** Returns the value for a message's id. */
    T open(byte[] bytes, int from, int to, @Nullable Envelope envelope) {
        byte[] inHeader = envelope == null ? null : envelope.lastHeader(header);
        if (inHeader != null) {
            payloadStart = from;
            return find(inHeader, 0, inHeader.length, true);
        }
        T value = find(bytes, from, to, false);
        payloadStart = at;
        return value;
    }

    /** Where the payload of the message that was last opened begins. */
    int payloadStart() {
        return payloadStart;
    }

    private T find(byte[] bytes, int from, int to, boolean inHeader) {
        int idBytes = from < to && bytes[from] == SchemaId.BY_GUID ? SchemaId.GUID_BYTES : Integer.BYTES;
        if (to - from <= idBytes || (bytes[from] & ~1) != 0) {
            throw unframed(bytes, from, to, inHeader);
        }
        int slot = bytes[from + idBytes] & (RECENT - 1);
        Entry<T> entry = recent.get(slot);
        // No frame is the start of another, so a message that starts with a known frame has that frame.
        if (entry == null || !startsWith(bytes, from, to, entry.frame())) {
            entry = parse(bytes, from, to, idBytes);
            recent.set(slot, entry);
        }
        at = from + entry.frame().length;
        return entry.value();
    }

    private static boolean startsWith(byte[] bytes, int from, int to, byte[] frame) {
        if (to - from < frame.length) {
            return false;
        }
        for (int i = 0; i < frame.length; i++) {
            if (bytes[from + i] != frame[i]) {
                return false;
            }
        }
        return true;
    }

    private Entry<T> parse(byte[] bytes, int from, int to, int idBytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes, from + 1, idBytes);
        at = from + 1 + idBytes;
        List<Integer> indexes = indexed ? readIndexes(bytes, to) : List.of();
        SchemaId id = idBytes == Integer.BYTES
                ? new SchemaId(buffer.getInt(), null, indexes)
                : new SchemaId(Integer.MAX_VALUE, new UUID(buffer.getLong(), buffer.getLong()), indexes);
        if (id.id() < 0) {
            throw new BadRecordException("the message names " + id + ", and no id is negative");
        }
        if (kept.size() == MOST_KEPT) {
            kept.clear();
        }
        return new Entry<>(Arrays.copyOfRange(bytes, from, at), kept.computeIfAbsent(id, resolver));
    }

    private List<Integer> readIndexes(byte[] bytes, int to) {
        int count = readIndex(bytes, to);
        if (count > MAX_INDEXES) {
            throw new BadRecordException("the schema id is followed by over " + MAX_INDEXES + " message indexes");
        }
        List<Integer> indexes = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            indexes.add(readIndex(bytes, to));
        }
        return count == 0 ? List.of(0) : List.copyOf(indexes);
    }

    private int readIndex(byte[] bytes, int to) {
        int zigzag = 0;
        for (int shift = 0; at < to && shift <= MAX_INDEX_SHIFT; shift += 7) {
            byte next = bytes[at++];
            zigzag |= (next & 0x7F) << shift;
            if ((zigzag & 1) != 0) {
                break;
            }
            if (next >= 0) {
                return zigzag >>> 1;
            }
        }
        throw new BadRecordException("the schema id is not followed by valid message indexes");
    }

    private BadRecordException unframed(byte[] bytes, int from, int to, boolean inHeader) {
        String quoted = Utf8.quote(bytes, from, to);
        return new BadRecordException(
                inHeader
                        ? "header " + header + " is " + quoted + ", which is not a schema id"
                        : "the message " + quoted + " neither starts with a schema id nor has a header " + header);
    }

    private record Entry<T>(byte[] frame, T value) {}
}
