package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Allowance;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.ValueParser;
import dev.tidewater.value.ValueWriter;
import java.io.Serializable;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * What a user has declared about messages, in any text format.
 *
 * @param spellings by field id, or in their order while there is no schema
 * @param traits the ids of the fields that have each
 * @param maxMessageBytes as the user set it, or else zero; see {@link #sizeLimit}
 */
public record Declaration(
        Schema schema, Map<Integer, Spelling> spellings, Map<Trait, Set<Integer>> traits, int maxMessageBytes)
        implements Serializable {
    private static final int UNSET = 0;
    private static final int DEFAULT_SIZE_LIMIT = Math.min(64 << 20, Allowance.RECORD_BYTES);
    private static final int HIGHEST_MAX_MESSAGE_BYTES = 1 << 30;

    Declaration(Schema schema, Map<Integer, Spelling> spellings, int maxMessageBytes) {
        this(schema, spellings, Map.of(), maxMessageBytes);
    }

    /** What a JSON field can be declared to be, beside its type. */
    public enum Trait {
        JSON_TEXT("jsonText", Type.TypeID.STRING),
        EXACT("exact", Type.TypeID.DOUBLE),
        OMIT_NULL("omitNull", null);

        private final String call;
        private final Type.@Nullable TypeID type;

        Trait(String call, Type.@Nullable TypeID type) {
            this.call = call;
            this.type = type;
        }

        private boolean suits(Types.@Nullable NestedField field) {
            return field != null && (type == null || field.type().typeId() == type);
        }
    }

    /** How a date, time or timestamp field is written, where that is not ISO 8601. */
    public sealed interface Spelling extends Serializable {
        String field();

        /** Whether its values are numbers rather than text. */
        boolean isNumber();

        ValueParser parser(Type type);

        ValueWriter writer(Type type);
    }

    private record Epoch(String field, ChronoUnit unit) implements Spelling {
        @Override
        public ValueParser parser(Type type) {
            return ValueParser.ofEpoch(type, unit);
        }

        @Override
        public ValueWriter writer(Type type) {
            return ValueWriter.ofEpoch(type, unit);
        }

        @Override
        public boolean isNumber() {
            return true;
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
        public ValueWriter writer(Type type) {
            return ValueWriter.ofPattern(type, pattern);
        }

        @Override
        public boolean isNumber() {
            return false;
        }

        @Override
        public String toString() {
            return ".pattern(\"" + field + "\", \"" + pattern + "\")";
        }
    }

    public static Declaration of(Schema schema) {
        check("The schema", schema.asStruct(), 0);
        return new Declaration(schema, Map.of(), UNSET);
    }

    /** A declaration with no schema, which takes that of the rows that it writes. */
    public static Declaration ofAllColumns() {
        return new Declaration(new Schema(), Map.of(), UNSET);
    }

    public boolean takesAllColumns() {
        return schema.columns().isEmpty();
    }

    /** This declaration, if it has the schema that reading needs. */
    public Declaration forReading(Object format) {
        if (takesAllColumns()) {
            throw new PipelineException(format + " is for writing. To read, give the format a schema with of(...).");
        }
        return this;
    }

    /** This declaration, with the schema that it writes when it is given these rows. */
    public Declaration forWriting(Schema input) {
        if (!takesAllColumns()) {
            return this;
        }
        try {
            Declaration bound = of(input).sizedAs(this);
            for (Spelling spelling : spellings.values()) {
                bound = bound.with(spelling.field(), spelling);
            }
            return bound;
        } catch (IllegalArgumentException e) {
            throw new PipelineException(String.valueOf(e.getMessage()), e);
        }
    }

    /** The same options for other columns, with the spellings that apply to them; empty if text cannot give them. */
    Optional<Declaration> projectedTo(Schema columns) {
        Declaration projected;
        try {
            projected = of(columns).sizedAs(this);
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
        for (Spelling spelling : spellings.values()) {
            Types.NestedField field = find(columns, spelling.field());
            if (field != null && ValueParser.isTemporal(field.type())) {
                projected = projected.with(spelling.field(), spelling);
            }
        }
        for (Trait trait : traits.keySet()) {
            List<String> paths = pathsWith(trait).stream()
                    .filter(path -> trait.suits(find(columns, path)))
                    .toList();
            projected = projected.withTrait(trait, paths);
        }
        return Optional.of(projected);
    }

    /** The limit that holds in this JVM, which need not be the one in which the pipeline was built. */
    static int sizeLimit(int maxMessageBytes) {
        return maxMessageBytes == UNSET ? DEFAULT_SIZE_LIMIT : maxMessageBytes;
    }

    /** Refuses a message of this length if it is over the limit. */
    void checkSize(int length) {
        if (length > sizeLimit(maxMessageBytes)) {
            throw new BadRecordException("the message has " + length + " bytes, and the limit is "
                    + sizeLimit(maxMessageBytes) + ". To raise it, add .maxMessageBytes(...) to the format.");
        }
    }

    public Declaration withEpoch(String field, ChronoUnit unit) {
        return with(field, new Epoch(field, unit));
    }

    public Declaration withPattern(String field, String pattern) {
        return with(field, new Pattern(field, pattern));
    }

    public Declaration withTrait(Trait trait, List<String> paths) {
        Set<Integer> ids = new HashSet<>(traits.getOrDefault(trait, Set.of()));
        for (String path : paths) {
            Types.NestedField field = find(schema, path);
            if (field == null || !trait.suits(field)) {
                throw new IllegalArgumentException("Cannot apply ." + trait.call + "(\"" + path
                        + "\"): no field of that name has a type for it in " + Schemas.describe(schema));
            }
            ids.add(field.fieldId());
        }
        Map<Trait, Set<Integer>> more = new TreeMap<>(traits);
        more.put(trait, Set.copyOf(ids));
        return new Declaration(schema, spellings, Collections.unmodifiableMap(more), maxMessageBytes);
    }

    boolean has(Trait trait, Types.NestedField field) {
        return traits.getOrDefault(trait, Set.of()).contains(field.fieldId());
    }

    private List<String> pathsWith(Trait trait) {
        return traits.getOrDefault(trait, Set.of()).stream()
                .sorted()
                .map(schema::findColumnName)
                .toList();
    }

    public Declaration withMaxMessageBytes(int bytes) {
        if (bytes < 1 || bytes > HIGHEST_MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException("maxMessageBytes must be from 1 byte to 1 GiB, but is " + bytes);
        }
        return new Declaration(schema, spellings, traits, bytes);
    }

    /** This declaration, with another's limit on the size of a message. */
    public Declaration sizedAs(Declaration other) {
        return new Declaration(schema, spellings, traits, other.maxMessageBytes);
    }

    /** The options that are not at their defaults, as the calls that set them. */
    public String describeOptions() {
        StringBuilder calls = new StringBuilder();
        spellings.values().forEach(calls::append);
        for (Trait trait : traits.keySet()) {
            pathsWith(trait).forEach(path -> calls.append("." + trait.call + "(\"" + path + "\")"));
        }
        if (maxMessageBytes != UNSET) {
            calls.append(".maxMessageBytes(").append(maxMessageBytes).append(')');
        }
        return calls.toString();
    }

    private Declaration with(String path, Spelling spelling) {
        if (takesAllColumns()) {
            return with(spellings.size(), spelling);
        }
        Types.NestedField field = find(schema, path);
        if (field == null) {
            throw new IllegalArgumentException(
                    "Cannot apply " + spelling + ": there is no such field in " + Schemas.describe(schema));
        }
        try {
            spelling.parser(field.type());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Cannot apply " + spelling + ": " + e.getMessage(), e);
        }
        return with(field.fieldId(), spelling);
    }

    private static Types.@Nullable NestedField find(Schema schema, String path) {
        Types.NestedField exact = schema.findField(path);
        return exact != null ? exact : schema.caseInsensitiveFindField(path);
    }

    private Declaration with(int key, Spelling spelling) {
        Map<Integer, Spelling> more = new TreeMap<>(spellings);
        more.put(key, spelling);
        return new Declaration(schema, Collections.unmodifiableMap(more), traits, maxMessageBytes);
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
