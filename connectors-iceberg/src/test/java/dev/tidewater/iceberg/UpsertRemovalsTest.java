package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.Orders.CHANGES;
import static dev.tidewater.iceberg.Orders.commit;
import static dev.tidewater.iceberg.Orders.delete;
import static dev.tidewater.iceberg.Orders.set;
import static dev.tidewater.iceberg.Orders.truncate;
import static dev.tidewater.iceberg.SideTables.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelinePosition;
import dev.tidewater.Routes;
import dev.tidewater.Sink;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.testkit.MemorySource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.hadoop.HiddenPathFilter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a table keeps of deletes and truncates that left no row, so that late rows stay out. */
class UpsertRemovalsTest extends CatalogTest {
    private static final List<List<Object>> REMOVALS = List.of(truncate(3L), delete(1, 5L));
    private static final List<List<Object>> TWO_LATE_ROWS_AND_A_NEW_ONE =
            List.of(set(1, "eu", "late", 4), set(2, "eu", "late", 2), set(3, "eu", "new", 4));

    @Test
    void theyOutlastPositionsInWhichEverySplitIsFinishedAndForgotten() {
        commitWholeSplit("first", REMOVALS);
        commitWholeSplit("second", List.of(set(9, "eu", "other", 9)));

        commitWholeSplit("third", TWO_LATE_ROWS_AND_A_NEW_ONE);

        assertThat(ids()).containsExactly(3L, 9L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theyOutlastRenames(boolean isRoute) {
        MemorySource source = MemorySource.of(CHANGES);
        Sink sink = isRoute
                ? Routes.byExpression(catalog(), "'t'", "db.{value}")
                        .eachTable(table -> table.upsert("id").orderedBy("version"))
                : catalog().table("db.t").upsert("id").orderedBy("version");
        Function<String, Pipeline> named =
                pipeline -> Pipeline.named(pipeline).read(source).write(sink);
        REMOVALS.forEach(change -> source.append("in-0", change.toArray()));
        run(named.apply("p"));

        PipelinePosition.of(named.apply("p")).renameTo("q");
        PipelinePosition.of(named.apply("q")).renameTo("r");
        TWO_LATE_ROWS_AND_A_NEW_ONE.forEach(change -> source.append("in-0", change.toArray()));
        run(named.apply("r"));

        assertThat(new SideTables(catalog()).column("db.t", "id")).containsExactly(3L);
    }

    @Test
    void theyDoNotPileUpForKeysThatComeAndGo() {
        Run run = start(orders(), "events", CHANGES);
        for (long version = 0; version < 12; version++) {
            commit(run, set(1, "eu", "a", version), delete(1, version), delete(2, version), set(2, "eu", "b", version));
        }
        run.close();

        assertThat(table().properties()
                        .get("tidewater.upsert.removed.main.events")
                        .lines()
                        .skip(3)
                        .mapToLong(file -> Long.parseLong(file.split(" ")[0]))
                        .sum())
                .isEqualTo(2);
        commit(start(orders(), "events", CHANGES), set(1, "eu", "late", 10));
        assertThat(ids()).containsExactly(2L);
    }

    @Test
    void theirFilesAreHiddenFromIcebergAndAreOrphansOnlyIfNoPropertyNamesThem() throws IOException {
        commitWholeSplit("first", REMOVALS);
        Path used = Rows.filesUnder(directory, ".keys").get(0);
        Path stray = Files.copy(used, used.resolveSibling("_removed-" + UUID.randomUUID() + ".keys"));
        for (Path file : List.of(used, stray)) {
            Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        }

        sink().maintenance().removeOrphans(Duration.ofDays(3));

        assertThat(Rows.filesUnder(directory, ".keys")).containsExactly(used);
        assertThat(HiddenPathFilter.get().accept(new org.apache.hadoop.fs.Path(used.toUri())))
                .isFalse();
    }

    /** As a run does whose source folds each split away once it is read. */
    private void commitWholeSplit(String split, List<List<Object>> changes) {
        try (SinkCommitter committer = orders().openCommitter("events", CHANGES)) {
            String destination = committer.ensureDestination();
            try (SinkWriter writer = committer.writerFactory().open(() -> Run.MEMORY)) {
                writer.write(Orders.batch(split, 0, changes));
                Position next = new Position("run", 1, split, destination, new SourcePosition(Map.of(), Map.of()));
                committer.commit(committer.position(), next, writer.flush());
            }
        }
    }

    private IcebergTable orders() {
        return sink().upsert("id").orderedBy("version");
    }
}
