package dev.tidewater.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.Transform;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.Stage;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Faults;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.io.Serializable;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;

/** One test's source of the numbers from 0, and a sink for them. */
final class Numbers {
    static final String NAME = "numbers";

    final MemorySource source = MemorySource.of(Schemas.parse("n long")).divisible();
    final MemorySink sink = MemorySink.create();
    final Faults faults = Faults.create();
    private long next;

    /** Something for a task to do. */
    interface Action extends Runnable, Serializable {}

    /** A step that changes nothing, and acts at each batch. */
    static Transform atEachBatch(Action action) {
        return input -> new Stage() {
            @Override
            public Schema schema() {
                return input;
            }

            @Override
            public Batch apply(Batch batch) {
                action.run();
                return batch;
            }
        };
    }

    void produce(String split, int rows) {
        for (int i = 0; i < rows; i++) {
            source.append(split, next++);
        }
    }

    Flow flow() {
        return Pipeline.named(NAME).read(faults.around(source));
    }

    List<Long> committed() {
        return sink.rows().stream()
                .map(row -> (Long) row.values().get(0))
                .sorted()
                .toList();
    }

    void awaitAllCommitted(Job job) {
        Eventually.until(job, "every number is committed", () -> sink.rows().size() >= next);
    }

    void assertExactlyOnce() {
        assertThat(committed()).isEqualTo(LongStream.range(0, next).boxed().toList());
    }
}
