package dev.tidewater.singlestore.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.singlestore.internal.sql.Sql;
import dev.tidewater.singlestore.internal.sql.StoredTable;
import dev.tidewater.singlestore.internal.sql.TableName;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The row that holds one pipeline's position for one table, in a table of the same database. Whoever changes it locks
 * it first, in the transaction that holds the rows.
 */
public final class Positions {
    private static final String TABLE = StoredTable.OWN_PREFIX + "positions";
    private static final String TEXT = " LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";

    private final Session session;
    private final TableName table;
    private final String pipeline;

    /** @param holders by split, the one writer that may commit it */
    record Entry(Position position, Map<String, String> holders) {}

    Positions(Session session, TableName table, String pipeline) {
        this.session = session;
        this.table = table;
        this.pipeline = pipeline;
    }

    /** Deletes every pipeline's position for a table that is gone. */
    public static void forget(Session session, TableName table) {
        if (exists(session, table)) {
            session.run("DELETE FROM " + table.sibling(TABLE).sql() + ofTable(table));
        }
    }

    /** A name of fixed length and plain letters, which stands for these. */
    static String digest(String... names) {
        return UUID.nameUUIDFromBytes(Sql.names(List.of(names)).getBytes(UTF_8))
                .toString()
                .replace("-", "");
    }

    void ensureTable() {
        if (!exists(session, table)) {
            session.run("CREATE ROWSTORE TABLE IF NOT EXISTS " + own() + " (table_id CHAR(32) NOT NULL,"
                    + " pipeline_id CHAR(32) NOT NULL, table_name" + TEXT + ", `pipeline`" + TEXT + ", destination"
                    + TEXT
                    + ", progress" + TEXT + ", holders" + TEXT + ", changes BIGINT NOT NULL,"
                    + " PRIMARY KEY (table_id, pipeline_id))");
        }
    }

    /** Deletes every pipeline's position that was stored for an earlier table of this name. */
    void forgetAllBut(String identity) {
        session.run("DELETE FROM " + own() + ofTable(table) + " AND destination <> " + Sql.text(identity));
    }

    /** Reads the row outside any transaction. */
    Optional<Position> read() {
        return exists(session, table) ? select().map(Entry::position) : Optional.empty();
    }

    /** Holds the row until the open transaction ends, and reads it. */
    Optional<Entry> lock() {
        session.run("INSERT INTO " + own() + " (table_id, pipeline_id, table_name, `pipeline`, changes) VALUES ("
                + Stream.of(digest(table.table()), digest(pipeline), table.table(), pipeline)
                        .map(Sql::text)
                        .collect(Collectors.joining(", "))
                + ", 0) ON DUPLICATE KEY UPDATE changes = changes + 1");
        return select();
    }

    /** Replaces the row, which is locked. */
    void write(Position position, Map<String, String> holders) {
        String lines = holders.entrySet().stream()
                .map(holder -> holder.getValue() + " " + URLEncoder.encode(holder.getKey(), UTF_8))
                .collect(Collectors.joining("\n"));
        session.store("UPDATE " + own() + " SET destination = " + Sql.text(position.destination()) + ", progress = "
                + Sql.text(position.toJson()) + ", holders = " + Sql.text(lines) + ofPipeline());
    }

    /** Abandons the open transaction, and returns the error to throw. */
    PositionConflictException conflict() {
        session.rollBack();
        return new PositionConflictException();
    }

    private static boolean exists(Session session, TableName table) {
        return StoredTable.identity(session, table.sibling(TABLE)).isPresent();
    }

    private Optional<Entry> select() {
        String sql = "SELECT progress, holders FROM " + own() + ofPipeline() + " AND progress IS NOT NULL";
        return session
                .list(sql, row -> new Entry(Position.fromJson(row.getString(1)), holders(row.getString(2))))
                .stream()
                .findFirst();
    }

    private static Map<String, String> holders(String lines) {
        Map<String, String> holders = new TreeMap<>();
        lines.lines()
                .map(line -> line.split(" ", 2))
                .forEach(parts -> holders.put(URLDecoder.decode(parts[1], UTF_8), parts[0]));
        return holders;
    }

    private String own() {
        return table.sibling(TABLE).sql();
    }

    private String ofPipeline() {
        return ofTable(table) + " AND pipeline_id = " + Sql.text(digest(pipeline));
    }

    private static String ofTable(TableName table) {
        return " WHERE table_id = " + Sql.text(digest(table.table()));
    }
}
