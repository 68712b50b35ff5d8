package dev.tidewater.cli.internal;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes maps, collections, optionals and scalars as JSON. Anything else is written as its text. */
public final class JsonText {
    private JsonText() {}

    /** A mutable map that keeps its order, of names and values in turn. */
    public static Map<String, Object> object(Object... namesAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return object;
    }

    public static String line(Object value) {
        return write(value, "");
    }

    public static String indented(Object value) {
        return write(value, "\n");
    }

    private static String write(@Nullable Object value, String margin) {
        String inner = margin.isEmpty() ? "" : margin + "  ";
        if (value instanceof Map<?, ?> map) {
            StringJoiner object = new StringJoiner("," + inner, "{" + inner, margin + "}").setEmptyValue("{}");
            map.forEach((name, each) ->
                    object.add(quoted(name.toString()) + (margin.isEmpty() ? ":" : ": ") + write(each, inner)));
            return object.toString();
        } else if (value instanceof Collection<?> items) {
            StringJoiner array = new StringJoiner("," + inner, "[" + inner, margin + "]").setEmptyValue("[]");
            items.forEach(each -> array.add(write(each, inner)));
            return array.toString();
        } else if (value instanceof Optional<?> optional) {
            return write(optional.orElse(null), margin);
        } else if (value instanceof OptionalLong optional) {
            return optional.isPresent() ? Long.toString(optional.getAsLong()) : "null";
        }
        return value == null || value instanceof Number || value instanceof Boolean
                ? String.valueOf(value)
                : quoted(value.toString());
    }

    private static String quoted(String text) {
        StringBuilder out = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                out.append('\\').append(c);
            } else if (Character.isISOControl(c)) {
                out.append(c == '\n' ? "\\n" : String.format("\\u%04x", (int) c));
            } else {
                out.append(c);
            }
        }
        return out.append('"').toString();
    }
}
