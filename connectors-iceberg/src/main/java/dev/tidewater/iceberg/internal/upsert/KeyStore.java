package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.PipelineException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;

/**
 * The part of an index that is on disk: a SQLite database in a temporary file. It is never opened again, so it needs no
 * journal, and on Unix it has no name from the moment that it is open. After a failure it can only be closed.
 */
final class KeyStore implements AutoCloseable {
    // Each call into SQLite costs more than the row that it writes.
    private static final int ROWS_PER_STATEMENT = 200;
    private static final int ORDER = Long.BYTES + Integer.BYTES;

    private final File file;
    private final Connection connection;
    private final PreparedStatement select;
    private final PreparedStatement delete;
    private final PreparedStatement replace;
    // Keys and values by turns.
    private final List<byte[]> waiting = new ArrayList<>();

    KeyStore() {
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.OFF);
        config.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
        config.setLockingMode(SQLiteConfig.LockingMode.EXCLUSIVE);
        config.setGetGeneratedKeys(false);
        try {
            file = Files.createTempFile("tidewater-", ".keys").toFile();
            connection = config.createConnection("jdbc:sqlite:" + file.toURI());
            try (Statement create = connection.createStatement()) {
                create.execute("CREATE TABLE entries (k BLOB PRIMARY KEY, v BLOB) WITHOUT ROWID");
            }
            connection.setAutoCommit(false);
            select = connection.prepareStatement("SELECT v FROM entries WHERE k = ?");
            delete = connection.prepareStatement("DELETE FROM entries WHERE k = ?");
            replace = prepareReplace(ROWS_PER_STATEMENT);
        } catch (IOException | SQLException e) {
            throw failure(e);
        }
        removeName();
    }

    boolean get(Slice key, int hash, Entry into) {
        try {
            select.setBytes(1, storedKey(key, hash));
            try (ResultSet found = select.executeQuery()) {
                if (!found.next()) {
                    return false;
                }
                byte[] value = found.getBytes(1);
                into.place = Words.longAt(value, 0);
                into.duplicates = Words.intAt(value, Long.BYTES);
                into.order.view(value, ORDER, value.length - ORDER);
                return true;
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Takes effect by the next {@link #flush}. Keys that come in the order of their hashes are written fastest. */
    void put(Slice key, int hash, Entry entry) {
        byte[] value = new byte[ORDER + entry.order.length];
        Words.putLong(value, 0, entry.place);
        Words.putInt(value, Long.BYTES, entry.duplicates);
        entry.order.copyTo(value, ORDER);
        waiting.add(storedKey(key, hash));
        waiting.add(value);
        if (waiting.size() == 2 * ROWS_PER_STATEMENT) {
            try {
                writeWaiting(replace);
            } catch (SQLException e) {
                throw failure(e);
            }
        }
    }

    void remove(Slice key, int hash) {
        try {
            delete.setBytes(1, storedKey(key, hash));
            delete.executeUpdate();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    void flush() {
        try {
            if (!waiting.isEmpty()) {
                try (PreparedStatement rest = prepareReplace(waiting.size() / 2)) {
                    writeWaiting(rest);
                }
            }
            connection.commit();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    void forEachKey(Consumer<Slice> action) {
        Slice key = new Slice();
        try (Statement scan = connection.createStatement();
                ResultSet keys = scan.executeQuery("SELECT k FROM entries")) {
            while (keys.next()) {
                byte[] stored = keys.getBytes(1);
                action.accept(key.view(stored, Integer.BYTES, stored.length - Integer.BYTES));
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            LoggerFactory.getLogger(KeyStore.class).warn("Cannot close a temporary file", e);
        }
        removeName();
    }

    // Windows refuses while the file is open.
    private void removeName() {
        if (!file.delete() && file.exists()) {
            file.deleteOnExit();
        }
    }

    private PreparedStatement prepareReplace(int rows) throws SQLException {
        return connection.prepareStatement(
                "REPLACE INTO entries VALUES " + String.join(",", Collections.nCopies(rows, "(?,?)")));
    }

    private void writeWaiting(PreparedStatement statement) throws SQLException {
        for (int i = 0; i < waiting.size(); i++) {
            statement.setBytes(i + 1, waiting.get(i));
        }
        statement.executeUpdate();
        waiting.clear();
    }

    private static byte[] storedKey(Slice key, int hash) {
        byte[] stored = new byte[Integer.BYTES + key.length];
        Words.putInt(stored, 0, hash);
        key.copyTo(stored, Integer.BYTES);
        return stored;
    }

    private static PipelineException failure(Exception cause) {
        return new PipelineException(
                "Cannot keep the index of an upsert's keys in java.io.tmpdir, " + System.getProperty("java.io.tmpdir")
                        + ": " + cause.getMessage(),
                cause);
    }
}
