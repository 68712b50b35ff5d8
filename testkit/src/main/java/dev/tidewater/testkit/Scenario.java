package dev.tidewater.testkit;

import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Transform;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.Stage;
import dev.tidewater.spi.TransientException;
import dev.tidewater.value.Names;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** One test's source, sink and faults, with the steps that the engine suite's tests share. */
final class Scenario {
    static final String NAME = "suite";
    static final Schema SCHEMA = new Schema(required(1, "n", Types.LongType.get()));
    static final Duration OFTEN = Duration.ofMillis(100);
    static final Duration NEVER = Duration.ofDays(1);

    final MemorySource source = MemorySource.of(SCHEMA);
    final MemorySink sink = MemorySink.create();
    final Faults faults = Faults.create();
    private long nextValue;

    /** Appends rows, whose values count up from 0 across all splits. */
    void produce(String split, int rows) {
        for (int i = 0; i < rows; i++) {
            source.append(split, nextValue++);
        }
    }

    Flow flow() {
        return Pipeline.named(NAME).read(faults.around(source));
    }

    Pipeline pipeline() {
        return flow().write(faults.around(sink)).commitEvery(OFTEN);
    }

    /** The same pipeline, out of the faults' reach. */
    Pipeline rival() {
        return Pipeline.named(NAME).read(source).write(sink).commitEvery(OFTEN);
    }

    Position position() {
        return sink.position(NAME).orElseThrow();
    }

    void awaitAllCommitted(Job job) {
        Eventually.until(
                job,
                "the stored offsets are " + source.ends(),
                () -> sink.offsets(NAME).equals(source.ends()));
    }

    void assertExactlyOnce() {
        Comparator<Row> order = Comparator.comparing(Row::split).thenComparingLong(Row::offset);
        assertThat(sink.rows().stream().sorted(order).toList())
                .as("the committed rows")
                .isEqualTo(source.rows());
        assertThat(sink.offsets(NAME)).as("the stored offsets").isEqualTo(source.ends());
    }

    void awaitAllClosed() {
        Eventually.until(
                "every connection is closed", () -> source.openConnections() == 0 && sink.openConnections() == 0);
    }

    record Counted(long n) {}

    record Divided(long n, long remainder) {}

    /** Keeps the rows whose value is a multiple of the divisor. */
    record KeepMultiples(String column, long divisor) implements Transform {
        @Override
        public Stage bind(Schema input) {
            int index = Names.indexOf(input.columns(), column);
            if (index == Names.ABSENT) {
                throw new PipelineException("there is no column '" + column + "'");
            }
            return new Stage() {
                @Override
                public Schema schema() {
                    return input;
                }

                @Override
                public Batch apply(Batch batch) {
                    LongColumn values = (LongColumn) batch.columns().get(index);
                    int[] kept = IntStream.range(0, batch.size())
                            .filter(row -> values.get(row) % divisor == 0)
                            .toArray();
                    List<Column> columns = Columns.of(input.asStruct());
                    Columns.appendRows(columns, batch.columns(), kept, 0, kept.length);
                    LongColumn offsets = new LongColumn();
                    offsets.appendRows(batch.offsets(), kept, 0, kept.length);
                    return new Batch(input, columns, batch.split(), offsets);
                }
            };
        }
    }

    /** A slow step that meets an outage at this offset, every time. */
    record FailsFrom(long offset) implements Transform {
        @Override
        public Stage bind(Schema input) {
            return new Stage() {
                @Override
                public Schema schema() {
                    return input;
                }

                @Override
                public Batch apply(Batch batch) {
                    if (batch.offsets().get(batch.size() - 1) >= offset) {
                        throw new TransientException("it is down", null);
                    }
                    LockSupport.parkNanos(Duration.ofMillis(30).toNanos());
                    return batch;
                }
            };
        }
    }

    /** A step that holds an object which cannot be serialized. */
    record Unserializable(Thread captured) implements Transform {
        @Override
        public Stage bind(Schema input) {
            return new KeepMultiples("n", 1).bind(input);
        }
    }
}
