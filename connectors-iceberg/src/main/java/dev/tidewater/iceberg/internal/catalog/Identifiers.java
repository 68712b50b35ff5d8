package dev.tidewater.iceberg.internal.catalog;

import dev.tidewater.PipelineException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Dotted names, whose parts may stand in backticks or double quotes. A quote inside its own kind is doubled. */
public final class Identifiers {
    private Identifiers() {}

    /** Returns the namespaces and then the table. */
    public static List<String> table(String text) {
        return withoutPaths(text, "table");
    }

    static Namespace namespace(String text) {
        return Namespace.of(withoutPaths(text, "namespace").toArray(new String[0]));
    }

    /** Writes a name so that it reads back the same. */
    static String text(Namespace namespace) {
        return Arrays.stream(namespace.levels()).map(Identifiers::quote).collect(Collectors.joining("."));
    }

    public static String text(TableIdentifier table) {
        return (table.hasNamespace() ? text(table.namespace()) + "." : "") + quote(table.name());
    }

    public static TableIdentifier tableIdentifier(List<String> parts) {
        return TableIdentifier.of(parts.toArray(new String[0]));
    }

    /** Returns the parts of a dotted name, without their quotes. */
    public static List<String> path(String text) {
        List<String> parts = new ArrayList<>();
        for (String written : split(text, '.')) {
            String part = unquote(written);
            if (part.isEmpty()) {
                throw new PipelineException("'" + text + "' has an empty name in it");
            }
            parts.add(part);
        }
        return List.copyOf(parts);
    }

    /** Splits where the separator is outside quotes and parentheses, and strips the pieces of white space. */
    public static List<String> split(String text, char separator) {
        List<String> pieces = new ArrayList<>();
        int start = 0;
        int depth = 0;
        char quote = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (quote != 0) {
                quote = c == quote ? 0 : quote;
            } else if (isQuote(c)) {
                quote = c;
            } else if (c == '(' || c == ')') {
                depth += c == '(' ? 1 : -1;
            } else if (c == separator && depth == 0) {
                pieces.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        if (quote != 0 || depth != 0) {
            throw new PipelineException("'" + text + "' has an unmatched " + (quote != 0 ? "quote" : "parenthesis"));
        }
        pieces.add(text.substring(start).strip());
        return pieces;
    }

    private static List<String> withoutPaths(String text, String kind) {
        List<String> parts = path(text);
        for (String part : parts) {
            // Most catalogs make a directory of each part.
            if (part.contains("/") || part.contains("\\") || part.equals(".") || part.equals("..")) {
                throw new PipelineException(
                        "'" + text + "' is not a " + kind + " name: '" + part + "' would be a path");
            }
        }
        return parts;
    }

    private static String quote(String part) {
        return part.matches("[^.`\"()\\s]+") ? part : "`" + part.replace("`", "``") + "`";
    }

    private static String unquote(String part) {
        if (part.length() < 2 || !isQuote(part.charAt(0)) || part.charAt(part.length() - 1) != part.charAt(0)) {
            return part;
        }
        String quote = part.substring(0, 1);
        return part.substring(1, part.length() - 1).replace(quote + quote, quote);
    }

    private static boolean isQuote(char c) {
        return c == '`' || c == '"';
    }
}
