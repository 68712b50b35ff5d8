package dev.tidewater;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.Submission;
import dev.tidewater.spi.engine.Survey;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class PipelineTest {
    private final Flow flow = Pipeline.named("clicks").read(new Unreachable());
    private final Pipeline pipeline = flow.write(new Unreachable());

    @Test
    void printsItsPlan() {
        assertThat(flow.filter("n > 0")
                        .write(new Unreachable())
                        .commitEvery(Duration.ofSeconds(90))
                        .toString()
                        .lines())
                .containsExactly(
                        "Pipeline 'clicks'",
                        "  read nowhere",
                        "  filter n > 0",
                        "  write nowhere",
                        "  commit every 1m30s");
    }

    @Test
    void eachStepReturnsACopyAndKeepsTheOtherOptions() {
        Pipeline changed = pipeline.retryFor(Duration.ZERO).commitEvery(Duration.ofSeconds(5));

        assertThat(changed.retryLimit()).contains(Duration.ZERO);
        assertThat(changed.retryFor(Duration.ofHours(1)).commitInterval()).hasSeconds(5);
        assertThat(pipeline.retryLimit()).isEmpty();
        assertThat(pipeline.commitInterval()).hasSeconds(30);
        assertThat(flow.rename("n", "m").schema().columns())
                .extracting(Types.NestedField::name)
                .containsExactly("m");
        assertThat(flow.transforms()).isEmpty();
    }

    @Test
    void refusesANameThatCannotBeStored() {
        for (String name : List.of("", " ", "two\nlines", "x".repeat(201))) {
            assertThatIllegalArgumentException().isThrownBy(() -> Pipeline.named(name));
        }
        assertThat(Pipeline.named("x".repeat(200)).read(new Unreachable()).name())
                .hasSize(200);
    }

    @Test
    void refusesDurationsThatMakeNoSense() {
        assertThatIllegalArgumentException().isThrownBy(() -> pipeline.commitEvery(Duration.ZERO));
        assertThatIllegalArgumentException().isThrownBy(() -> pipeline.commitEvery(Duration.ofSeconds(-1)));
        assertThatIllegalArgumentException().isThrownBy(() -> pipeline.retryFor(Duration.ofSeconds(-1)));
    }

    @Test
    void aStreamOutwaitsAnyOutageAndARunTenMinutes() {
        assertThat(new Submission(pipeline, "run", null, null).retryLimit()).isGreaterThan(Duration.ofDays(36_500));
        assertThat(new Submission(
                                pipeline,
                                "run",
                                null,
                                new Survey(null, new Discovery(Map.of(), List.of(), Map.of(), true)))
                        .retryLimit())
                .hasMinutes(10);
        assertThat(new Submission(pipeline.retryFor(Duration.ZERO), "run", null, null).retryLimit())
                .isZero();
    }

    @Test
    void anUnknownColumnIsRefusedBeforeAnythingConnects() {
        assertThatThrownBy(() -> Coordinator.submit(flow.filter("missing > 0").write(new Unreachable()), true))
                .isInstanceOf(PipelineException.class)
                .hasMessageContaining("missing");
    }

    private record Unreachable() implements Source, Sink {
        @Override
        public Schema schema() {
            return new Schema(optional(1, "n", Types.LongType.get()));
        }

        @Override
        public SplitEnumerator openEnumerator() {
            throw new AssertionError("connected");
        }

        @Override
        public SplitReader openReader() {
            throw new AssertionError("connected");
        }

        @Override
        public SinkCommitter openCommitter(String name, Schema input) {
            throw new AssertionError("connected");
        }

        @Override
        public String toString() {
            return "nowhere";
        }
    }
}
