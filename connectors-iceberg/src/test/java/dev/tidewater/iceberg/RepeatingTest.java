package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.SideTables.readAll;
import static dev.tidewater.iceberg.SideTables.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelinePosition;
import dev.tidewater.Routes;
import dev.tidewater.Source;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.Outages;
import dev.tidewater.spi.engine.WorkPlanner;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs that read records again before they can commit: overwrites, and those after a commit that was cut short. */
class RepeatingTest {
    private static final Schema SCHEMA = Schemas.parse("id long, type string");
    private static final Duration LIMIT = Duration.ofMillis(200);
    private static final TransientException FAULT = new TransientException("it is down", null);

    private final MemorySource source = MemorySource.of(SCHEMA);
    private IcebergCatalog lake;
    private SideTables tables;

    @BeforeEach
    void open(@TempDir Path warehouse) {
        lake = IcebergCatalog.local(warehouse);
        tables = new SideTables(lake);
        source.append("a", 1L, "t");
        source.append("a", 2L, "t");
        source.append("b", 3L, "t");
    }

    @Test
    void recordsThatWereCompactedAwayStopNothingButAChangedFilterDoes() {
        cutACommitShort();
        MemorySource compacted = MemorySource.of(SCHEMA);
        compacted.skip("a", 1);
        compacted.append("a", 2L, "t");
        compacted.append("b", 3L, "t");
        source.append("b", 4L, "t");
        compacted.append("b", 4L, "t");
        Pipeline filtered = Pipeline.named("p")
                .read(new ReadFrom(source, source, true))
                .filter("id > 1")
                .write(routes());
        assertThatThrownBy(() -> run(filtered)).hasMessageContaining("now go to other tables");
        assertThatThrownBy(() -> run(routed(new ReadFrom(source, compacted, false))))
                .hasMessageContaining("now go to other tables");

        run(routed(new ReadFrom(source, compacted, true)));

        assertThat(tables.column("db.t", "id")).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
    }

    @Test
    void theCommitIsClosedAlsoByAPipelineThatNoLongerHasDeadLetters() {
        source.appendBadRecord("b", "it is torn");
        Pipeline plain = Pipeline.named("p").read(source).write(lake.table("db.t"));
        run(plain.deadLetters(lake.table("db.dead")));
        tables.undoLastCommit("db.t");

        run(plain.skip("b", 1));

        assertThat(PipelinePosition.of(plain).accept()).isFalse();
    }

    @Test
    void theSplitsOfTheCommitAreReadBeforeLongerOnes() {
        cutACommitShort();
        source.skip("long", 1000);
        try (Coordinator run = Coordinator.submit(routed(source), true)) {
            for (List<Assignment> work : List.of(run.claim().work(), run.backlog())) {
                assertThat(WorkPlanner.spread(work, 1).get(0))
                        .extracting(Assignment::split)
                        .containsExactly("a", "b", "long");
            }
        }
    }

    @Test
    void resultsThatWaitForASplitWithALastingFaultDoNotEndItsOutageForEver() {
        cutACommitShort();
        try (Coordinator run = Coordinator.submit(routed(source).retryFor(LIMIT), true)) {
            Outages outages = new Outages(run);

            assertThatThrownBy(() -> {
                        for (int fault = 0; fault < 8; fault++) {
                            failAfterReading("a", run, outages);
                        }
                    })
                    .hasMessageContainingAll("it is down", "gave up after");
        }
    }

    @Test
    void anOverwriteRetriesASecondFaultThatComesLongAfterTheFirstAndEarlierInTheSource() throws InterruptedException {
        Pipeline pipeline = Pipeline.named("p")
                .read(source)
                .write(lake.table("db.t").overwrite())
                .retryFor(LIMIT);
        try (Coordinator run = Coordinator.submit(pipeline, true)) {
            Outages outages = new Outages(run);
            failAfterReading("a", run, outages);
            failAfterReading("b", run, outages);

            run.commit(List.of(readAll(run.claim())));
        }
        assertThat(tables.column("db.t", "id")).containsExactlyInAnyOrder(1L, 2L, 3L);
    }

    /** One generation as an engine runs it, and a pause that outlasts the limit. */
    private static void failAfterReading(String split, Coordinator run, Outages outages) throws InterruptedException {
        Claim claim = run.claim();
        List<Assignment> work =
                claim.work().stream().filter(one -> one.split().equals(split)).toList();
        run.commit(List.of(readAll(new Claim(claim.tasks(), work, true))));
        outages.end();
        outages.pauseAfter(FAULT);
        Thread.sleep(LIMIT.toMillis());
    }

    private void cutACommitShort() {
        run(routed(source));
        tables.undoLastCommit("db.tidewater_routes");
    }

    private Pipeline routed(Source from) {
        return Pipeline.named("p").read(from).write(routes());
    }

    private Routes routes() {
        return Routes.byField(lake, "type", "db.{value}");
    }

    /** One source's splits with another's records. */
    private record ReadFrom(Source splits, Source records, boolean mayLoseRecords) implements Source {
        @Override
        public Schema schema() {
            return SCHEMA;
        }

        @Override
        public SplitEnumerator openEnumerator() {
            return splits.openEnumerator();
        }

        @Override
        public SplitReader openReader() {
            return records.openReader();
        }
    }
}
