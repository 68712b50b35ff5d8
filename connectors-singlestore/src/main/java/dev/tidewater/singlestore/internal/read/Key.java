package dev.tidewater.singlestore.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.singlestore.internal.sql.Sql;
import dev.tidewater.singlestore.internal.sql.SqlFilter;
import dev.tidewater.singlestore.internal.sql.StoredColumn;
import dev.tidewater.spi.SplitRange;
import java.io.Serializable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.Optional;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;

/** A column whose values serve as offsets: integers as they are, dates as days, timestamps as microseconds. */
record Key(StoredColumn column) implements Serializable {
    /** The values that there are, from the least up to just past the greatest. */
    record Span(long from, long to) {}

    String sql() {
        return Sql.name(column.name());
    }

    long read(ResultSet row, int index) throws SQLException {
        if (column.kind() == StoredColumn.Kind.INTEGER) {
            return row.getLong(index);
        }
        LocalDateTime time = row.getObject(index, LocalDateTime.class);
        if (time == null) {
            throw new SQLException(
                    "column '" + column.name() + "' holds a zero date, so the rows cannot be read by it");
        }
        return column.kind() == StoredColumn.Kind.DATE
                ? time.toLocalDate().toEpochDay()
                : DateTimeUtil.microsFromTimestamp(time);
    }

    /** A bound outside the server's years excludes nothing. */
    SqlFilter between(long from, long to) {
        SqlFilter lower = literal(from)
                .map(text -> new SqlFilter(sql() + " >= " + text, true))
                .orElse(SqlFilter.ALL);
        return literal(to)
                .map(text -> lower.and(new SqlFilter(sql() + " < " + text, true)))
                .orElse(lower);
    }

    /** What the scan may read now. Increments stop short of times that rows still being written may have. */
    Optional<Span> span(Session session, Scan scan) {
        boolean settles =
                column.kind() != StoredColumn.Kind.INTEGER && scan.division().mode() != Scan.Mode.ONCE;
        String nulls = column.nullable() ? "COUNT(*) - COUNT(" + sql() + ")" : "0";
        String statement = "SELECT MIN(" + sql() + "), MAX(" + sql() + "), " + nulls
                + (settles
                        ? ", NOW(6) - INTERVAL " + scan.division().settleTime().toSeconds() + " SECOND"
                        : "")
                + " FROM " + scan.from();
        return session.query(statement, row -> {
            row.next();
            if (row.getLong(3) > 0) {
                throw refusal(scan, "is null in " + row.getLong(3) + " rows");
            }
            if (row.getString(1) == null) {
                return Optional.empty();
            }
            long least = read(row, 1);
            long greatest = read(row, 2);
            if (greatest >= SplitRange.ENDLESS - 1) {
                throw refusal(scan, "reaches " + greatest + ", past which there is no offset");
            }
            long end = settles ? Math.min(greatest + 1, read(row, 4)) : greatest + 1;
            return Optional.of(new Span(Math.min(least, end), end));
        });
    }

    private PipelineException refusal(Scan scan, String reason) {
        return new PipelineException("column '" + column.name() + "' of " + scan.name() + " " + reason
                + ", so the rows cannot be read by it. Name another column, or read a query.");
    }

    private Optional<String> literal(long value) {
        return switch (column.kind()) {
            case DATE -> SqlFilter.temporal(Types.DateType.get(), value);
            case DATETIME -> SqlFilter.temporal(Types.TimestampType.withoutZone(), value);
            default -> Optional.of(Long.toString(value));
        };
    }
}
