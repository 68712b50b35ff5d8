package dev.tidewater.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.JobStatus.Health;
import dev.tidewater.Pipeline;
import dev.tidewater.Replicas;
import dev.tidewater.Sink;
import dev.tidewater.spi.LeaseStore;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicasTest {
    private static final Duration LEASE = Duration.ofSeconds(2);

    private final MemorySource source = MemorySource.of(Schemas.parse("n long"));
    private final MemorySink table = MemorySink.create();
    private final Engine standby = Replicas.standingBy(EmbeddedEngine.create()).lease(LEASE);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStandbyWaitsWhileTheOwnerLivesAndStartsWhenItStops(boolean transactional) {
        Sink sink = transactional ? table.transactional() : table;
        source.append("a", 1L);
        try (Job owner = standby.start(pipeline(sink))) {
            awaitRenewals(owner, sink, 1);
            try (Job second = standby.start(pipeline(sink))) {
                awaitRenewals(owner, sink, 6);
                assertThat(second.status().health()).isEqualTo(Health.STANDBY);
                assertThat(table.position("orders").orElseThrow().generation()).isEqualTo(1);

                owner.close();
                source.append("a", 2L);

                Eventually.until(
                        second, "the standby writes", () -> second.progress().rowsWritten() == 1);
            }
        }
        assertThat(table.rows()).isEqualTo(source.rows());
    }

    @Test
    void theLeaseOfADeadOwnerRunsOut() {
        source.append("a", 1L);
        EmbeddedEngine.create().run(pipeline(table));
        try (LeaseStore lease = table.openLease("orders")) {
            lease.write("dead 7 200");
        }
        source.append("a", 2L);

        assertThat(Replicas.refusingASecond(EmbeddedEngine.create())
                        .run(pipeline(table))
                        .rowsWritten())
                .isEqualTo(1);
    }

    @Test
    void aSecondRunCanBeRefusedInstead() {
        source.append("a", 1L);
        try (Job owner = standby.start(pipeline(table))) {
            awaitRenewals(owner, table, 1);

            assertThatThrownBy(() -> Replicas.refusingASecond(EmbeddedEngine.create())
                            .lease(LEASE)
                            .run(pipeline(table)))
                    .hasMessage("Pipeline 'orders' cannot start: another run of it is alive.");
            assertThat(owner.status().health()).isEqualTo(Health.RUNNING);
        }
    }

    @Test
    void anOwnerIsNotUnseatedByAStrayWriteOfTheLease() {
        source.append("a", 1L);
        try (Job owner = standby.start(pipeline(table));
                LeaseStore lease = table.openLease("orders")) {
            awaitRenewals(owner, table, 1);
            lease.write("zombie 7 2000");
            awaitRenewals(owner, table, 3);

            assertThat(table.position("orders").orElseThrow().generation()).isEqualTo(1);
        }
    }

    @Test
    void aStandbyWhosePipelineCannotRunSaysSoAtOnce() {
        Pipeline wrong = Pipeline.named("orders").read(source).filter("m > 0").write(table);

        assertThatThrownBy(() -> standby.start(wrong))
                .hasMessageContaining("cannot start")
                .hasMessageContaining("'m'");
    }

    private Pipeline pipeline(Sink sink) {
        return Pipeline.named("orders").read(source).write(sink).commitEvery(Duration.ofMillis(50));
    }

    private static void awaitRenewals(Job owner, Sink sink, int count) {
        Set<String> seen = new HashSet<>();
        try (LeaseStore lease = sink.openLease("orders")) {
            Eventually.until(owner, "the lease is renewed", () -> {
                lease.read().ifPresent(seen::add);
                return seen.size() >= count;
            });
        }
    }
}
