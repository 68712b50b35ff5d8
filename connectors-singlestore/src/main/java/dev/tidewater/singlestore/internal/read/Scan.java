package dev.tidewater.singlestore.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.singlestore.internal.sql.Server;
import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.singlestore.internal.sql.SqlFilter;
import dev.tidewater.singlestore.internal.sql.SqlTypes;
import dev.tidewater.singlestore.internal.sql.StoredColumn;
import dev.tidewater.singlestore.internal.sql.StoredTable;
import dev.tidewater.singlestore.internal.sql.TableName;
import dev.tidewater.value.Names;
import java.io.Serializable;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What to read.
 *
 * @param table null if it is a query
 * @param from what stands after {@code FROM}
 */
public record Scan(Server server, @Nullable TableName table, String from, Division division) implements Serializable {
    /**
     * How the rows are divided into splits, and how far they are read.
     *
     * @param column null for a table's integer primary key, if it has one
     * @param splits 0 to choose by the span of the column
     * @param settleTime how old a time must be before it is read
     */
    public record Division(Mode mode, @Nullable String column, int splits, Duration settleTime)
            implements Serializable {}

    public enum Mode {
        ONCE,
        INCREMENTS,
        STREAM,
        STREAM_FROM_NOW;

        boolean isStream() {
            return this == STREAM || this == STREAM_FROM_NOW;
        }
    }

    public Scan with(Division changed) {
        return new Scan(server, table, from, changed);
    }

    /** Asks the server for the columns, and finds the one that orders the rows. */
    public Shape describe() {
        try (Session session = session()) {
            List<StoredColumn> columns;
            String key = division.column();
            if (table == null) {
                columns = session.query("SELECT * FROM " + from + " LIMIT 0", result -> columns(result.getMetaData()));
            } else {
                StoredTable stored = StoredTable.require(session, table);
                columns = stored.columns();
                key = key == null ? integerKey(stored) : key;
            }
            Schema schema = SqlTypes.schemaOf(columns);
            return new Shape(columns, schema, key == null ? null : orderBy(key, columns, schema), SqlFilter.ALL, null);
        }
    }

    Session session() {
        return new Session(server, name());
    }

    /** The table's name, or the query. */
    public String name() {
        return table == null ? from.substring(0, from.lastIndexOf('\n')) + ")" : table.toString();
    }

    private Key orderBy(String name, List<StoredColumn> columns, Schema schema) {
        int index = Names.indexOf(schema.columns(), name);
        if (index == Names.ABSENT) {
            throw new PipelineException(name() + " has no column '" + name + "' to read it by");
        }
        StoredColumn column = columns.get(index);
        if (!Set.of(StoredColumn.Kind.INTEGER, StoredColumn.Kind.DATE, StoredColumn.Kind.DATETIME)
                .contains(column.kind())) {
            throw new PipelineException("column '" + name + "' of " + name() + " is " + column.declared()
                    + ". To read by a column, it must hold integers, dates or timestamps.");
        }
        return new Key(column);
    }

    // Offsets are signed.
    private static @Nullable String integerKey(StoredTable stored) {
        return stored.primaryKey().stream()
                .filter(name -> stored.primaryKey().size() == 1)
                .flatMap(name -> stored.column(name).stream())
                .filter(key ->
                        key.kind() == StoredColumn.Kind.INTEGER && !(key.isUnsigned() && key.bits() == Long.SIZE))
                .map(StoredColumn::name)
                .findFirst()
                .orElse(null);
    }

    // A result says neither how its text is collated nor reliably what may be null.
    private static List<StoredColumn> columns(ResultSetMetaData result) throws SQLException {
        List<StoredColumn> columns = new ArrayList<>();
        for (int i = 1; i <= result.getColumnCount(); i++) {
            String[] words =
                    result.getColumnTypeName(i).toLowerCase(Locale.ROOT).split(" ", 2);
            String size = switch (words[0]) {
                case "decimal" -> "(" + result.getPrecision(i) + "," + result.getScale(i) + ")";
                case "tinyint", "binary" -> "(" + result.getPrecision(i) + ")";
                default -> "";
            };
            String declared = words[0] + size + (words.length > 1 ? " " + words[1] : "");
            columns.add(new StoredColumn(result.getColumnLabel(i), declared, "", true, false, false, ""));
        }
        return columns;
    }
}
