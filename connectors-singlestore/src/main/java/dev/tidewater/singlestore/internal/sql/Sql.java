package dev.tidewater.singlestore.internal.sql;

import java.util.Collection;
import java.util.stream.Collectors;

/** The only two ways in which a user's text enters a statement. */
public final class Sql {
    private Sql() {}

    public static String name(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    public static String names(Collection<String> names) {
        return names.stream().map(Sql::name).collect(Collectors.joining(", "));
    }

    /** A string literal. Every session sets an {@code sql_mode} in which a backslash escapes. */
    public static String text(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
    }

    /** Text as its bytes, which compare by code point and without padding, whatever the column's collation. */
    public static String bytesOf(String expression) {
        return "CAST(" + expression + " AS BINARY)";
    }
}
