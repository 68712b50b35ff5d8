package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.SideTables.readAll;
import static dev.tidewater.iceberg.SideTables.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelinePosition;
import dev.tidewater.Routes;
import dev.tidewater.Source;
import dev.tidewater.TakenOverException;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SeekableSource;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.TaskResult;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Resets and renames of a pipeline whose routes and dead letters are ahead of its position. */
class MovedPositionTest {
    private static final String ANCHOR = "db.tidewater_routes";

    private final MemorySource source = MemorySource.of(Schemas.parse("id long, type string"));
    private IcebergCatalog lake;
    private SideTables tables;

    @BeforeEach
    void runOnce(@TempDir Path warehouse) {
        lake = IcebergCatalog.local(warehouse);
        tables = new SideTables(lake);
        source.append("a", 1L, "t");
        source.append("b", 2L, "t");
        run(named("p"));
        source.append("a", 3L, "t");
        source.append("b", 4L, "t");
        source.appendBadRecord("b", "it is torn");
    }

    @Test
    void aRenameAfterACrashWritesNothingTwice() {
        crashBeforeTheAnchorMoves("p");
        PipelinePosition position = PipelinePosition.of(named("p"));
        assertThatThrownBy(() -> position.renameTo("q")).hasMessageContaining("a commit is under way, or was cut");

        position.accept();
        position.renameTo("q");

        assertThat(run(named("q")).rowsRead()).isEqualTo(3);
        assertThat(tables.column("db.t", "id")).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
        assertThat(tables.rows("dead.letters")).hasSize(1);
    }

    @Test
    void aResetAfterACrashWritesAgainOnlyTheSplitThatGoesBack() {
        crashBeforeTheAnchorMoves("p");

        PipelinePosition.of(named("p")).resetTo(Map.of("a", 0L)).apply();
        crashBeforeTheAnchorMoves("p");
        run(named("p"));

        assertThat(tables.column("db.t", "id")).containsExactlyInAnyOrder(1L, 1L, 2L, 3L, 3L, 4L);
        assertThat(tables.rows("dead.letters")).hasSize(1);
    }

    @Test
    void aRunThatOutlivesARenameCommitsToNoRoute() {
        try (Coordinator live = Coordinator.submit(named("p"), true)) {
            TaskResult late = readAll(live.claim());
            PipelinePosition.of(named("p")).renameTo("q");

            assertThatThrownBy(() -> live.commit(List.of(late))).isInstanceOf(TakenOverException.class);
        }
        run(named("q"));

        assertThat(tables.column("db.t", "id")).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
    }

    @Test
    void aRunThatOutlivesAResetCommitsToNoRoute() {
        try (Coordinator live = Coordinator.submit(named("p"), true)) {
            TaskResult late = readAll(live.claim());
            PipelinePosition.of(named("p")).resetToEarliest().apply();

            assertThatThrownBy(() -> live.commit(List.of(late))).isInstanceOf(TakenOverException.class);
        }
        run(named("p"));

        assertThat(tables.column("db.t", "id")).containsExactlyInAnyOrder(1L, 1L, 2L, 2L, 3L, 4L);
    }

    @Test
    void aCommitThatWasUnderWayAtAResetAddsNothingToWhatTheNextRunWrote() {
        Routes routes = SideTables.interruptible(Routes.byField(lake, "type", "db.{value}"));
        Pipeline pipeline = named("p").flow().write(routes).skip("b", 2);
        try (Coordinator live = Coordinator.submit(pipeline, true)) {
            TaskResult late = readAll(live.claim());
            SideTables.beforeNextRoute(() -> {
                PipelinePosition.of(named("p")).resetToEarliest().apply();
                run(named("p"));
            });

            live.commit(List.of(late));

            assertThatThrownBy(live::claim).isInstanceOf(TakenOverException.class);
        }
        assertThat(tables.column("db.t", "id")).containsExactlyInAnyOrder(1L, 1L, 2L, 2L, 3L, 4L);
    }

    @Test
    void anOverwriteCannotBeResetSinceItIgnoresItsOffsets() {
        Pipeline overwrite = named("p").flow().write(lake.table("db.t").overwrite());

        assertThatThrownBy(() -> PipelinePosition.of(overwrite).resetToLatest())
                .hasMessageContaining("an overwrite reads from its source's start in each run");
    }

    private void crashBeforeTheAnchorMoves(String name) {
        run(named(name));
        tables.undoLastCommit(ANCHOR);
    }

    private Pipeline named(String name) {
        return Pipeline.named(name)
                .read(new Seekable(source, Map.of()))
                .write(Routes.byField(lake, "type", "db.{value}"))
                .deadLetters(lake.table("dead.letters"));
    }

    private record Seekable(MemorySource source, Map<String, Long> start) implements SeekableSource {
        @Override
        public Source startAt(Map<String, Long> offsets) {
            return new Seekable(source, offsets);
        }

        @Override
        public Source startAtEarliest() {
            return source;
        }

        @Override
        public Source startAtLatest() {
            return startAt(source.ends());
        }

        @Override
        public Source startAt(Instant time) {
            throw new UnsupportedOperationException("Its records have no times");
        }

        @Override
        public Schema schema() {
            return source.schema();
        }

        @Override
        public SplitReader openReader() {
            return source.openReader();
        }

        @Override
        public SplitEnumerator openEnumerator() {
            SplitEnumerator splits = source.openEnumerator();
            SourcePosition first =
                    new SourcePosition(splits.discover(Optional.empty()).identity(), start);
            return new SplitEnumerator() {
                @Override
                public Discovery discover(Optional<SourcePosition> stored) {
                    return splits.discover(Optional.of(stored.orElse(first)));
                }

                @Override
                public void close() {
                    splits.close();
                }
            };
        }
    }
}
