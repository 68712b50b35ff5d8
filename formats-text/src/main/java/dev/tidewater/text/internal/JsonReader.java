package dev.tidewater.text.internal;

import static dev.tidewater.text.internal.JsonSyntax.nextMember;
import static dev.tidewater.text.internal.JsonSyntax.openKey;
import static dev.tidewater.text.internal.JsonSyntax.peek;
import static dev.tidewater.text.internal.JsonSyntax.skipColon;
import static dev.tidewater.value.ValueParser.NO_PREFIX;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.value.MapKeys;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.Utf8;
import java.nio.charset.StandardCharsets;
import org.apache.iceberg.types.Types;

/**
 * Reads JSON values into columns in one pass, led by the schema. Each method takes the index at which its value starts
 * and returns the index after it. Recursion goes only as deep as the schema does.
 */
final class JsonReader {
    /** Counts the members that no field took. */
    int skippedFields;

    private final SkippedNames skippedNames;
    private final JsonSyntax syntax = new JsonSyntax();
    private final MapKeys mapKeys = new MapKeys();
    private final BytesColumn unescaped = (BytesColumn) Column.of(Types.StringType.get());
    private long objects;

    JsonReader(SkippedNames skippedNames) {
        this.skippedNames = skippedNames;
    }

    int readStruct(JsonField struct, byte[] bytes, int from, int limit) {
        KeyTable keys = keysOf(struct);
        long object = ++objects;
        int row = struct.column.size();
        int unfilled = struct.children.length;
        boolean caseVariants = false;
        keys.countObject();
        Key key = keys.open;
        int at = from;
        while (true) {
            if (!key.gapRepeats(bytes, at, limit)) {
                key = readGap(keys, key, bytes, at, limit);
            }
            at += key.gapLength;
            key = key.next;
            JsonField field = key.field;
            if (field != null) {
                if (field.column.size() != row) {
                    throw field.is("given twice");
                }
                at = readValue(field, bytes, at, limit);
                unfilled--;
            } else if (key == keys.close) {
                break;
            } else if (struct.unknownKeys != null) {
                at = Choice.skipEmpty(struct.unknownKeys, struct.depth + 1, bytes, at, limit);
            } else {
                caseVariants |= noteCaseVariant(key, object, at);
                at = syntax.skipValue(bytes, at, limit, struct.depth + 1);
                skippedFields++;
            }
        }
        if (unfilled > 0 || caseVariants) {
            fillRest(struct, object, bytes, limit);
        }
        ((StructColumn) struct.column).endRow();
        return at;
    }

    private KeyTable keysOf(JsonField struct) {
        KeyTable keys = struct.keys;
        if (keys == null) {
            keys = new KeyTable(struct, skippedNames);
            struct.keys = keys;
        }
        return keys;
    }

    /** Reads on to the next value or past the closing brace, and returns a key whose gap is the one just read. */
    private Key readGap(KeyTable keys, Key previous, byte[] bytes, int from, int limit) {
        boolean opening = previous == keys.open;
        if (!keys.hasOrder()) {
            previous.forgetGap();
            Key recent = keys.recentGaps.slotFor(bytes, from, limit, opening);
            if (!recent.gapRepeats(bytes, from, limit)) {
                parseGap(keys, recent, opening, bytes, from, limit);
            }
            return recent;
        }
        keys.countSurprise();
        // Where just the expected key is missing, the order is worth keeping for the next message.
        if (!opening && previous.next.gapRepeats(bytes, from, limit)) {
            return previous.next;
        }
        Key recent = keys.recentGaps.slotFor(bytes, from, limit, opening);
        if (recent.gapRepeats(bytes, from, limit)) {
            previous.followedLike(recent);
            return recent;
        }
        parseGap(keys, previous, opening, bytes, from, limit);
        recent.followedLike(previous);
        return previous;
    }

    private void parseGap(KeyTable keys, Key previous, boolean opening, byte[] bytes, int from, int limit) {
        int member = nextMember(bytes, from, limit, opening, '}');
        if (member < 0) {
            previous.followedBy(keys.close, bytes, from, ~member, limit);
            return;
        }
        int name = openKey(bytes, member, limit);
        int end = JsonStrings.plainEnd(bytes, name, limit);
        Key key;
        if (peek(bytes, end, limit) == '"') {
            key = keys.find(bytes, name, end++, limit);
        } else {
            end = unescape(bytes, name, limit);
            key = keys.find(unescaped.bytes(), 0, unescaped.end(0), unescaped.end(0));
        }
        previous.followedBy(key, bytes, from, skipColon(bytes, end, limit), limit);
    }

    /** A key in another case waits for the object's end, because one that matches exactly may still come, and wins. */
    private static boolean noteCaseVariant(Key key, long object, int valueStart) {
        JsonField field = key.caseVariantOf;
        if (field == null) {
            return false;
        }
        field.caseVariants = field.caseVariantObject == object ? field.caseVariants + 1 : 1;
        field.caseVariantObject = object;
        field.caseVariantAt = valueStart;
        return true;
    }

    /** Fills the fields that no key named exactly. */
    private void fillRest(JsonField struct, long object, byte[] bytes, int limit) {
        int row = struct.column.size();
        for (JsonField field : struct.children) {
            boolean filled = field.column.size() != row;
            if (field.caseVariantObject != object) {
                if (!filled) {
                    field.appendNull("missing");
                }
            } else if (filled) {
                logCaseVariant(field);
            } else if (field.caseVariants > 1) {
                throw field.is("given twice, by keys that match it only if case is ignored");
            } else {
                readValue(field, bytes, field.caseVariantAt, limit);
                skippedFields--;
            }
        }
    }

    private void logCaseVariant(JsonField field) {
        if (!field.caseVariantLogged) {
            field.caseVariantLogged = true;
            skippedNames.add("that stands beside '" + field.path + "' with that name in another case");
        }
    }

    int readValue(JsonField field, byte[] bytes, int at, int limit) {
        try {
            if (field.kind == JsonField.STRING && peek(bytes, at, limit) == '"') {
                return JsonStrings.append((BytesColumn) field.column, bytes, at + 1, limit);
            }
            int end = readUsual(field, bytes, at, limit);
            return end != NO_PREFIX ? end : readOther(field, bytes, at, limit);
        } catch (JsonSyntaxException e) {
            throw e.in(field);
        }
    }

    /** Reads a value that is written as its type usually is, or returns {@code NO_PREFIX}. */
    @SuppressWarnings("DuplicateBranches") // Equal calls are kept apart so that each has its own type profile.
    private int readUsual(JsonField field, byte[] bytes, int at, int limit) {
        int first = peek(bytes, at, limit);
        Column column = field.column;
        return switch (field.kind) {
            case JsonField.INTEGER -> field.parser.appendPrefix(column, bytes, at, limit);
            case JsonField.FLOATING_POINT -> field.parser.appendPrefix(column, bytes, at, limit);
            case JsonField.DECIMAL -> field.parser.appendPrefix(column, bytes, at, limit);
            case JsonField.BOOLEAN -> field.parser.appendPrefix(column, bytes, at, limit);
            case JsonField.DECLARED_SPELLING -> field.parser.appendPrefix(column, bytes, at, limit);
            case JsonField.TIMESTAMP ->
                first == '"'
                        ? closeQuote(column, bytes, field.parser.appendPrefix(column, bytes, at + 1, limit), limit)
                        : NO_PREFIX;
            case JsonField.DATE_OR_TIME ->
                first == '"'
                        ? closeQuote(column, bytes, field.parser.appendPrefix(column, bytes, at + 1, limit), limit)
                        : NO_PREFIX;
            case JsonField.STRUCT -> first == '{' ? readStruct(field, bytes, at, limit) : NO_PREFIX;
            case JsonField.LIST -> first == '[' ? readList(field, bytes, at, limit) : NO_PREFIX;
            case JsonField.MAP -> first == '{' ? readMap(field, bytes, at, limit) : NO_PREFIX;
            case JsonField.EXACT_DATE -> readExact(field, BaseType.DATE, bytes, at, limit);
            case JsonField.EXACT_TIMESTAMP -> readExact(field, BaseType.TIMESTAMP, bytes, at, limit);
            case JsonField.EXACT_TIMESTAMPTZ -> readExact(field, BaseType.TIMESTAMPTZ, bytes, at, limit);
            case JsonField.CHOSEN_AS_A_WHOLE -> readIfAllFits(field, bytes, at, limit);
            default -> NO_PREFIX;
        };
    }

    private int readIfAllFits(JsonField field, byte[] bytes, int at, int limit) {
        boolean list = field.children.length == 1;
        if (peek(bytes, at, limit) != (list ? '[' : '{')) {
            return NO_PREFIX;
        }
        try {
            return list ? readList(field, bytes, at, limit) : readMap(field, bytes, at, limit);
        } catch (Choice.Misfit e) {
            field.column.truncate(field.column.size());
            return NO_PREFIX;
        }
    }

    /** Reads a date or timestamp only if inference would have given it that type. */
    private static int readExact(JsonField field, BaseType type, byte[] bytes, int at, int limit) {
        if (peek(bytes, at, limit) != '"') {
            return NO_PREFIX;
        }
        Column column = field.column;
        int end = closeQuote(column, bytes, field.parser.appendPrefix(column, bytes, at + 1, limit), limit);
        if (end == NO_PREFIX || Evidence.ofParsed(bytes, at + 1, end - 1) == type) {
            return end;
        }
        column.truncate(column.size() - 1);
        return NO_PREFIX;
    }

    /** Keeps a value that was read from the start of a string only if the string ends there too. */
    private static int closeQuote(Column column, byte[] bytes, int end, int limit) {
        if (end == NO_PREFIX) {
            return NO_PREFIX;
        }
        if (peek(bytes, end, limit) == '"') {
            return end + 1;
        }
        column.truncate(column.size() - 1);
        return NO_PREFIX;
    }

    /** Reads a null, or a value that is not written as its type usually is. */
    private int readOther(JsonField field, byte[] bytes, int at, int limit) {
        int first = peek(bytes, at, limit);
        if (first == 'n') {
            int end = JsonSyntax.skipNull(bytes, at, limit);
            field.appendNull("null");
            return end;
        }
        if (JsonSyntax.isSpace(first)) {
            return readValue(field, bytes, JsonSyntax.skipSpace(bytes, at, limit), limit);
        }
        Choice choice = field.choice;
        return choice != null ? choice.read(this, bytes, at, limit) : readText(field, bytes, at, limit);
    }

    /** Reads a value that starts as those of this inferred column do. */
    int readHeld(JsonField field, byte[] bytes, int at, int limit) {
        if (field.kind == JsonField.STRUCT) {
            return readStruct(field, bytes, at, limit);
        }
        return switch (field.children.length) {
            case 0 -> readText(field, bytes, at, limit);
            case 1 -> readList(field, bytes, at, limit);
            default -> readMap(field, bytes, at, limit);
        };
    }

    /** Finds a value's end and hands its text to the field's parser. */
    private int readText(JsonField field, byte[] bytes, int at, int limit) {
        int first = peek(bytes, at, limit);
        boolean nested = field.children.length > 0;
        if (first == '"' && !nested && field.kind != JsonField.JSON_TEXT) {
            return readQuoted(field, bytes, at + 1, limit);
        }
        int end = field.kind == JsonField.BOOLEAN ? JsonSyntax.skipLetters(bytes, at, limit) : at;
        end = end > at ? end : syntax.skipValue(bytes, at, limit, field.depth);
        // A bare 1234 or true would pass for base64.
        if (nested || field.kind == JsonField.ENCODED_BYTES) {
            String expected = field.kind == JsonField.LIST ? "an array" : nested ? "an object" : "a string";
            throw field.is(Utf8.quote(bytes, at, end) + ", but a " + Schemas.describe(field.column.type()) + " needs "
                    + expected);
        }
        field.appendText(bytes, at, end);
        return end;
    }

    /** Reads a primitive value from a string, starting after the opening quote. */
    private int readQuoted(JsonField field, byte[] bytes, int from, int limit) {
        int end = JsonStrings.plainEnd(bytes, from, limit);
        if (peek(bytes, end, limit) == '"') {
            field.appendText(bytes, from, end);
            return end + 1;
        }
        end = unescape(bytes, from, limit);
        field.appendText(unescaped.bytes(), 0, unescaped.end(0));
        return end;
    }

    private int unescape(byte[] bytes, int from, int limit) {
        unescaped.clear();
        return JsonStrings.append(unescaped, bytes, from, limit);
    }

    private int readList(JsonField list, byte[] bytes, int from, int limit) {
        JsonField element = list.children[0];
        int at = nextMember(bytes, from, limit, true, ']');
        while (at >= 0) {
            at = nextMember(bytes, readValue(element, bytes, at, limit), limit, false, ']');
        }
        ((RepeatedColumn) list.column).endRow();
        return ~at;
    }

    private int readMap(JsonField map, byte[] bytes, int from, int limit) {
        JsonField key = map.children[0];
        JsonField value = map.children[1];
        int firstRow = key.column.size();
        int at = nextMember(bytes, from, limit, true, '}');
        while (at >= 0) {
            at = openKey(bytes, at, limit);
            at = key.kind == JsonField.STRING
                    ? JsonStrings.append((BytesColumn) key.column, bytes, at, limit)
                    : readQuoted(key, bytes, at, limit);
            at = readValue(value, bytes, skipColon(bytes, at, limit), limit);
            at = nextMember(bytes, at, limit, false, '}');
        }
        int repeated = mapKeys.repeatedRow(key.column, firstRow);
        if (repeated != MapKeys.NONE) {
            byte[] text = String.valueOf(JavaValues.get(key.column, repeated)).getBytes(StandardCharsets.UTF_8);
            throw map.is("a map whose entry " + (repeated - firstRow + 1) + " repeats a key"
                    + (key.kind == JsonField.ENCODED_BYTES ? "" : ", " + Utf8.quote(text, 0, text.length)));
        }
        ((RepeatedColumn) map.column).endRow();
        return ~at;
    }
}
