package dev.tidewater.text.internal;

import static dev.tidewater.text.internal.JsonSyntax.nextMember;
import static dev.tidewater.text.internal.JsonSyntax.peek;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.value.Utf8;
import org.apache.iceberg.types.Types;

/** Finds the {@linkplain Shapes shape} of a value. The learner and the decoder both ask it, so they cannot disagree. */
final class ShapeReader {
    static final int NOT_EMPTY = -1;

    /** The index after what was read last. */
    int end;

    private final JsonSyntax syntax = new JsonSyntax();
    private final Evidence evidence = new Evidence(',', false);
    private final BytesColumn unescaped = (BytesColumn) Column.of(Types.StringType.get());

    /** Reads a value that is not null. For a struct, which needs no look inside, {@link #end} is not set. */
    long of(Place place, byte[] bytes, int at, int limit) {
        int first = peek(bytes, at, limit);
        if (first == '{' && !place.isMap) {
            return Shapes.of(BaseType.STRUCT);
        }
        if (first != '{' && first != '[') {
            return Shapes.of(Shapes.UNWRAPPED, scalar(place, bytes, at, limit));
        }
        long shape = within(Shapes.UNWRAPPED, place, bytes, at, limit);
        return shape == Shapes.MIXED || Shapes.base(shape) == BaseType.JSON
                ? Shapes.of(Shapes.within(Shapes.UNWRAPPED, first == '{'), BaseType.JSON.bit())
                : shape;
    }

    /** Checks a value, and returns the index after it. */
    int skip(int depth, byte[] bytes, int at, int limit) {
        return syntax.skipValue(bytes, at, limit, depth);
    }

    /** Returns the index after a value that is all nulls, arrays and objects; for any other, {@link #NOT_EMPTY}. */
    int skipEmpty(int depth, byte[] bytes, int from, int limit) {
        int to = skip(depth, bytes, from, limit);
        int at = from;
        while (at < to) {
            byte b = bytes[at++];
            if (b == '"') {
                unescape(bytes, at, to);
                at = JsonSyntax.skipSpace(bytes, end, to);
                if (peek(bytes, at, to) != ':') {
                    return NOT_EMPTY;
                }
            } else if ("nul[]{},: \t\r\n".indexOf(b) < 0) {
                return NOT_EMPTY;
            }
        }
        return to;
    }

    /** Reads a string, from after its opening quote. */
    String text(byte[] bytes, int from, int limit) {
        unescape(bytes, from, limit);
        return new String(unescaped.bytes(), 0, unescaped.end(0), UTF_8);
    }

    private long within(long wrappers, Place place, byte[] bytes, int from, int limit) {
        int first = peek(bytes, from, limit);
        if (first == 'n') {
            end = JsonSyntax.skipNull(bytes, from, limit);
            return Shapes.open(wrappers);
        }
        if (first != '{' && first != '[') {
            return Shapes.of(wrappers, scalar(place, bytes, from, limit));
        }
        boolean map = first == '{';
        if ((map && !place.isMap) || place.depth >= Inference.MAX_DEPTH) {
            end = skip(place.depth, bytes, from, limit);
            return map && !place.isMap ? Shapes.of(wrappers, BaseType.STRUCT.bit()) : Shapes.MIXED;
        }
        long inner = Shapes.within(wrappers, map);
        long shape = Shapes.open(inner);
        int closer = map ? '}' : ']';
        int at = nextMember(bytes, from, limit, true, closer);
        while (at >= 0) {
            at = map ? JsonSyntax.skipKey(bytes, at, limit) : at;
            shape = Shapes.join(shape, within(inner, place.inner(map), bytes, at, limit));
            at = nextMember(bytes, end, limit, false, closer);
        }
        end = ~at;
        return shape;
    }

    private int scalar(Place place, byte[] bytes, int at, int limit) {
        int first = peek(bytes, at, limit);
        if (first == '"') {
            return BaseType.STRING.bit() | string(bytes, at + 1, limit).bit();
        }
        end = JsonSyntax.skipBare(bytes, at, limit);
        if (first == 't' || first == 'f') {
            return BaseType.BOOLEAN.bit();
        }
        int holders = JsonNumbers.holders(bytes, at, end);
        if (holders == JsonNumbers.TOO_LONG) {
            throw new BadRecordException("field '" + place.path + "' is " + Utf8.quote(bytes, at, end)
                    + ", which has more than the " + JsonNumbers.MAX_DIGITS + " digits of a decimal, and is no double."
                    + " To keep it as it is spelled, add .asText(\"" + place.field + "\") to the format.");
        }
        return holders;
    }

    private BaseType string(byte[] bytes, int from, int limit) {
        int plain = JsonStrings.plainEnd(bytes, from, limit);
        if (peek(bytes, plain, limit) == '"') {
            end = plain + 1;
            return evidence.ofString(bytes, from, plain);
        }
        // Some writers escape the plus sign of an offset.
        unescape(bytes, from, limit);
        return evidence.ofString(unescaped.bytes(), 0, unescaped.end(0));
    }

    private void unescape(byte[] bytes, int from, int limit) {
        unescaped.clear();
        end = JsonStrings.append(unescaped, bytes, from, limit);
    }
}
