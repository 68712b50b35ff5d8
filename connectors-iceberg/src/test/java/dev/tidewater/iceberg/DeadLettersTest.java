package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.SideTables.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Counter;
import dev.tidewater.DeadLetters;
import dev.tidewater.Flow;
import dev.tidewater.Mapper;
import dev.tidewater.Pipeline;
import dev.tidewater.Routes;
import dev.tidewater.RunResult;
import dev.tidewater.testkit.Faults;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.testkit.Row;
import dev.tidewater.testkit.Step;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeadLettersTest {
    private static final String DEAD = "db.dead";
    private static final AtomicInteger CALLS = new AtomicInteger();
    private static final Set<String> FAILING = ConcurrentHashMap.newKeySet();

    private final MemorySource source = MemorySource.of(Schemas.parse("n string"));
    private final Flow flow = Pipeline.named("p").read(source);
    private final MemorySink sink = MemorySink.create();
    private IcebergCatalog lake;
    private SideTables tables;

    @BeforeEach
    void open(@TempDir Path warehouse) {
        lake = IcebergCatalog.local(warehouse);
        tables = new SideTables(lake);
        CALLS.set(0);
        FAILING.clear();
    }

    @Test
    void recordsThatCannotBeReadMappedOrCastAreSetAsideAndFunctionsSeeEachOnce() {
        append("1", "throw", "x", "4");
        source.appendBadRecord("a", "it is torn");
        FAILING.add("throw");

        RunResult result = run(flow.mapText(DeadLettersTest::unlessFailing)
                .cast("n", "int")
                .write(sink)
                .deadLetters(lake.table(DEAD)));

        assertThat(sink.rows()).containsExactly(Row.of("a", 0, 1), Row.of("a", 3, 4));
        assertThat(result.toString()).startsWith("5 rows read, 2 written and 0 dropped, 3 set aside");
        assertThat(result.deadLetters()).isEqualTo(3);
        assertThat(CALLS).hasValue(4);
        assertThat(tables.rows(DEAD))
                .map(DeadLettersTest::describe)
                .containsExactlyInAnyOrder(
                        "4 read none null", "1 mapText row {\"n\":\"throw\"}", "2 cast row {\"n\":\"x\"}");
        assertThat(tables.column(DEAD, "cause")).contains("it is torn");
    }

    @Test
    void aRecordThatDoesNotFitTheTableIsSetAside() {
        lake.createTable("db.strict", "n string not null");
        append("1", null, "3", null);

        RunResult result = run(flow.write(lake.table("db.strict")).deadLetters(lake.table(DEAD)));

        assertThat(result.rowsWritten()).isEqualTo(2);
        assertThat(tables.column("db.strict", "n")).containsExactly("1", "3");
        assertThat(tables.column(DEAD, "source_offset")).containsExactly(1L, 3L);
    }

    @Test
    void aRecordIsSetAsideWholeAlthoughItsRowsComeInPieces() {
        MemorySource lists = MemorySource.of(Schemas.parse("pad string, n list<string>"));
        String pad = "p".repeat(1 << 20);
        lists.append("a", pad, List.of("1", "2", "3"));
        lists.append("a", pad, List.of("1", "2", "3", "4", "5", "6", "x"));
        lists.append("a", pad, Collections.nCopies(70, "1"));
        lists.append("a", pad, List.of("7"));

        run(Pipeline.named("p")
                .read(lists)
                .explode("n")
                .select("CAST(n AS int) AS n")
                .write(sink)
                .deadLetters(lake.table(DEAD)));

        assertThat(sink.rows()).map(Row::offset).containsExactly(0L, 0L, 0L, 3L);
        assertThat(tables.column(DEAD, "source_offset")).containsExactlyInAnyOrder(1L, 2L);
    }

    @Test
    void aFlatMapThatFailsHalfWayLeavesNoRowOfItsRecord() {
        append("1,2", "3,x,4", "5");

        run(flow.flatMap(
                        "n int",
                        row -> () -> Stream.of(row.asString("n").split(","))
                                .map(part -> row.with("n", Integer.parseInt(part)))
                                .iterator())
                .write(sink)
                .deadLetters(lake.table(DEAD)));

        assertThat(sink.rows()).containsExactly(Row.of("a", 0, 1), Row.of("a", 0, 2), Row.of("a", 2, 5));
    }

    @Test
    void aRecordWithRowsForSeveralRoutesReachesAllOrNone() {
        lake.createTable("db.strict", "n string, v string not null");
        MemorySource lists = MemorySource.of(Schemas.parse("n list<string>, v string"));
        lists.append("a", List.of("loose", "strict"), null);
        lists.append("a", List.of("loose", "strict"), "kept");

        RunResult result = run(Pipeline.named("p")
                .read(lists)
                .explode("n")
                .write(Routes.byField(lake, "n", "db.{value}"))
                .deadLetters(lake.table(DEAD)));

        assertThat(result.rowsWritten()).isEqualTo(2);
        assertThat(tables.column("db.loose", "v")).containsExactly("kept");
        assertThat(tables.column("db.strict", "v")).containsExactly("kept");
        assertThat(tables.column(DEAD, "source_offset")).containsExactly(0L);
    }

    @Test
    void aCrashAfterTheLettersCommitDoublesNoneAndLosesNoneThatFailsOnlyLater() {
        append("first", "later", "last");
        FAILING.addAll(List.of("first", "last"));
        Pipeline pipeline = flow.mapText(DeadLettersTest::unlessFailing)
                .write(lake.table("db.t"))
                .deadLetters(lake.table(DEAD));
        run(pipeline);
        tables.undoLastCommit("db.t");
        assertThat(tables.rows(DEAD)).hasSize(2);
        FAILING.add("later");

        run(pipeline);

        assertThat(tables.column(DEAD, "source_offset")).containsExactlyInAnyOrder(0L, 1L, 2L);
    }

    @Test
    void aLetterThatPassesWhenItIsReadAgainAfterACrashIsNotWrittenToBothTables() {
        append("flaky", "sound");
        FAILING.add("flaky");
        Pipeline pipeline = flow.mapText(DeadLettersTest::unlessFailing)
                .write(lake.table("db.t"))
                .deadLetters(lake.table(DEAD));
        run(pipeline);
        tables.undoLastCommit("db.t");
        FAILING.clear();

        assertThatThrownBy(() -> run(pipeline)).hasMessageContaining("now go to other tables");
        assertThat(tables.rows("db.t")).isEmpty();
    }

    @Test
    void aRowThatItsRouteRefusedIsNoObstacleAfterACrash() {
        lake.createTable("db.t", "n string not null");
        append("1", null, "3");
        Pipeline pipeline =
                flow.write(Routes.byExpression(lake, "'t'", "db.{value}")).deadLetters(lake.table(DEAD));
        run(pipeline);
        tables.undoLastCommit("db.tidewater_routes");

        run(pipeline);

        assertThat(tables.column("db.t", "n")).containsExactly("1", "3");
        assertThat(tables.column(DEAD, "source_offset")).containsExactly(1L);
    }

    @Test
    void anOverwriteWhoseRecordsAreAllSetAsideIsRefusedAsEmpty() {
        append("x");

        assertThatThrownBy(
                        () -> run(flow.cast("n", "int").write(sink.overwrite()).deadLetters(lake.table(DEAD))))
                .hasMessageContaining("there are no rows to write");
    }

    @Test
    void aTaskThatCommitsForItselfCommitsItsLettersFirstAndOnce() {
        append("1", "x", "3");
        source.append("b", "y");
        Faults faults = Faults.create();
        faults.at(Step.BEFORE_COMMIT).times(2).failTransiently();

        run(flow.cast("n", "int").write(faults.around(sink.transactional())).deadLetters(lake.table(DEAD)));

        assertThat(faults.calls(Step.BEFORE_COMMIT)).isGreaterThan(2);
        assertThat(sink.rows()).hasSize(2);
        assertThat(tables.column(DEAD, "split")).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void faultsInIoAndErrorsAreNeverSetAside() {
        append("1");
        List<Mapper<String, String>> functions = List.of(
                text -> {
                    throw new ConnectException("refused");
                },
                text -> {
                    throw new UncheckedIOException(new IOException("disk"));
                },
                text -> {
                    throw new AssertionError("bug");
                },
                text -> {
                    throw new InterruptedException("stop");
                });
        for (Mapper<String, String> function : functions) {
            Pipeline pipeline = flow.mapText(function).write(sink).retryFor(Duration.ZERO);
            assertThatThrownBy(() -> run(pipeline.deadLetters(lake.table(DEAD))))
                    .hasMessageContaining("mapText threw");
        }
        assertThat(tables.rows(DEAD)).isEmpty();
    }

    @Test
    void aFloodStopsTheRunAndATrickleDoesNot() {
        IntStream.range(0, 30_000).forEach(n -> append(n % 12 == 0 ? "x" : "1"));
        Pipeline pipeline = flow.cast("n", "int").write(sink);
        assertThat(run(pipeline.deadLetters(lake.table(DEAD))).deadLetters()).isEqualTo(2500);
        IntStream.range(0, 1200).forEach(n -> append("x"));

        assertThatThrownBy(() -> run(pipeline.deadLetters(lake.table(DEAD))))
                .hasMessageContaining("exceed 10% of the records by more than 1,000. The latest is a, offset");

        run(pipeline.deadLetters(DeadLetters.to(lake.table(DEAD)).stopAbove(1, 0)));
        assertThat(tables.column(DEAD, "source_offset")).hasSize(3700).doesNotHaveDuplicates();
    }

    @Test
    void withoutThePayloadNoValueIsKeptAnywhere() {
        append("secret-1", "secret-2");
        source.appendBadRecord("a", "field 'n' is \"secret-3\"");
        FAILING.add("secret-1");

        run(flow.mapText(DeadLettersTest::unlessFailing)
                .cast("n", "int")
                .write(sink)
                .deadLetters(DeadLetters.to(lake.table(DEAD)).withoutPayload()));

        assertThat(tables.column(DEAD, "value")).hasSize(3).containsOnlyNulls();
        assertThat(tables.rows(DEAD).toString()).doesNotContain("secret").contains("field 'n' does not fit");
    }

    @Test
    void aNamedRecordIsSkippedWhetherItIsBadOrNot() {
        append("1", "x", "3");
        source.appendBadRecord("a", "it is torn");

        RunResult result =
                run(flow.cast("n", "int").write(sink).skip("a", 1).skip("a", 2).skip("a", 3));

        assertThat(sink.rows()).containsExactly(Row.of("a", 0, 1));
        assertThat(result.count(Counter.SKIPPED_RECORDS)).isEqualTo(3);
        assertThat(result.rowsRead()).isEqualTo(4);
    }

    @Test
    void aDestinationThatCannotTakeThemIsRefusedAtStart() {
        lake.createTable(DEAD, "n string");
        assertThatThrownBy(() -> run(flow.write(sink).deadLetters(lake.table(DEAD))))
                .hasMessageContaining("cannot start");
        assertThatThrownBy(() -> DeadLetters.to(sink.transactional())).hasMessageContaining("cannot go to");
        assertThatThrownBy(() -> flow.limit(1).write(sink).deadLetters(sink)).hasMessageContaining("limit(...)");
    }

    private void append(String... values) {
        for (String value : values) {
            source.append("a", new Object[] {value});
        }
    }

    private static String unlessFailing(String text) {
        CALLS.incrementAndGet();
        if (FAILING.contains(text)) {
            throw new IllegalStateException(text);
        }
        return text;
    }

    private static String describe(Record letter) {
        ByteBuffer value = (ByteBuffer) letter.getField("value");
        return letter.getField("source_offset") + " "
                + letter.getField("step").toString().split(" ", -1)[0] + " " + letter.getField("payload") + " "
                + (value == null ? null : UTF_8.decode(value));
    }
}
