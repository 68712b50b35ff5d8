package dev.tidewater.singlestore.internal.sql;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.TransientException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection, opened at first use. Any failure ends it, and with it the open transaction, since a failed statement
 * leaves neither in a known state. The next statement connects afresh. Any thread may close it, and that is final: on a
 * new connection, the rest of a transaction would be committed without its start.
 */
public final class Session implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final int ROWS_PER_FETCH = 128;
    private static final String CONNECTION_STATES = "08";
    // What the driver reports in place of those when it has moved to another host.
    private static final String FAILED_OVER = "25S03";
    // Too many connections, shutdown, lock time-out, deadlock, a leaf out of reach, a partition without a master.
    private static final Set<Integer> PASSING_ERRORS = Set.of(1040, 1053, 1205, 1213, 1735, 1777);

    private final Server server;
    private final String subject;
    private volatile com.singlestore.jdbc.@Nullable Connection connection;
    private volatile boolean closed;

    /** Makes a value of a result's current row. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** @param subject what errors say the work was about, such as a table's name */
    public Session(Server server, Object subject) {
        this.server = server;
        this.subject = subject.toString();
    }

    /** Runs a statement, and returns the number of rows that it reports. */
    public long run(String sql) {
        try (Statement statement = statement(sql)) {
            return statement.executeLargeUpdate(sql);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Runs a statement that stores values. A warning means that the server changed or left out one, so it fails. */
    public long store(String sql) {
        return store(sql, null);
    }

    /** Runs a {@code LOAD DATA LOCAL} of this file, as {@link #store(String)} does. */
    public long store(String sql, @Nullable InputStream file) {
        try (com.singlestore.jdbc.Statement statement = statement(sql)) {
            statement.setNextLocalInfileInputStream(file);
            long rows = statement.executeLargeUpdate(sql);
            SQLWarning warning = statement.getWarnings();
            if (warning != null) {
                throw new SQLException(warning.getMessage(), "01000", warning.getErrorCode());
            }
            return rows;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Abandons the transaction if the server's count of rows is not ours. */
    public void requireCount(long sent, long stored) {
        if (sent != stored) {
            throw failure(new SQLException("it was sent " + sent + " rows and stored " + stored));
        }
    }

    public <T> List<T> list(String sql, RowReader<T> reader) {
        return query(sql, result -> {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(reader.read(result));
            }
            return rows;
        });
    }

    /** Hands over a whole result, before its first row. */
    public <T> T query(String sql, RowReader<T> reader) {
        try (Statement statement = statement(sql);
                ResultSet result = statement.executeQuery(sql)) {
            return reader.read(result);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** A result that is fetched as it is read. To give it up, close the session: closing the result reads it all. */
    public ResultSet stream(String sql) {
        try {
            Statement statement = statement(sql);
            statement.setFetchSize(ROWS_PER_FETCH);
            return statement.executeQuery(sql);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    public void begin() {
        run("START TRANSACTION");
    }

    public void commit() {
        run("COMMIT");
    }

    public void rollBack() {
        run("ROLLBACK");
    }

    /** Ends the connection, and returns the error to throw. */
    public PipelineException failure(SQLException cause) {
        disconnect();
        String message = server + " failed on " + subject + ": " + cause.getMessage();
        boolean mayPass = PASSING_ERRORS.contains(cause.getErrorCode())
                || FAILED_OVER.equals(cause.getSQLState())
                || String.valueOf(cause.getSQLState()).startsWith(CONNECTION_STATES);
        return mayPass ? new TransientException(message, cause) : new PipelineException(message, cause);
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }

    private void disconnect() {
        Connection open = connection;
        connection = null;
        if (open != null) {
            try {
                // Unlike a plain close, this also ends a statement that another thread is waiting for.
                open.abort(Runnable::run);
            } catch (SQLException e) {
                LOG.warn("A connection to {} did not close cleanly", server, e);
            }
        }
    }

    private com.singlestore.jdbc.Statement statement(String sql) throws SQLException {
        LOG.debug("{}", sql);
        com.singlestore.jdbc.Connection open = connection;
        if (open == null && !closed) {
            open = server.connect();
            connection = open;
        }
        // It may have been closed while it connected.
        if (open == null || closed) {
            throw new SQLException("the session is closed", CONNECTION_STATES + "003");
        }
        com.singlestore.jdbc.Statement statement = open.createStatement();
        statement.setEscapeProcessing(false);
        return statement;
    }
}
