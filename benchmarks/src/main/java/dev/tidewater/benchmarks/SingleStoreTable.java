package dev.tidewater.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.QuickSum;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The table of one run in the server that stands in for SingleStore, with the types that Tidewater would give it.
 *
 * @param address the server's JDBC URL
 */
record SingleStoreTable(String address, Schema schema) implements Destination {
    private static final String DATABASE = Workload.TABLE.substring(0, Workload.TABLE.indexOf('.'));
    private static final Duration SETTLE_LIMIT = Duration.ofMinutes(2);
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(50);
    private static final int FETCHED_ROWS = 10_000;
    private static final String PENDING_WORK = "SELECT sum(variable_value) FROM information_schema.global_status"
            + " WHERE variable_name IN ('INNODB_HISTORY_LIST_LENGTH', 'INNODB_BUFFER_POOL_PAGES_DIRTY')";

    @Override
    public void create() throws SQLException, IOException, InterruptedException {
        String columns = schema.columns().stream()
                .map(column -> column.name() + " " + inSql(column.type()))
                .collect(joining(", "));
        try (Connection connection = DriverManager.getConnection(address);
                Statement sql = connection.createStatement()) {
            sql.execute("CREATE DATABASE " + DATABASE);
            sql.execute("CREATE TABLE " + Workload.TABLE + " (" + columns + ")");
            settle(sql);
        }
    }

    /** Takes a {@link QuickSum}. The bytes are those of the table's file, which grows in steps. */
    @Override
    public long check(Checksum expected) throws SQLException {
        try (Connection connection = DriverManager.getConnection(address);
                Statement sql = connection.createStatement()) {
            sql.setFetchSize(FETCHED_ROWS);
            try (ResultSet rows = sql.executeQuery("SELECT * FROM " + Workload.TABLE)) {
                Destination.require(Workload.TABLE, "contents", expected, sum(rows));
            }
            return number(
                    sql,
                    "SELECT file_size FROM information_schema.innodb_sys_tablespaces WHERE name = '%s'"
                            .formatted(Workload.TABLE.replace('.', '/')));
        }
    }

    /** With the database, where Tidewater also keeps its position. */
    @Override
    public void delete() throws SQLException {
        try (Connection connection = DriverManager.getConnection(address);
                Statement sql = connection.createStatement()) {
            sql.execute("DROP DATABASE " + DATABASE);
        }
    }

    /** Waits until the server has purged and flushed what the last run left, and the system has written it out. */
    private static void settle(Statement sql) throws SQLException, IOException, InterruptedException {
        Instant limit = Instant.now().plus(SETTLE_LIMIT);
        sql.execute("SET GLOBAL innodb_max_dirty_pages_pct = 0");
        while (number(sql, PENDING_WORK) > 0) {
            if (Instant.now().isAfter(limit)) {
                throw new IllegalStateException("The server is still purging or flushing after " + SETTLE_LIMIT);
            }
            Thread.sleep(BETWEEN_LOOKS.toMillis());
        }
        sql.execute("SET GLOBAL innodb_max_dirty_pages_pct = DEFAULT");
        Cost.flushDisks();
    }

    private static long number(Statement sql, String query) throws SQLException {
        try (ResultSet result = sql.executeQuery(query)) {
            result.next();
            return result.getLong(1);
        }
    }

    private Checksum sum(ResultSet rows) throws SQLException {
        List<NestedField> columns = schema.columns();
        @Nullable Object[] row = new Object[columns.size()];
        Checksum sum = Checksum.EMPTY;
        while (rows.next()) {
            for (int i = 0; i < row.length; i++) {
                row[i] = columns.get(i).type().typeId() == Type.TypeID.TIMESTAMP
                        ? inUtc(rows.getObject(i + 1, LocalDateTime.class))
                        : rows.getObject(i + 1);
            }
            sum = sum.plus(new Checksum(1, QuickSum.hash(row.length, i -> row[i])));
        }
        return sum;
    }

    private static @Nullable Instant inUtc(@Nullable LocalDateTime time) {
        return time == null ? null : time.toInstant(ZoneOffset.UTC);
    }

    private static String inSql(Type type) {
        return switch (type.typeId()) {
            case STRING -> "LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";
            case TIMESTAMP -> "DATETIME(6)";
            case LONG -> "BIGINT";
            case INTEGER -> "INT";
            case DOUBLE -> "DOUBLE";
            default -> throw new IllegalArgumentException("No column for " + type);
        };
    }
}
