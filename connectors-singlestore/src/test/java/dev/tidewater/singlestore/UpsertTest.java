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
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Pipeline;
import dev.tidewater.column.Batch;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransactionalWriter;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.Test;

class UpsertTest {
    private static final String CHANGES =
            "id int, version int, a string, b string, _change string, _unchanged list<string>";

    /** Against a map that takes one change at a time. */
    @Property(seed = "1", tries = 16, shrinking = ShrinkingMode.OFF)
    void changesEndAsIfAppliedOneByOne(@ForAll long seed, @ForAll boolean ordered, @ForAll boolean soft) {
        String table = newName();
        SingleStoreTable plain = STORE.table(table).upsert("id").allowIncompleteRows();
        SingleStoreTable sink = ordered ? plain.orderedBy("version") : plain;
        Random random = new Random(seed);
        MemorySource source = source(CHANGES);
        Map<Integer, Stored> model = new TreeMap<>();
        for (int run = 0; run < 3; run++) {
            // A removed row leaves no version behind, so only its own commit can outrank what follows a delete.
            Map<Integer, Integer> deletedAt = new HashMap<>();
            for (int i = 0; i < 150; i++) {
                int id = random.nextInt(30);
                int version = random.nextInt(deletedAt.getOrDefault(id, 0), 20);
                int dice = random.nextInt(200);
                Stored old = model.get(id);
                boolean outranked = ordered && old != null && old.version > version;
                if (dice == 0) {
                    boolean bare = !ordered || random.nextInt(3) == 0;
                    source.append("in", null, bare ? null : version, null, null, "truncate", null);
                    model.replaceAll((key, row) -> bare || row.version <= version
                            ? new Stored(bare ? row.version : version, row.a, row.b, true)
                            : row);
                    model.values().removeIf(row -> row.gone && !soft);
                } else if (dice < 40) {
                    boolean bare = dice < 15 || (ordered && old == null);
                    source.append("in", id, bare ? null : version, null, null, "delete", null);
                    deletedAt.put(id, version);
                    if (old != null && (bare || !outranked)) {
                        int kept = ordered && !bare ? version : old.version;
                        model.compute(id, (key, row) -> soft ? new Stored(kept, old.a, old.b, true) : null);
                    }
                } else {
                    List<String> kept = Stream.of("a", "b")
                            .filter(name -> random.nextInt(3) == 0)
                            .toList();
                    String a = kept.contains("a") ? null : "a" + run + "." + i;
                    String b = kept.contains("b") || dice % 7 == 0 ? null : "b" + run + "." + i;
                    source.append("in", id, version, a, b, dice % 2 == 0 ? "update" : null, kept);
                    if (!outranked) {
                        model.put(
                                id,
                                new Stored(
                                        version,
                                        old != null && kept.contains("a") ? old.a : a,
                                        old != null && kept.contains("b") ? old.b : b,
                                        false));
                    }
                }
            }

            copy(source, soft ? sink.softDeletes("gone") : sink);

            assertThat(rowsOf(table))
                    .containsExactlyElementsOf(model.entrySet().stream()
                            .map(row -> row.getKey() + "|" + row.getValue().text(soft))
                            .toList());
        }
    }

    @Test
    void aValueThatIsKeptFromNoRowFailsTheCommitUnlessALaterChangeSettlesIt() {
        String table = newName();
        MemorySource source = source(
                CHANGES,
                row(1, 1, null, "b", "update", List.of("a")),
                row(1, null, null, null, "delete", null),
                row(2, 1, "a", "b", "insert", null),
                row(2, 2, null, "c", "update", List.of("a")));
        copy(source, STORE.table(table).upsert("id"));
        source.append("in", 3, 1, null, "b", "update", List.of("a"));

        assertThatThrownBy(() -> copy(source, STORE.table(table).upsert("id")))
                .hasMessageContainingAll("column 'a', and its key has no row", "allowIncompleteRows()");
        assertThat(rowsOf(table)).containsExactly("2|2|a|c");
    }

    @Test
    void aTruncateIsRefusedWhereOtherSplitsCouldLoseNewerRows() {
        String table = newName();
        MemorySource source = source(CHANGES);
        source.append("t-0", 1, 5, "a", "b", "insert", null);
        copy(source, STORE.table(table).upsert("id"));
        source.append("t-1", null, 4, null, null, "truncate", null);

        assertThatThrownBy(() -> copy(source, STORE.table(table).upsert("id")))
                .hasMessageContaining("the truncate at t-1, offset 0, cannot be put in order");
        assertThat(rowsOf(table)).containsExactly("1|5|a|b");
    }

    @Test
    void columnsThatTheRowsLackKeepTheirValuesAndKeysKeepTheirCase() {
        String table = create(
                "k VARCHAR(9) COLLATE utf8mb4_bin, n INT, v INT NOT NULL, note VARCHAR(9) DEFAULT 'new', PRIMARY KEY (k, n)",
                "'a', 1, 0, 'mine'",
                "'b', 1, 0, 'mine'");

        copy(
                source(
                        "k string, n int, v int, _change string",
                        row("a", 1, 1, null),
                        row("A", 1, 2, null),
                        row("b", 1, null, "delete")),
                STORE.table(table).upsert("n", "k"));

        assertThat(rowsOf(table)).containsExactly("A|1|2|new", "a|1|1|mine");
    }

    @Test
    void keysThatTheServerWouldConfuseAreRefused() {
        String blind = create("k VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY");

        assertThatThrownBy(() -> copy(source("k string"), STORE.table(blind).upsert("k")))
                .hasMessageContaining("utf8mb4_general_ci");
        assertThatThrownBy(() -> copy(
                        source("k string", row("a ")), STORE.table(newName()).upsert("k")))
                .hasMessageContaining("key 'k' ends in a space");
        assertThatThrownBy(() ->
                        copy(source("k string"), STORE.table(create("k TEXT")).upsert("k")))
                .hasMessageContaining("its primary key is []");
        assertThatThrownBy(() -> copy(source("k double"), STORE.table(newName()).upsert("k")))
                .hasMessageContaining("cannot be a key");
    }

    @Test
    void tasksThatShareKeysAgreeOnTheHighestVersion() {
        String table = newName();
        MemorySource source = source("id int, version long");
        for (int i = 0; i < 4000; i++) {
            source.append("up", i % 500, (long) i);
            source.append("down", i % 500, 7999L - i);
        }

        ENGINE.run(Pipeline.named("both")
                .read(source)
                .write(STORE.table(table).upsert("id").orderedBy("version"))
                .commitEvery(Duration.ofMillis(5)));

        assertThat(execute("SELECT COUNT(*) FROM " + table + " WHERE version = 7999 - id"))
                .containsExactly("500");
    }

    @Test
    void changesBeyondTheMemoryLimitStayInOneTransaction() {
        String table = newName();
        Schema schema = Schemas.parse("id long");
        List<SplitRange> ranges = List.of(new SplitRange(() -> "in", 0, 9));
        try (SinkCommitter committer = STORE.table(table).upsert("id").openCommitter("p", schema)) {
            SourcePosition start = new SourcePosition(Map.of(), Map.of());
            committer.commit(
                    Optional.empty(), new Position("o", 1, "c", committer.ensureDestination(), start), List.of());
            try (TransactionalWriter writer =
                    (TransactionalWriter) committer.writerFactory().open(() -> 1)) {
                writer.take(1, ranges);
                LongColumn ids = new LongColumn();
                for (long id = 1; id <= 3; id++) {
                    ids.append(id);
                    writer.write(new Batch(schema, List.of(ids), "in", ids));
                }

                assertThat(writer.isFull()).isTrue();
                assertThat(rowsOf(table)).isEmpty();
                writer.commit(ranges, Map.of());
            }
        }
        assertThat(rowsOf(table)).containsExactly("1", "2", "3");
    }

    private record Stored(int version, String a, String b, boolean gone) {
        String text(boolean soft) {
            return version + "|" + a + "|" + b + (soft ? gone ? "|1" : "|0" : "");
        }
    }
}
