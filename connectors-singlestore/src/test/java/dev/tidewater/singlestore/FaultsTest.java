package dev.tidewater.singlestore;

import static dev.tidewater.singlestore.Database.ENGINE;
import static dev.tidewater.singlestore.Database.NAME;
import static dev.tidewater.singlestore.Database.STORE;
import static dev.tidewater.singlestore.Database.URL;
import static dev.tidewater.singlestore.Database.copy;
import static dev.tidewater.singlestore.Database.create;
import static dev.tidewater.singlestore.Database.execute;
import static dev.tidewater.singlestore.Database.newName;
import static dev.tidewater.singlestore.Database.row;
import static dev.tidewater.singlestore.Database.rowsOf;
import static dev.tidewater.singlestore.Database.source;
import static dev.tidewater.singlestore.Database.stagingTables;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Pipeline;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.testkit.MemorySource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(300)
class FaultsTest {
    private static final int ROWS = 30_000;
    private static final Duration DEADLINE = Duration.ofMinutes(2);
    private static final String ORIGINAL = original();

    @ParameterizedTest
    @CsvSource({
        "append, MID_LOAD",
        "append, BEFORE_COMMIT",
        "append, AFTER_COMMIT",
        "upsert, MID_LOAD",
        "upsert, AFTER_COMMIT",
        "overwrite, MID_LOAD",
        "overwrite, BEFORE_COMMIT",
        "overwrite, AFTER_COMMIT"
    })
    void aDroppedConnectionLosesAndRepeatsNothing(String mode, CuttingProxy.Cut cut) throws IOException {
        String copy = newName();
        try (CuttingProxy proxy = new CuttingProxy(cut)) {
            copy(
                    STORE.table(ORIGINAL).splitBy("id", 2),
                    Slow.inMode(proxy.store().table(copy), mode));

            assertThat(proxy.hasCut()).isTrue();
        }
        assertThat(summary(copy)).isEqualTo(summary(ORIGINAL));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReadThatIsCutShortGivesEveryRowOnce(boolean byKey) throws IOException {
        String copy = newName();
        try (CuttingProxy proxy = new CuttingProxy(CuttingProxy.Cut.MID_RESULT)) {
            Source source =
                    byKey ? proxy.store().table(ORIGINAL) : proxy.store().query("SELECT * FROM " + ORIGINAL);
            ENGINE.run(
                    Pipeline.named("cut").read(source).write(STORE.table(copy)).commitEvery(Duration.ofMillis(1)));

            assertThat(proxy.hasCut()).isTrue();
        }
        assertThat(summary(copy)).isEqualTo(summary(ORIGINAL));
    }

    @Test
    void anAppendThatIsKilledAgainAndAgainEndsWithEveryRowOnce(@TempDir Path directory) {
        String copy = newName();
        STORE.createTable(copy, "id long, word string");
        for (int kill = 0; kill < 2; kill++) {
            long before = count(copy);
            try (JavaProcess process = start(copy, "append", directory)) {
                process.awaitUntil(() -> count(copy) > before, DEADLINE);
            }
        }
        assertThat(count(copy)).isLessThan(ROWS);

        ENGINE.run(Slow.pipeline(STORE, ORIGINAL, copy, "append", Duration.ZERO));

        assertThat(summary(copy)).isEqualTo(summary(ORIGINAL));
    }

    @Test
    void aKilledOverwriteLeavesTheOldRowsAndTheNextRunClearsUpAfterIt(@TempDir Path directory) {
        String database = NAME + "_killed";
        String copy = database + ".copy";
        copy(source("id long, word string", row(-1L, "old")), STORE.table(copy));
        try (JavaProcess process = start(copy, "overwrite", directory)) {
            process.awaitUntil(() -> stagingTables(database).size() > 1, DEADLINE);
        }
        assertThat(rowsOf(copy)).containsExactly("-1|old");

        ENGINE.run(Slow.pipeline(STORE, ORIGINAL, copy, "overwrite", Duration.ZERO));

        assertThat(summary(copy)).isEqualTo(summary(ORIGINAL));
        assertThat(stagingTables(database)).isEmpty();
    }

    @Test
    void aReaderSeesTheOldRowsOrTheNewOnesAndNothingBetween() {
        String copy = create("id BIGINT PRIMARY KEY, word TEXT", "-1, 'old'");
        CompletableFuture<?> run = CompletableFuture.runAsync(
                () -> copy(STORE.table(ORIGINAL), STORE.table(copy).overwrite()));
        Set<Long> seen = new HashSet<>(Set.of(count(copy)));
        while (!run.isDone()) {
            seen.add(count(copy));
        }
        run.join();

        assertThat(seen).isSubsetOf(1L, (long) ROWS);
        assertThat(summary(copy)).isEqualTo(summary(ORIGINAL));
        assertThat(STORE.describeTable(copy).properties()).containsEntry("primary-key", "id");
    }

    private static JavaProcess start(String copy, String mode, Path directory) {
        return JavaProcess.of(Slow.class)
                .flags(JavaProcess.QUICK_START)
                .environment("URL", URL)
                .arguments(ORIGINAL, copy, mode)
                .start(directory.resolve("slow.log"));
    }

    private static String original() {
        MemorySource source = source("id long, word string");
        Random random = new Random(1);
        for (long id = 0; id < ROWS; id++) {
            source.append("in", id, Long.toHexString(random.nextLong()));
        }
        String table = newName();
        copy(source, STORE.table(table).primaryKey("id"));
        return table;
    }

    private static long count(String table) {
        return Long.parseLong(execute("SELECT COUNT(*) FROM " + table).get(0));
    }

    private static List<String> summary(String table) {
        return execute("SELECT COUNT(*), COUNT(DISTINCT id), SUM(CRC32(CONCAT(id, word))) FROM " + table);
    }

    /** A copy in another process, which takes long enough to be killed on the way. */
    static final class Slow {
        private Slow() {}

        public static void main(String[] args) {
            SingleStore store = SingleStore.at(System.getenv("URL"));
            EmbeddedEngine.create()
                    .parallelism(2)
                    .run(pipeline(store, args[0], args[1], args[2], Duration.ofMillis(2)));
        }

        static Pipeline pipeline(SingleStore store, String from, String to, String mode, Duration perRow) {
            return Pipeline.named("slow")
                    .read(store.table(from).splitBy("id", 200))
                    .filter(row -> {
                        LockSupport.parkNanos(perRow.toNanos());
                        return true;
                    })
                    .write(inMode(store.table(to), mode))
                    .commitEvery(Duration.ofMillis(100));
        }

        static Sink inMode(SingleStoreTable table, String mode) {
            return mode.equals("upsert") ? table.upsert("id") : mode.equals("overwrite") ? table.overwrite() : table;
        }
    }
}
