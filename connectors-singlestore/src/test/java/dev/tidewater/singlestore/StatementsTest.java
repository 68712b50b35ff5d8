package dev.tidewater.singlestore;

import static dev.tidewater.singlestore.Database.ENGINE;
import static dev.tidewater.singlestore.Database.copy;
import static dev.tidewater.singlestore.Database.newName;
import static dev.tidewater.singlestore.Database.read;
import static dev.tidewater.singlestore.Database.row;
import static dev.tidewater.singlestore.Database.source;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidewater.Pipeline;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.local.LocalSingleStore;
import dev.tidewater.singlestore.internal.sql.Server;
import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Holds every form of statement that the connector sends. The stand-in takes much that SingleStore does not, so check a
 * changed one against SingleStore's documentation before copying {@code target/statements.sql} over the golden file.
 */
class StatementsTest {
    private static final Path GOLDEN = Path.of("src/test/resources/statements.sql");
    private static final String BY_THE_TEST = " /* by the test */";
    private static final String COLUMNS = "id long not null, version int, name string, photo binary, seen timestamptz";

    @Test
    void theStatementsAreThoseThatWereCheckedAgainstSingleStore() throws IOException {
        SingleStore store = SingleStore.at(LocalSingleStore.shared().url());
        // The tests' own database is created at first use, which must not be recorded.
        newName();

        List<String> statements = LocalSingleStore.statementsOf(() -> useEverything(store)).stream()
                .filter(statement -> !statement.endsWith(BY_THE_TEST))
                .map(StatementsTest::withoutWhatVaries)
                .distinct()
                .sorted()
                .toList();

        Files.write(Path.of("target/statements.sql"), statements);
        assertThat(statements).containsExactlyElementsOf(Files.readAllLines(GOLDEN));
    }

    private static void useEverything(SingleStore store) {
        SingleStoreTable table = store.table("golden.t");
        Object[] values = row(1L, 1, "a", null, null);
        copy(source(COLUMNS, values), table.primaryKey("id").shardKey("id").sortKey("seen"));
        write(
                "gzip",
                source(COLUMNS, values),
                store.compression(Compression.GZIP).table("golden.t").overwrite());
        write("where", source(COLUMNS, values), table.overwriteWhere("name LIKE 'a%' OR version <> 2"));

        MemorySource changes = source(
                COLUMNS + ", _change string, _unchanged list<string>",
                row(0L, null, null, null, null, "truncate", null),
                row(0L, 1, null, null, null, "truncate", null),
                row(1L, 2, null, null, null, "update", List.of("name", "photo")),
                row(2L, 2, null, null, null, "delete", null));
        SingleStoreTable byId = table.upsert("id").allowIncompleteRows();
        write("hard", changes, byId);
        write("ordered", changes, byId.orderedBy("version"));
        write("soft", changes, byId.orderedBy("version").softDeletes("gone"));

        read(Pipeline.named("ranges")
                .read(table)
                .filter("name = 'a' AND seen < '2026-01-01'")
                .select("id"));
        read(Pipeline.named("limit")
                .read(store.query("SELECT id FROM golden.t"))
                .limit(5));
        store.table("golden.types")
                .rowstore()
                .create(
                        "a boolean, b float, c double, d decimal(9,2), e date, f time, g uuid, h fixed(4), i list<int>");
        write("dates", source("b float, e date", row(1f, LocalDate.of(2020, 1, 1))), store.table("golden.types"));
        read(store.table("golden.types").incrementalBy("e"));

        try (Session own = new Session(new Server(LocalSingleStore.shared().url(), Map.of()), "zoned")) {
            own.run("CREATE TABLE golden.zoned (seen TIMESTAMP(6) NULL)" + BY_THE_TEST);
            // Whether it is refused depends on this machine's zone.
            catchThrowable(() -> store.table("golden.zoned")
                    .openCommitter("zoned", Schemas.parse("seen timestamptz"))
                    .close());
            own.run("DROP TABLE golden.zoned" + BY_THE_TEST);
        }

        store.tables("golden").forEach(store::dropTable);
        store.dropNamespace("golden");
        store.createNamespace("golden");
    }

    private static void write(String pipeline, Source source, Sink sink) {
        ENGINE.run(Pipeline.named(pipeline).read(source).write(sink));
    }

    private static String withoutWhatVaries(String statement) {
        return statement
                .replace('\n', ' ')
                .replaceAll("_stage_\\w+", "_stage_*")
                .replaceAll("'(tidewater:)?[0-9a-f-]{32,36}'", "'$1*'")
                .replaceAll("(destination|progress|holders|TABLE_NAME) (=|<>) '[^']*'", "$1 $2 '*'")
                .replaceAll("VALUES \\('.*', 0\\)", "VALUES ('*', '*', '*', '*', 0)");
    }
}
