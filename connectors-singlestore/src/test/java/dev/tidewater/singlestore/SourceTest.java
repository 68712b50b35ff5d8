package dev.tidewater.singlestore;

import static dev.tidewater.singlestore.Database.ENGINE;
import static dev.tidewater.singlestore.Database.STORE;
import static dev.tidewater.singlestore.Database.copy;
import static dev.tidewater.singlestore.Database.create;
import static dev.tidewater.singlestore.Database.execute;
import static dev.tidewater.singlestore.Database.newName;
import static dev.tidewater.singlestore.Database.read;
import static dev.tidewater.singlestore.Database.rowsOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.MemorySink;
import java.io.OutputStream;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalTime;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTest {
    private static final String MIXED = create(
            "id INT PRIMARY KEY, s VARCHAR(9) COLLATE utf8mb4_general_ci, f FLOAT, d DECIMAL(5,2), ts DATETIME(6), b BOOL",
            "1, 'a', 0.1, 1.50, '2024-01-01 00:00:00.5', 1",
            "2, 'A', -1, 2.25, '2024-01-01', 0",
            "3, 'a ', 0, -3, '1000-01-01', 1",
            "4, 'á', 16777216, 0, '9999-12-31', NULL",
            "5, 'B%', 2.5, NULL, NULL, 0",
            "6, NULL, NULL, 1.51, '2025-06-01', 1");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s = 'a'", "s <> 'a'", "s < 'a'", "s >= 'a '", "s IN ('A', 'á', '🌊')", "s NOT IN ('a', 'B%')",
                        "s LIKE 'a%'",
                "s NOT LIKE 'a%'", "s IS DISTINCT FROM 'a'", "f > 0.1", "f <= 0", "f <> 2.5", "NOT (d > 1.5)",
                        "d BETWEEN 0 AND 1.505",
                "ts > '2024-01-01'", "ts > '0001-01-01'", "b", "NOT b OR s IS NULL", "id > 2 AND upper(s) = 'Á'",
                        "id = 1 OR length(s) = 2"
            })
    void aFilterKeepsTheSameRowsWhetherOrNotTheServerAppliesIt(String condition) {
        Flow rows = Pipeline.named("filter").read(STORE.table(MIXED));

        assertThat(read(rows.filter(condition)))
                .isNotEmpty()
                .isEqualTo(read(rows.filter(row -> true).filter(condition)));
    }

    @Test
    void theServerSendsOnlyTheColumnsAndRowsThatAreNeeded() {
        Flow flow =
                Pipeline.named("few").read(STORE.table(MIXED)).filter("s = 'a'").select("d");
        Flow first =
                Pipeline.named("first").read(STORE.table(MIXED)).select("s").limit(2);

        assertThat(ENGINE.run(flow.write(MemorySink.create())).rowsRead()).isEqualTo(1);
        assertThat(flow.toString())
                .contains("columns s, d, where `s` IN ('a') AND CAST(`s` AS BINARY) IN (UNHEX('61'))");
        assertThat(read(first)).containsExactly(List.of("a"), List.of("A"));
        assertThat(first.pushedDown().source().toString()).contains("columns s, limit 2");
        assertThat(read(Pipeline.named("late")
                        .read(STORE.table(MIXED))
                        .filter("length(s) = 2")
                        .select("id")
                        .limit(2)))
                .containsExactly(List.of(3), List.of(5));
    }

    @Test
    void theServersOwnTypesAreReadAlikeFromATableAndFromAQuery() {
        String table = create(
                "a TINYINT, b INT UNSIGNED, c BIGINT UNSIGNED, d DECIMAL(60,2), e ENUM('x'), f BIT(8), g YEAR, h BOOL, i FLOAT, j BLOB, k TIME",
                "-128, 4294967295, 18446744073709551615, 1.5, 'x', 65, 2024, 1, 0.1, 'A', '01:02:03'");
        ByteBuffer letter = ByteBuffer.wrap(new byte[] {'A'});
        List<Object> expected = List.of(
                -128,
                4294967295L,
                new BigDecimal("18446744073709551615"),
                new BigDecimal("1.50"),
                "x",
                letter,
                2024,
                true,
                0.1f,
                letter,
                LocalTime.of(1, 2, 3));

        assertThat(read(STORE.table(table))).containsExactly(expected);
        assertThat(read(STORE.query("SELECT * FROM " + table + " -- all of it")))
                .containsExactly(expected);
        assertThat(read(STORE.query("SELECT COUNT(*) AS n FROM " + table + ";")))
                .containsExactly(List.of(1L));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {"TIME; '25:00:00'", "BOOL; 2", "DECIMAL(40,0); 1e39", "DATE; '0000-00-00'"})
    void aValueThatIcebergCannotHoldIsABadRecord(String declared, String value) {
        String table = create("id INT PRIMARY KEY, v " + declared);
        execute("INSERT IGNORE INTO " + table + " VALUES (7, " + value + ")");

        assertThatThrownBy(() -> read(STORE.table(table)))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("offset 7: column 'v' is ");
    }

    @Test
    void rangesCoverKeysFromEndToEndOfALong() {
        String table = create("id BIGINT PRIMARY KEY", "-9223372036854775808", "0", "9223372036854775805");

        assertThat(read(STORE.table(table)))
                .containsExactlyInAnyOrder(List.of(Long.MIN_VALUE), List.of(0L), List.of(Long.MAX_VALUE - 2));
    }

    @Test
    void aColumnWithNullsCannotDivideTheRows() {
        assertThatThrownBy(() -> read(STORE.table(MIXED).splitBy("ts", 2))).hasMessageContaining("is null in 1 rows");
        assertThatThrownBy(() -> read(STORE.table(MIXED).splitBy("s", 2)))
                .hasMessageContaining("integers, dates or timestamps");
    }

    @Test
    void incrementsOfATimeLeaveOutWhatHasNotSettled() {
        String table = create("id INT, changed DATETIME(6) NOT NULL", "1, '2020-01-01'", "2, '2020-01-01'");
        String copy = newName();
        SingleStoreSource increments = STORE.table(table).incrementalBy("changed");
        copy(increments, STORE.table(copy));
        execute("INSERT INTO " + table + " VALUES (3, '2020-01-01 00:00:00.000001'), (4, NOW(6))");

        assertThat(copy(increments.settleTime(Duration.ofHours(1)), STORE.table(copy))
                        .rowsRead())
                .isEqualTo(1);
        assertThat(copy(increments.settleTime(Duration.ZERO), STORE.table(copy)).rowsRead())
                .isEqualTo(1);
        assertThat(rowsOf(copy)).isEqualTo(rowsOf(table));
    }

    @Test
    void aFirstRowThatHasNotSettledDoesNotHideAnEarlierOne() {
        String table = create("id INT, changed DATETIME(6) NOT NULL", "2, NOW(6)");
        String copy = newName();
        SingleStoreSource increments = STORE.table(table).incrementalBy("changed");
        copy(increments.settleTime(Duration.ofHours(1)), STORE.table(copy));
        execute("INSERT INTO " + table + " VALUES (1, NOW(6) - INTERVAL 30 MINUTE)");

        copy(increments.settleTime(Duration.ZERO), STORE.table(copy));

        assertThat(rowsOf(copy)).hasSize(2).isEqualTo(rowsOf(table));
    }

    @Test
    void aStreamFollowsAGrowingColumn() {
        String table = create("id BIGINT PRIMARY KEY", "1");
        MemorySink sink = MemorySink.create();
        Source stream = STORE.table(table).incrementalBy("id").streamFromNow();
        try (Job job =
                ENGINE.start(Pipeline.named("follow").read(stream).write(sink).commitEvery(Duration.ofMillis(20)))) {
            Eventually.until(
                    job, "the start is stored", () -> sink.position("follow").isPresent());
            for (int id : List.of(5, 9)) {
                execute("INSERT INTO " + table + " VALUES (" + id + ")");
                Eventually.until(
                        job,
                        "row " + id + " is committed",
                        () -> sink.offsets("follow").containsValue(id + 1L));
            }
        }
        assertThat(sink.rows()).map(row -> row.values().get(0)).containsExactly(5L, 9L);
    }

    @Test
    void aPreviewStopsAfterTheFirstBatchOfRowsWithoutAKey() {
        String digits = create("n INT", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9");
        AtomicInteger seen = new AtomicInteger();
        String many = "SELECT a.n FROM "
                + Stream.of("a", "b", "c", "d", "e")
                        .map(alias -> digits + " " + alias)
                        .collect(Collectors.joining(", "));

        Pipeline.named("peek")
                .read(STORE.query(many))
                .filter(row -> seen.incrementAndGet() > 0)
                .show(1, new PrintStream(OutputStream.nullOutputStream()));

        assertThat(seen.get()).isBetween(1, 10_000);
    }
}
