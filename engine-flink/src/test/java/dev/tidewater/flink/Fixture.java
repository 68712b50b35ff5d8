package dev.tidewater.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Faults;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.time.Duration;
import java.util.stream.LongStream;

/** A source of numbers and a sink, with the checks that the tests share. */
final class Fixture {
    static final String NAME = "numbers";
    static final Duration OFTEN = Duration.ofMillis(100);

    final MemorySource source = MemorySource.of(Schemas.parse("n long"));
    final MemorySink sink = MemorySink.create();
    final Faults faults = Faults.create();
    private long produced;

    /** Appends rows to three splits in turn. Their values count up from 0. */
    void produce(int rows) {
        for (int i = 0; i < rows; i++, produced++) {
            source.append("split-" + produced % 3, produced);
        }
    }

    Flow flow() {
        return Pipeline.named(NAME).read(faults.around(source));
    }

    Pipeline pipeline() {
        return flow().write(faults.around(sink)).commitEvery(OFTEN);
    }

    void produceAndAwait(Job job, int rows) {
        produce(rows);
        Eventually.until(job, "every row is committed", () -> sink.rows().size() >= produced);
        assertExactlyOnce();
    }

    void assertExactlyOnce() {
        assertThat(sink.rows().stream()
                        .map(row -> (Long) row.values().get(0))
                        .sorted()
                        .toList())
                .isEqualTo(LongStream.range(0, produced).boxed().toList());
    }

    long generation() {
        return sink.position(NAME).orElseThrow().generation();
    }
}
