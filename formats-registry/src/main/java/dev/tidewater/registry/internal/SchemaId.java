package dev.tidewater.registry.internal;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How a message names its type: by a number or else a GUID, and in Protobuf by indexes within that schema. */
record SchemaId(int id, @Nullable UUID guid, List<Integer> messageIndexes) implements Comparable<SchemaId> {
    private static final byte BY_NUMBER = 0;
    static final byte BY_GUID = 1;
    static final int GUID_BYTES = 16;

    /** As it stands before a payload or in a header. */
    byte[] toBytes() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteBuffer head = guid == null
                ? ByteBuffer.allocate(1 + Integer.BYTES).put(BY_NUMBER).putInt(id)
                : ByteBuffer.allocate(1 + GUID_BYTES)
                        .put(BY_GUID)
                        .putLong(guid.getMostSignificantBits())
                        .putLong(guid.getLeastSignificantBits());
        out.writeBytes(head.array());
        if (messageIndexes.equals(List.of(0))) {
            out.write(0);
        } else if (!messageIndexes.isEmpty()) {
            writeZigzag(messageIndexes.size(), out);
            messageIndexes.forEach(index -> writeZigzag(index, out));
        }
        return out.toByteArray();
    }

    /** Registries count upwards, so older versions come first. */
    @Override
    public int compareTo(SchemaId other) {
        return id != other.id ? Integer.compare(id, other.id) : toString().compareTo(other.toString());
    }

    @Override
    public String toString() {
        return "schema " + (guid == null ? Integer.toString(id) : guid.toString())
                + (messageIndexes.isEmpty() ? "" : ", message " + messageIndexes);
    }

    private static void writeZigzag(int value, ByteArrayOutputStream out) {
        int rest = value << 1;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            out.write(rest | 0x80);
        }
        out.write(rest);
    }
}
