package dev.tidewater.text.internal;

import dev.tidewater.value.Schemas;
import dev.tidewater.value.ValueParser;
import java.io.Serializable;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * What a user has declared about messages, in any text format.
 *
 * @param spellings by field id
 */
public record Declaration(Schema schema, Map<Integer, Spelling> spellings, int maxMessageBytes)
        implements Serializable {
    private static final int DEFAULT_MAX_MESSAGE_BYTES = 64 << 20;
    private static final int HIGHEST_MAX_MESSAGE_BYTES = 1 << 30;

    /** How a date, time or timestamp field is written, where that is not ISO 8601. */
    public sealed interface Spelling extends Serializable {
        ValueParser parser(Type type);
    }

    private record Epoch(String field, ChronoUnit unit) implements Spelling {
        @Override
        public ValueParser parser(Type type) {
            return ValueParser.ofEpoch(type, unit);
        }

        @Override
        public String toString() {
            return ".epoch(\"" + field + "\", " + unit.name() + ")";
        }
    }

    private record Pattern(String field, String pattern) implements Spelling {
        @Override
        public ValueParser parser(Type type) {
            return ValueParser.ofPattern(type, pattern);
        }

        @Override
        public String toString() {
            return ".pattern(\"" + field + "\", \"" + pattern + "\")";
        }
    }

    public static Declaration of(Schema schema) {
        check("The schema", schema.asStruct(), 0);
        return new Declaration(schema, Map.of(), DEFAULT_MAX_MESSAGE_BYTES);
    }

    public Declaration withEpoch(String field, ChronoUnit unit) {
        return with(field, new Epoch(field, unit));
    }

    public Declaration withPattern(String field, String pattern) {
        return with(field, new Pattern(field, pattern));
    }

    public Declaration withMaxMessageBytes(int bytes) {
        if (bytes < 1 || bytes > HIGHEST_MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException("maxMessageBytes must be from 1 byte to 1 GiB, but is " + bytes);
        }
        return new Declaration(schema, spellings, bytes);
    }

    /** The options that are not at their defaults, as the calls that set them. */
    public String describeOptions() {
        StringBuilder calls = new StringBuilder();
        spellings.values().forEach(calls::append);
        if (maxMessageBytes != DEFAULT_MAX_MESSAGE_BYTES) {
            calls.append(".maxMessageBytes(").append(maxMessageBytes).append(')');
        }
        return calls.toString();
    }

    private Declaration with(String path, Spelling spelling) {
        Types.NestedField exact = schema.findField(path);
        Types.NestedField field = exact != null ? exact : schema.caseInsensitiveFindField(path);
        if (field == null) {
            throw new IllegalArgumentException(
                    "Cannot apply " + spelling + ": there is no such field in " + Schemas.describe(schema));
        }
        try {
            spelling.parser(field.type());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Cannot apply " + spelling + ": " + e.getMessage(), e);
        }
        Map<Integer, Spelling> more = new TreeMap<>(spellings);
        more.put(field.fieldId(), spelling);
        return new Declaration(schema, Collections.unmodifiableMap(more), maxMessageBytes);
    }

    private static void check(String what, Type type, int depth) {
        if (!type.isNestedType()) {
            try {
                ValueParser.of(type);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(what + " is a " + type + ", which text cannot give", e);
            }
            return;
        }
        if (depth > Schemas.MAX_DEPTH) {
            throw new IllegalArgumentException(what + " is nested more than " + Schemas.MAX_DEPTH + " deep");
        }
        if (type.asNestedType().fields().isEmpty()) {
            throw new IllegalArgumentException(what + " has no fields");
        }
        if (type.isMapType() && type.asMapType().keyType().isNestedType()) {
            throw new IllegalArgumentException(what + " is a map whose keys are not of a primitive type");
        }
        for (Types.NestedField field : type.asNestedType().fields()) {
            check("Field '" + field.name() + "'", field.type(), depth + 1);
        }
    }
}
