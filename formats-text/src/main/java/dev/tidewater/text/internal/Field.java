package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.value.Utf8;
import dev.tidewater.value.ValueParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A field of the schema, at any depth, and the column that one decoder fills for it. Its errors name its path. */
class Field {
    final String path;
    final Column column;
    final boolean required;
    /** Reads a primitive field's values. For a nested field it is never called. */
    final ValueParser parser;

    final boolean hasDeclaredSpelling;
    private final boolean exact;

    Field(Declaration declaration, String path, Types.NestedField field, Column column) {
        Declaration.Spelling spelling = declaration.spellings().get(field.fieldId());
        Type textType = field.type().isNestedType() ? Types.StringType.get() : field.type();
        this.path = path;
        this.column = column;
        this.required = field.isRequired();
        this.parser = spelling == null ? ValueParser.of(textType) : spelling.parser(textType);
        this.hasDeclaredSpelling = spelling != null;
        this.exact = declaration.has(Declaration.Trait.EXACT, field);
    }

    final void appendText(byte[] bytes, int from, int to) {
        try {
            parser.append(column, bytes, from, to);
        } catch (BadRecordException e) {
            throw is(e.reason() + advice(bytes, from, to));
        }
        // The numbers that a parser reads as a prefix, and that so never come here, are short enough to be exact.
        if (exact && !JsonNumbers.keepsDigitsAsDouble(bytes, from, to)) {
            throw is(Utf8.quote(bytes, from, to) + ", which has more digits than a double keeps");
        }
    }

    /** Appends a null, for a field that is {@code "null"}, {@code "missing"} or {@code "empty"}. */
    final void appendNull(String why) {
        if (required) {
            throw is(why + ", but is declared not null");
        }
        column.appendNull();
    }

    final BadRecordException is(String what) {
        return new BadRecordException("field '" + path + "' is " + what);
    }

    private String advice(byte[] bytes, int from, int to) {
        if (hasDeclaredSpelling || from == to || !ValueParser.isTemporal(column.type())) {
            return "";
        }
        String pattern = ".pattern(\"" + path + "\", ...)";
        if (!ValueParser.isNumber(bytes, from, to)) {
            return ". For another spelling, add " + pattern + " to the format.";
        }
        return ". Add .epoch(\"" + path + "\", unit) to the format, with ChronoUnit."
                + (column.type().typeId() == Type.TypeID.DATE ? "DAYS, " : "")
                + "SECONDS, MILLIS, MICROS or NANOS, or else " + pattern + ".";
    }
}
