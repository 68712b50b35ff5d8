package dev.tidewater.singlestore.internal.sql;

import dev.tidewater.PipelineException;
import java.io.Serializable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/**
 * A table as the server describes it. The driver's own metadata is not used, since it leaves out collations.
 *
 * @param identity what tells it from an earlier table of the same name
 */
public record StoredTable(TableName name, String identity, List<StoredColumn> columns, List<String> primaryKey)
        implements Serializable {
    /** Begins the names of the tables that hold positions and staged rows. */
    public static final String OWN_PREFIX = "_tidewater_";

    // The time of creation has whole seconds, so a table that we create gets a random comment too.
    private static final String MARK = "tidewater:";

    public static String newComment() {
        return MARK + UUID.randomUUID();
    }

    public static Optional<String> identity(Session session, TableName name) {
        return rowsOf(session, name, "CREATE_TIME, TABLE_COMMENT", "TABLES", "", row -> {
                    String comment = text(row, 2);
                    return text(row, 1) + (comment.startsWith(MARK) ? " " + comment.substring(MARK.length()) : "");
                })
                .stream()
                .findFirst();
    }

    public static Optional<StoredTable> find(Session session, TableName name) {
        return identity(session, name)
                .map(identity -> new StoredTable(name, identity, columns(session, name), primaryKey(session, name)));
    }

    public static StoredTable require(Session session, TableName name) {
        return find(session, name).orElseThrow(() -> missing(name));
    }

    public static PipelineException missing(TableName name) {
        return new PipelineException("There is no table " + name + " in SingleStore");
    }

    public static List<String> databases(Session session) {
        return session.list("SELECT SCHEMA_NAME FROM information_schema.SCHEMATA", row -> row.getString(1));
    }

    /** The names of a database's tables and views, ours among them. */
    public static List<String> tablesIn(Session session, String database) {
        return session.list(
                "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = " + Sql.text(database),
                row -> row.getString(1));
    }

    /** The server ignores case in the names of columns. */
    public Optional<StoredColumn> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(columnName))
                .findFirst();
    }

    private static List<StoredColumn> columns(Session session, TableName name) {
        return rowsOf(
                session,
                name,
                "COLUMN_NAME, COLUMN_TYPE, COLLATION_NAME, IS_NULLABLE, COLUMN_DEFAULT, EXTRA, COLUMN_COMMENT",
                "COLUMNS",
                " ORDER BY ORDINAL_POSITION",
                row -> new StoredColumn(
                        row.getString(1),
                        row.getString(2),
                        text(row, 3),
                        text(row, 4).equals("YES"),
                        row.getString(5) != null || !text(row, 6).isEmpty(),
                        text(row, 6).toLowerCase(Locale.ROOT).contains("auto_increment"),
                        text(row, 7)));
    }

    private static List<String> primaryKey(Session session, TableName name) {
        String rest = " AND CONSTRAINT_NAME = 'PRIMARY' ORDER BY ORDINAL_POSITION";
        return rowsOf(session, name, "COLUMN_NAME", "KEY_COLUMN_USAGE", rest, row -> row.getString(1));
    }

    // These views compare names without regard to case, although tables whose names differ in case are different.
    private static <T> List<T> rowsOf(
            Session session, TableName name, String columns, String view, String rest, Session.RowReader<T> reader) {
        String sql = "SELECT " + columns + ", TABLE_SCHEMA, TABLE_NAME FROM information_schema." + view
                + " WHERE TABLE_SCHEMA = " + Sql.text(name.database()) + " AND TABLE_NAME = " + Sql.text(name.table())
                + rest;
        return session.query(sql, result -> {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                if (name.equals(new TableName(result.getString("TABLE_SCHEMA"), result.getString("TABLE_NAME")))) {
                    rows.add(reader.read(result));
                }
            }
            return rows;
        });
    }

    private static String text(ResultSet row, int column) throws SQLException {
        return Objects.requireNonNullElse(row.getString(column), "");
    }
}
