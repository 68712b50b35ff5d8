package dev.tidewater.value;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The grammar behind {@link Schemas}. An instance reads one text once. */
final class SchemaParser {
    private static final int MAX_DECIMAL_DIGITS = 38;
    private static final int MAX_LENGTH = 999_999_999;
    private static final int CONTEXT_CHARS = 30;

    private final String text;
    private int position;
    private int lastId;
    private int depth;

    SchemaParser(String text) {
        this.text = text;
    }

    static boolean isWordPart(int c) {
        return Character.isLetterOrDigit(c) || c == '_' || c == '$';
    }

    List<Types.NestedField> schema() {
        List<Types.NestedField> fields = fields();
        expectEnd("expected ',' or the end");
        return fields;
    }

    Type singleType() {
        Type type = type();
        expectEnd("expected the end");
        return type;
    }

    private List<Types.NestedField> fields() {
        List<Types.NestedField> fields = new ArrayList<>();
        Set<String> names = new HashSet<>();
        do {
            int start = skipSpace();
            String name = name();
            if (!names.add(name)) {
                throw error(start, "the name '" + name + "' is used twice");
            }
            accept(':');
            int id = ++lastId;
            Type type = type();
            fields.add(
                    notNull()
                            ? Types.NestedField.required(id, name, type)
                            : Types.NestedField.optional(id, name, type));
        } while (accept(','));
        return fields;
    }

    private String name() {
        int start = skipSpace();
        String name = accept('`') ? quoted('`', start) : accept('"') ? quoted('"', start) : word();
        if (name.isEmpty()) {
            throw error(start, "expected a field name");
        }
        return name;
    }

    private String quoted(char quote, int start) {
        StringBuilder name = new StringBuilder();
        while (true) {
            int close = text.indexOf(quote, position);
            if (close < 0) {
                throw error(start, "the quote never closes");
            }
            name.append(text, position, close);
            position = close + 1;
            if (position == text.length() || text.charAt(position) != quote) {
                return name.toString();
            }
            name.append(quote);
            position++;
        }
    }

    private Type type() {
        int start = skipSpace();
        String word = word();
        String name = word.toLowerCase(Locale.ROOT);
        return switch (name) {
            case "boolean", "bool" -> Types.BooleanType.get();
            case "int", "integer", "smallint", "tinyint" -> Types.IntegerType.get();
            case "long", "bigint" -> Types.LongType.get();
            case "float", "real" -> Types.FloatType.get();
            case "double" -> {
                acceptWords("precision");
                yield Types.DoubleType.get();
            }
            case "decimal", "numeric" -> decimal();
            case "date" -> Types.DateType.get();
            case "time" -> Types.TimeType.get();
            case "timestamp" -> withZone() ? Types.TimestampType.withZone() : Types.TimestampType.withoutZone();
            case "timestamp_ntz", "datetime" -> Types.TimestampType.withoutZone();
            case "timestamptz", "timestamp_ltz" -> Types.TimestampType.withZone();
            case "timestamp_ns" -> Types.TimestampNanoType.withoutZone();
            case "timestamptz_ns" -> Types.TimestampNanoType.withZone();
            case "string", "text" -> Types.StringType.get();
            case "varchar", "char" -> varchar();
            case "uuid" -> Types.UUIDType.get();
            case "binary", "varbinary", "bytes" -> Types.BinaryType.get();
            case "fixed" -> fixed();
            case "struct", "list", "array", "map" -> nested(name, start);
            case "" -> throw error(start, "expected a type (a name with spaces or signs goes in `backticks`)");
            default ->
                throw error(
                        start,
                        "'" + word + "' is not a type. The types are boolean, int, long, float, double, decimal(P,S),"
                                + " date, time, timestamp, timestamptz, timestamp_ns, timestamptz_ns, string, uuid,"
                                + " binary, fixed(N), struct<name:T>, list<T> and map<K,V>");
        };
    }

    private boolean withZone() {
        return !acceptWords("without", "time", "zone")
                && (acceptWords("with", "time", "zone") || acceptWords("with", "local", "time", "zone"));
    }

    private Type decimal() {
        if (!accept('(')) {
            throw error(position, "a decimal needs its precision and scale, as in decimal(9,2)");
        }
        int precision = number("a precision", 1, MAX_DECIMAL_DIGITS);
        int scale = accept(',') ? number("a scale", 0, precision) : 0;
        expect(')');
        return Types.DecimalType.of(precision, scale);
    }

    private Type varchar() {
        if (accept('(')) {
            number("a length", 1, MAX_LENGTH);
            expect(')');
        }
        return Types.StringType.get();
    }

    private Type fixed() {
        boolean square = accept('[');
        if (!square) {
            expect('(');
        }
        int length = number("a length", 1, MAX_LENGTH);
        expect(square ? ']' : ')');
        return Types.FixedType.ofLength(length);
    }

    private Type nested(String kind, int start) {
        if (++depth > Schemas.MAX_DEPTH) {
            throw error(start, "types are nested more than " + Schemas.MAX_DEPTH + " deep");
        }
        expect('<');
        Type type = kind.equals("struct") ? struct(start) : kind.equals("map") ? map() : list();
        expect('>');
        depth--;
        return type;
    }

    private Type struct(int start) {
        if (accept('>')) {
            throw error(start, "a struct needs at least one field");
        }
        return Types.StructType.of(fields());
    }

    private Type list() {
        int id = ++lastId;
        Type element = type();
        return notNull() ? Types.ListType.ofRequired(id, element) : Types.ListType.ofOptional(id, element);
    }

    private Type map() {
        int keyId = ++lastId;
        int valueId = ++lastId;
        Type key = type();
        notNull();
        expect(',');
        Type value = type();
        return notNull()
                ? Types.MapType.ofRequired(keyId, valueId, key, value)
                : Types.MapType.ofOptional(keyId, valueId, key, value);
    }

    private boolean notNull() {
        return !acceptWords("null") && acceptWords("not", "null");
    }

    private int number(String what, int min, int max) {
        int start = skipSpace();
        String digits = word();
        int value = digits.matches("[0-9]{1,9}") ? Integer.parseInt(digits) : -1;
        if (value < min || value > max) {
            throw error(start, "expected " + what + " from " + min + " to " + max);
        }
        return value;
    }

    private String word() {
        int start = skipSpace();
        while (position < text.length() && isWordPart(text.charAt(position))) {
            position++;
        }
        return text.substring(start, position);
    }

    private boolean acceptWords(String... words) {
        int start = position;
        for (String expected : words) {
            if (!word().equalsIgnoreCase(expected)) {
                position = start;
                return false;
            }
        }
        return true;
    }

    private boolean accept(char sign) {
        boolean found = skipSpace() < text.length() && text.charAt(position) == sign;
        if (found) {
            position++;
        }
        return found;
    }

    private void expect(char sign) {
        if (!accept(sign)) {
            throw error(position, "expected '" + sign + "'");
        }
    }

    private void expectEnd(String otherwise) {
        if (skipSpace() < text.length()) {
            throw error(position, otherwise);
        }
    }

    private int skipSpace() {
        while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
            position++;
        }
        return position;
    }

    private IllegalArgumentException error(int at, String cause) {
        String place = at == text.length()
                ? "its end"
                : "\"" + text.substring(at, Math.min(text.length(), at + CONTEXT_CHARS)) + "\"";
        return new IllegalArgumentException(
                "Cannot read the schema at position " + (at + 1) + " (" + place + "): " + cause);
    }
}
