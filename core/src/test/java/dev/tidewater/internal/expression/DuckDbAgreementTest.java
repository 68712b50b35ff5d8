package dev.tidewater.internal.expression;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.internal.transform.Table;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

class DuckDbAgreementTest {
    private static final int ROWS = 40;
    private static final int EXPRESSIONS = 25;

    private static Connection duckDb;

    @BeforeContainer
    static void connect() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("threads", "1");
        duckDb = DriverManager.getConnection("jdbc:duckdb:", settings);
    }

    @AfterContainer
    static void disconnect() throws SQLException {
        duckDb.close();
    }

    @Property(seed = "1", tries = 60, shrinking = ShrinkingMode.OFF)
    void randomExpressionsGiveTheSameValues(@ForAll long seed) throws SQLException {
        RandomSql sql = new RandomSql(new Random(seed));
        List<List<String>> rows = Stream.generate(sql::row).limit(ROWS).toList();
        Table table = Table.of(
                RandomSql.COLUMNS,
                rows.stream().map(row -> String.join("|", row)).toArray(String[]::new));
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("CREATE OR REPLACE TABLE data (" + RandomSql.COLUMNS + ")");
            statement.execute(rows.stream()
                    .map(DuckDbAgreementTest::tuple)
                    .collect(joining(",", "INSERT INTO data VALUES ", "")));
            for (int i = 0; i < EXPRESSIONS; i++) {
                String expression = sql.expression();
                Column ours =
                        table.select(expression + " AS v").batch().columns().get(0);
                try (ResultSet theirs = statement.executeQuery("SELECT " + expression + " FROM data ORDER BY rowid")) {
                    for (int row = 0; row < ROWS; row++) {
                        assertThat(theirs.next()).isTrue();
                        Object expected = theirs.getObject(1) instanceof java.sql.Timestamp
                                ? theirs.getObject(1, LocalDateTime.class)
                                : theirs.getObject(1);
                        assertThat(comparable(JavaValues.get(ours, row)))
                                .as("%s on %s", expression, rows.get(row))
                                .isEqualTo(comparable(expected));
                    }
                }
            }
        }
    }

    private static String tuple(List<String> row) {
        return row.stream()
                .map(value -> value.equals("null") ? value : "'" + value + "'")
                .collect(joining(",", "(", ")"));
    }

    // The two choose different widths and scales for a result, so numbers and dates are compared by value.
    private static Object comparable(Object value) {
        if (value instanceof Double number) {
            return number + 0.0;
        }
        if (value instanceof LocalDate day) {
            return day.atStartOfDay();
        }
        return value instanceof Number ? new BigDecimal(value.toString()).stripTrailingZeros() : value;
    }
}
