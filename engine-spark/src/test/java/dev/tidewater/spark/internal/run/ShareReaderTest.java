package dev.tidewater.spark.internal.run;

import static dev.tidewater.spark.TestSession.SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Pipeline;
import dev.tidewater.spark.internal.Packed;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.time.Duration;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;

class ShareReaderTest {
    @Test
    void anAttemptThatBeginsAfterItsRoundCommitsNothing() {
        MemorySource source = MemorySource.of(Schemas.parse("n long"));
        source.append("a", 1L);
        MemorySink sink = MemorySink.create();
        Pipeline pipeline = Pipeline.named("late").read(source).write(sink.transactional());
        try (Coordinator coordinator = Coordinator.submit(pipeline, true);
                StopSignal signal = new StopSignal(SPARK.sparkContext().env())) {
            Claim claim = coordinator.claim();
            signal.setRound(2);

            assertThat(read(claim, signal.name(), 1).fault()).hasMessageContaining("after its round had ended");
            assertThat(sink.rows()).isEmpty();

            assertThat(read(claim, signal.name(), 2).fault()).isNull();
            assertThat(sink.rows()).hasSize(1);
        }
    }

    private static Outcome read(Claim claim, String signal, long round) {
        ShareReader reader = new ShareReader(Packed.pack(claim.tasks()), signal, round);
        byte[] share = Packed.pack(new Share(claim.work(), Duration.ofMinutes(1), false));
        List<byte[]> outcomes = JavaSparkContext.fromSparkContext(SPARK.sparkContext())
                .parallelize(List.of(share), 1)
                .map(packed -> Packed.pack(reader.read(packed)))
                .collect();
        return Packed.unpack(outcomes.get(0), Outcome.class);
    }
}
