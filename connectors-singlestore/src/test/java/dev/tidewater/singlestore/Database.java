package dev.tidewater.singlestore;

import dev.tidewater.Engine;
import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.local.LocalSingleStore;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The database that this JVM's tests share, seen past the connector. It is on the stand-in, unless the system property
 * {@code tidewater.singlestore.url} names a real cluster.
 */
final class Database {
    static final String URL = Objects.requireNonNullElseGet(
            System.getProperty("tidewater.singlestore.url"),
            () -> LocalSingleStore.shared().url());
    static final SingleStore STORE = SingleStore.at(URL);
    static final String NAME = "tidewater_test_" + Long.toHexString(System.nanoTime());
    static final Engine ENGINE = EmbeddedEngine.create().parallelism(2);

    private static final AtomicInteger TABLES = new AtomicInteger();

    static {
        execute("CREATE DATABASE " + NAME);
    }

    private Database() {}

    /** The full name of a table that does not exist. */
    static String newName() {
        return NAME + ".t" + TABLES.incrementAndGet();
    }

    /** Creates a table from SQL, and returns its full name. */
    static String create(String definition, String... rows) {
        String table = newName();
        execute("CREATE TABLE " + table + " (" + definition + ")");
        if (rows.length > 0) {
            execute("INSERT INTO " + table + " VALUES (" + String.join("), (", rows) + ")");
        }
        return table;
    }

    /** Each row of a statement's result, with bars between its values. */
    static List<String> execute(String sql) {
        try (Connection connection = DriverManager.getConnection(URL);
                Statement statement = connection.createStatement()) {
            List<String> rows = new ArrayList<>();
            ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
            while (result != null && result.next()) {
                List<String> values = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    values.add(result.getString(i));
                }
                rows.add(String.join("|", values));
            }
            return rows;
        } catch (SQLException e) {
            throw new AssertionError(sql, e);
        }
    }

    static List<String> rowsOf(String table) {
        return execute("SELECT * FROM " + table + " ORDER BY 1");
    }

    static List<String> stagingTables(String database) {
        return execute("SHOW TABLES IN " + database).stream()
                .filter(name -> name.startsWith("_tidewater_stage_"))
                .toList();
    }

    static List<String> passwords() {
        return Pattern.compile("password=([^&]+)")
                .matcher(URL)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    static MemorySource source(String columns, Object[]... rows) {
        MemorySource source = MemorySource.of(Schemas.parse(columns));
        Stream.of(rows).forEach(row -> source.append("in", row));
        return source;
    }

    static Object[] row(Object... values) {
        return values;
    }

    /** Runs a pipeline whose name is always the same, so that it resumes. */
    static RunResult copy(Source source, Sink sink) {
        return ENGINE.run(Pipeline.named("copy").read(source).write(sink));
    }

    static List<List<Object>> read(Source source) {
        return read(Pipeline.named("read").read(source));
    }

    static List<List<Object>> read(Flow flow) {
        MemorySink sink = MemorySink.create();
        ENGINE.run(flow.write(sink));
        return sink.rows().stream().map(row -> row.values()).toList();
    }
}
