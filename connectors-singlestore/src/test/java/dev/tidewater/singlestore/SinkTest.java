package dev.tidewater.singlestore;

import static dev.tidewater.singlestore.Database.ENGINE;
import static dev.tidewater.singlestore.Database.STORE;
import static dev.tidewater.singlestore.Database.copy;
import static dev.tidewater.singlestore.Database.create;
import static dev.tidewater.singlestore.Database.execute;
import static dev.tidewater.singlestore.Database.newName;
import static dev.tidewater.singlestore.Database.row;
import static dev.tidewater.singlestore.Database.rowsOf;
import static dev.tidewater.singlestore.Database.source;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Pipeline;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import dev.tidewater.local.LocalSingleStore;
import dev.tidewater.singlestore.internal.sql.Server;
import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.spi.LeaseStore;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransactionalWriter;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.ValueParser;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SinkTest {
    @Test
    void aSecondRunAddsOnlyWhatIsNew() {
        String table = newName();
        MemorySource source = source("id int", row(1), row(2));
        copy(source, STORE.table(table));
        source.append("in", 3);

        assertThat(copy(source, STORE.table(table)).rowsWritten()).isEqualTo(1);
        assertThat(rowsOf(table)).containsExactly("1", "2", "3");
        try (SinkCommitter positions = STORE.table(table).openPositions("copy")) {
            assertThat(positions.position().orElseThrow().source().offsets()).isEqualTo(Map.of("in", 3L));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPositionDoesNotOutliveItsTable(boolean recreatedByHand) {
        String table = newName();
        MemorySource source = source("id int", row(1));
        Pipeline second =
                Pipeline.named("second").read(source("id int", row(2))).write(STORE.table(table));
        copy(source, STORE.table(table));
        ENGINE.run(second);
        execute("DROP TABLE " + table);
        if (recreatedByHand) {
            execute("CREATE TABLE " + table + " (id INT)");
        }

        copy(source, STORE.table(table));
        ENGINE.run(second);

        assertThat(rowsOf(table)).containsExactly("1", "2");
    }

    @Test
    void aReplacedTableThatHasRowsIsNotGuessedAtButMayBeOverwritten() {
        String table = newName();
        MemorySource source = source("id int", row(1));
        copy(source, STORE.table(table));
        execute("DROP TABLE " + table);
        execute("CREATE TABLE " + table + " AS SELECT 7 AS id");

        assertThatThrownBy(() -> copy(source, STORE.table(table))).hasMessageContaining("may not match the rows");
        copy(source, STORE.table(table).overwrite());
        assertThat(rowsOf(table)).containsExactly("1");
    }

    @Test
    void columnsAreAddedOnlyWhenAskedAndThePositionStays() {
        String table = create("ID INT, seen INT NOT NULL DEFAULT 7");
        MemorySource source = source("id int, name string", row(1, "a"));
        ENGINE.run(Pipeline.named("copy").read(source).drop("name").write(STORE.table(table)));
        source.append("in", 2, "b");

        assertThatThrownBy(() -> copy(source, STORE.table(table))).hasMessageContaining("no column 'name'");
        copy(source, STORE.table(table).evolving());
        assertThat(rowsOf(table)).containsExactly("1|7|null", "2|7|b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            TINYINT;                       int;          -128;                  128
            INT UNSIGNED;                  long;         4294967295;            -1
            INT;                           long;         2147483647;            2147483648
            DOUBLE;                        long;         9007199254740992;      9007199254740993
            DECIMAL(4,2);                  int;          -99;                   100
            DECIMAL(4,2);                  decimal(9,3); 99.990;                1.005
            DECIMAL(4,2);                  decimal(9,3); -99.990;               100
            FLOAT;                         double;       0.5;                   0.1
            DOUBLE;                        double;       1e308;                 NaN
            DATE;                          date;         1000-01-01;            0999-12-31
            DATETIME;                      timestamp;    2024-01-01T00:00:01;   2024-01-01T00:00:00.5
            TIMESTAMP(6) NULL;             timestamptz;  2030-01-01T00:00:00Z;  2040-01-01T00:00:00Z
            TIME;                          time;         23:59:59;              10:00:00.25
            VARCHAR(2) CHARACTER SET utf8mb4; string;    🌊é;                   abc
            CHAR(3);                       string;       " a";                  "a "
            TEXT CHARACTER SET utf8;       string;       é;                     🌊
            ENUM('a', 'it''s');            string;       it's;                  A
            BINARY(3);                     binary;       AAEC;                  AAE=
            VARBINARY(2);                  binary;       AAE=;                  AAEC
            INT NOT NULL;                  int;          1;
            """)
    void aValueThatDoesNotFitIsABadRecordAndTheWriterGoesOnWithoutItsBatch(
            String declared, String type, String fits, String misfit) {
        String table = create("v " + declared);
        Schema schema = Schemas.parse("v " + type);
        try (SinkCommitter committer = STORE.table(table).inOneCommit().openCommitter("p", schema)) {
            Position next =
                    new Position("o", 1, "c", committer.ensureDestination(), new SourcePosition(Map.of(), Map.of()));
            try (SinkWriter writer = committer.writerFactory().open(() -> 1 << 26)) {
                assertThatThrownBy(() -> writer.write(batch(schema, fits, misfit)))
                        .isInstanceOf(BadRecordException.class)
                        .hasMessageStartingWith("in, offset 1: column 'v' is ");
                writer.write(batch(schema, fits));
                committer.commit(Optional.empty(), next, writer.flush());
            }
        }
        assertThat(rowsOf(table)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTaskGoesOnWithoutABatchThatHadABadRecord(boolean upserts) {
        String table = create("v TINYINT PRIMARY KEY");
        Schema schema = Schemas.parse("v int");
        Sink sink = upserts ? STORE.table(table).upsert("v") : STORE.table(table);
        List<SplitRange> ranges = List.of(new SplitRange(() -> "in", 0, 4));
        try (SinkCommitter committer = sink.openCommitter("p", schema)) {
            SourcePosition start = new SourcePosition(Map.of(), Map.of());
            committer.commit(
                    Optional.empty(), new Position("o", 1, "c", committer.ensureDestination(), start), List.of());
            try (TransactionalWriter writer =
                    (TransactionalWriter) committer.writerFactory().open(() -> 1 << 26)) {
                writer.take(1, ranges);
                writer.write(batch(schema, "1"));
                assertThatThrownBy(() -> writer.write(batch(schema, "2", "300")))
                        .isInstanceOf(BadRecordException.class);
                writer.write(batch(schema, "3"));
                writer.commit(ranges, Map.of());
            }
        }
        assertThat(rowsOf(table)).containsExactly("1", "3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            ;                       v timestamp_ns;     column 'v' is timestamp_ns
            ;                       v decimal(38,31);   at most 30 digits
            v INT;                  v double;           the table's int
            v DOUBLE(7,2);          v double;           cannot hold
            v INT, w INT NOT NULL;  v int;              'w' is NOT NULL without a default
            """)
    void whatCannotBeWrittenIsRefusedAtStartByName(String definition, String columns, String message) {
        String table = definition == null ? newName() : create(definition);

        assertThatThrownBy(() -> copy(source(columns), STORE.table(table))).hasMessageContaining(message);
        assertThat(STORE.hasTable(table)).isEqualTo(definition != null);
    }

    @Test
    void aRowThatTheServerWouldLeaveOutFailsTheWholeLoad() {
        String table = create("id INT PRIMARY KEY", "1");
        MemorySource source = source("id int", row(2), row(3), row(3));

        assertThatThrownBy(() -> copy(source, STORE.table(table))).hasMessageContaining("Duplicate entry");
        assertThatThrownBy(() -> copy(source, STORE.table(table).overwrite())).hasMessageContaining("Duplicate entry");
        assertThat(rowsOf(table)).containsExactly("1");
    }

    @Test
    void anOverwriteReplacesJustTheRowsThatMatchWhateverTheCollation() {
        String table = create("id INT, region VARCHAR(9) COLLATE utf8mb4_general_ci", "1, 'eu'", "2, 'EU'", "3, NULL");
        Sink europe = STORE.table(table).overwriteWhere("region = 'eu'");

        assertThatThrownBy(() -> copy(source("id int, region string", row(5, "us")), europe))
                .hasMessageContaining("not among those to be replaced");
        copy(source("id int, region string", row(4, "eu")), europe);
        assertThat(rowsOf(table)).containsExactly("2|EU", "3|null", "4|eu");
    }

    @Test
    void anEmptyOverwriteNeedsLeave() {
        String table = create("id INT", "1");

        assertThatThrownBy(() -> copy(source("id int"), STORE.table(table).overwrite()))
                .hasMessageContaining("allowEmpty");
        copy(source("id int"), STORE.table(table).overwrite().allowEmpty());
        assertThat(rowsOf(table)).isEmpty();
    }

    @Test
    void aRecordThatDoesNotFitGoesToTheDeadLettersAndTheRestAreLoaded() {
        String table = create("id TINYINT");
        MemorySink letters = MemorySink.create();

        ENGINE.run(Pipeline.named("letters")
                .read(source("id int", row(1), row(300), row(2)))
                .write(STORE.table(table))
                .deadLetters(letters));

        assertThat(rowsOf(table)).containsExactly("1", "2");
        assertThat(letters.rows()).singleElement().asString().contains("300, which does not fit");
    }

    @Test
    void aZeroThatAutoIncrementWouldReplaceIsABadRecord() {
        String table = create("id BIGINT AUTO_INCREMENT PRIMARY KEY");

        assertThatThrownBy(() -> copy(source("id long", row(10L), row(0L)), STORE.table(table)))
                .hasMessageContaining("offset 1: column 'id' is 0, which the table's AUTO_INCREMENT");
    }

    /** Only the stand-in lets a session choose its zone. */
    @Test
    void anInstantGoesIntoATimestampColumnOnlyWhereTheServerIsInUtc() {
        String url = LocalSingleStore.shared().url() + "&sessionVariables=time_zone=";
        String table = Database.NAME + ".zoned";
        try (Session session = new Session(new Server(url + "'+00:00'", Map.of()), table)) {
            session.run("CREATE DATABASE IF NOT EXISTS " + Database.NAME);
            session.run("CREATE TABLE " + table + " (seen TIMESTAMP(6) NULL)");
            Source rows = source("seen timestamptz", row(OffsetDateTime.parse("2024-01-01T00:00Z")));

            assertThatThrownBy(() -> copy(rows, SingleStore.at(url + "'+02:00'").table(table)))
                    .hasMessageContaining("the server's zone is not UTC");
            copy(rows, SingleStore.at(url + "'+00:00'").table(table));
            assertThat(session.list("SELECT UNIX_TIMESTAMP(seen) FROM " + table, row -> row.getDouble(1)))
                    .containsExactly(1704067200.0);
        }
    }

    @Test
    void anOffsetThatIsResetIsReadFromAgain() {
        String table = newName();
        MemorySource source = source("id int", row(1), row(2));
        copy(source, STORE.table(table));
        try (SinkCommitter positions = STORE.table(table).openPositions("copy")) {
            Position stored = positions.position().orElseThrow();
            positions.commit(
                    Optional.of(stored),
                    stored.withSource(stored.source().with(Map.of(), Map.of("in", 1L))),
                    List.of());
        }

        copy(source, STORE.table(table));

        assertThat(rowsOf(table)).containsExactly("1", "2", "2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLeaseIsKeptBesideThePositionAndTouchesNoRow(boolean overwrites) {
        String table = newName();
        Sink sink = overwrites ? STORE.table(table).overwrite() : STORE.table(table);
        copy(source("id int", row(1)), sink);

        try (LeaseStore lease = sink.openLease("copy")) {
            lease.write("first");
            lease.write("second");
            assertThat(lease.read()).contains("second");
        }
        assertThat(rowsOf(table)).containsExactly("1");
    }

    private static Batch batch(Schema schema, String... texts) {
        Type type = schema.columns().get(0).type();
        Column values = Column.of(type);
        LongColumn offsets = new LongColumn();
        for (String text : texts) {
            offsets.append(offsets.size());
            if (text == null) {
                values.appendNull();
            } else {
                ValueParser.of(type).append(values, text.getBytes(UTF_8), 0, text.getBytes(UTF_8).length);
            }
        }
        return new Batch(schema, List.of(values), "in", offsets);
    }
}
