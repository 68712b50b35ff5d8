package dev.tidewater.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.TransientException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FaultsTest {
    private final Faults faults = Faults.create();
    private final Source source = Descriptions.copy(faults.around(MemorySource.of(Scenario.SCHEMA)));

    @Test
    void aFaultSparesAndStrikesAsManyCallsAsPlanned() {
        Fault fault = faults.at(Step.OPEN_READER).after(1).times(2).failTransiently();

        assertThat(Stream.generate(this::opens).limit(5)).containsExactly(true, false, false, true, true);
        assertThat(fault.strikes()).isEqualTo(2);
        assertThat(faults.calls(Step.OPEN_READER)).isEqualTo(5);
    }

    @Test
    void aPermanentFaultLastsUntilItIsHealed() {
        Fault fault = faults.at(Step.OPEN_READER).failPermanently();
        assertThat(Stream.generate(this::opens).limit(3)).containsOnly(false);
        assertThatThrownBy(source::openReader)
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessage("injected fault at OPEN_READER");

        fault.heal();

        assertThat(opens()).isTrue();
    }

    @Test
    void aHeldCallGoesOnWhenHealed() {
        Fault fault = faults.at(Step.OPEN_READER).hold();
        CompletableFuture<Boolean> call = CompletableFuture.supplyAsync(this::opens);
        Eventually.until("the call is held", fault::hasStruck);
        assertThat(call).isNotDone();

        faults.healAll();

        assertThat(call.join()).isTrue();
    }

    @Test
    void aDelayedCommitChangesNothingUntilItArrives() {
        MemorySink sink = MemorySink.create();
        try (SinkCommitter committer = faults.around(sink).openCommitter("p", Scenario.SCHEMA)) {
            SourcePosition start = new SourcePosition(Map.of(), Map.of());
            Position claim = new Position("run", 1, "claim", committer.ensureDestination(), start);
            Position next = new Position("run", 1, "next", claim.destination(), start);
            LateCommit late = faults.delayNextCommit();
            committer.commit(Optional.empty(), claim, List.of());
            assertThat(late.isInFlight()).isFalse();

            assertThatThrownBy(() -> committer.commit(Optional.of(claim), next, List.of()))
                    .isInstanceOf(TransientException.class);
            assertThat(sink.position("p")).contains(claim);

            assertThat(late.arrive()).isTrue();
            assertThat(sink.position("p")).contains(next);
        }
    }

    private boolean opens() {
        return catchThrowable(() -> source.openReader().close()) == null;
    }
}
