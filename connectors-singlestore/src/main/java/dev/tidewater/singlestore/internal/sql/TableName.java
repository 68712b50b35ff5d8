package dev.tidewater.singlestore.internal.sql;

import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table in a database. */
public record TableName(String database, String table) implements Serializable {
    private static final String PART = "`(?:[^`]|``)++`|[^.`][^.]*+";
    private static final Pattern ONE_PART = Pattern.compile(PART);
    private static final Pattern NAME = Pattern.compile("(?:(" + PART + ")\\.)?(" + PART + ")");

    /** Reads {@code db.table}, in which a part that has a dot stands in backticks. */
    public static TableName parse(String name, Server server) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + name
                    + "' is not a table's name. Write database.table, with backticks around a part that has a dot");
        }
        String database = parts.group(1) == null ? server.database() : unquoted(parts.group(1));
        if (database == null) {
            throw new IllegalArgumentException(
                    "Neither '" + name + "' nor the URL names a database. Write database.table");
        }
        return new TableName(database, unquoted(parts.group(2)));
    }

    public static String unquoted(String part) {
        boolean quoted = part.startsWith("`") && ONE_PART.matcher(part).matches();
        return quoted ? part.substring(1, part.length() - 1).replace("``", "`") : part;
    }

    public static String quotedIfNeeded(String part) {
        return part.contains(".") || part.startsWith("`") ? Sql.name(part) : part;
    }

    public TableName sibling(String other) {
        return new TableName(database, other);
    }

    public String sql() {
        return Sql.name(database) + "." + Sql.name(table);
    }

    @Override
    public String toString() {
        return quotedIfNeeded(database) + "." + quotedIfNeeded(table);
    }
}
