package dev.tidewater.debezium.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.spi.Decoder;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the payload of a JSON message that may have its schema embedded, and keeps a value for each recent schema. A
 * schema that has been seen costs one comparison of bytes. One thread uses it.
 */
final class Unwrapper<T> {
    private static final byte[] SCHEMA = "{\"schema\":".getBytes(UTF_8);
    private static final byte[] PAYLOAD = "{\"payload\"".getBytes(UTF_8);
    private static final String BEFORE_PAYLOAD = ",\"payload\":";
    private static final int MOST_KEPT = 64;

    /** Where the payload of the last message is. */
    byte[] bytes = {};

    int from;
    int to;

    private final Function<ConnectSchema, T> resolver;
    private final List<Known<T>> recent = new ArrayList<>();
    private final Decoder parts = JsonEncoding.reading(Schemas.parse("schema string, payload string"));

    /** @param prefix all that comes before the payload, as the converter writes it */
    @SuppressWarnings("ArrayRecordComponent")
    private record Known<T>(byte[] prefix, T value) {}

    Unwrapper(Function<ConnectSchema, T> resolver) {
        this.resolver = resolver;
    }

    /** Returns the value for the message's schema, or null if it has none. */
    @Nullable
    T open(byte[] message, int start, int end) {
        point(message, start, end);
        if (startsWith(SCHEMA)) {
            for (int i = 0; i < recent.size() && message[end - 1] == '}' && message[end - 2] == '}'; i++) {
                if (startsWith(recent.get(i).prefix())) {
                    point(message, start + recent.get(i).prefix().length, end - 1);
                    return promote(i);
                }
            }
        } else if (end - start > 1 && message[start + 1] == '"' && !startsWith(PAYLOAD) && !mayBeSchema()) {
            return null;
        }
        return parse();
    }

    /** Whether the first member is named schema, with space before its colon. */
    private boolean mayBeSchema() {
        int length = SCHEMA.length - 1;
        return to - from > length && Arrays.equals(bytes, from, from + length, SCHEMA, 0, length);
    }

    private @Nullable T parse() {
        parts.clear();
        parts.decode(bytes, from, to - from);
        BytesColumn schema = (BytesColumn) parts.columns().get(0);
        BytesColumn payload = (BytesColumn) parts.columns().get(1);
        if (!isObject(schema) || !isObject(payload)) {
            return null;
        }
        point(payload.bytes(), 0, payload.end(0));
        String text = new String(schema.bytes(), 0, schema.end(0), UTF_8);
        byte[] prefix = (new String(SCHEMA, UTF_8) + text + BEFORE_PAYLOAD).getBytes(UTF_8);
        for (int i = 0; i < recent.size(); i++) {
            if (Arrays.equals(recent.get(i).prefix(), prefix)) {
                return promote(i);
            }
        }
        T value = resolver.apply(ConnectSchema.parse(text));
        if (recent.size() == MOST_KEPT) {
            recent.remove(MOST_KEPT - 1);
        }
        recent.add(0, new Known<>(prefix, value));
        return value;
    }

    private T promote(int index) {
        if (index > 0) {
            recent.add(0, recent.remove(index));
        }
        return recent.get(0).value();
    }

    private boolean startsWith(byte[] prefix) {
        return to - from > prefix.length && Arrays.equals(bytes, from, from + prefix.length, prefix, 0, prefix.length);
    }

    private void point(byte[] array, int start, int end) {
        bytes = array;
        from = start;
        to = end;
    }

    private static boolean isObject(BytesColumn text) {
        return text.end(0) > 0 && text.bytes()[0] == '{';
    }
}
