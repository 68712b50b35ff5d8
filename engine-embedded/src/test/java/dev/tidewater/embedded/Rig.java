package dev.tidewater.embedded;

import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Faults;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.testkit.Row;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** A source and a sink behind faults, under a pipeline name that no other test's threads bear. */
final class Rig {
    static final Duration OFTEN = Duration.ofMillis(10);
    static final Duration NEVER = Duration.ofDays(1);

    final String name = UUID.randomUUID().toString();
    final MemorySource source = MemorySource.of(new Schema(required(1, "n", Types.IntegerType.get())));
    final MemorySink sink = MemorySink.create();
    final Faults faults = Faults.create();

    void produce(String split, int rows) {
        for (int i = 0; i < rows; i++) {
            source.append(split, i);
        }
    }

    /** Rows 500 offsets apart, which makes a backlog long enough to divide out of few rows. */
    void produceSparsely(String split, int rows) {
        for (int i = 0; i < rows; i++) {
            source.append(split, i);
            source.skip(split, 499);
        }
    }

    Pipeline pipeline() {
        return pipeline(source, sink);
    }

    Pipeline pipeline(Source from, Sink to) {
        return Pipeline.named(name)
                .read(faults.around(from))
                .write(faults.around(to))
                .commitEvery(OFTEN);
    }

    void awaitAllCommitted(Job job) {
        Eventually.until(job, "all is committed", () -> sink.offsets(name).equals(source.ends()));
    }

    void assertExactlyOnce() {
        assertThat(sink.rows().stream()
                        .sorted(Comparator.comparing(Row::split).thenComparing(Row::offset))
                        .toList())
                .isEqualTo(source.rows());
        assertThat(sink.offsets(name)).isEqualTo(source.ends());
    }

    void assertNothingLeftBehind() {
        Eventually.until("the job's threads have ended", () -> threads("").isEmpty());
        assertThat(source.openConnections()).isZero();
        assertThat(sink.openConnections()).isZero();
        assertThat(sink.unsettledRows()).isEmpty();
    }

    List<Thread> threads(String role) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("tidewater-" + name + "-" + role))
                .toList();
    }

    /** Runs a call on a new thread, and returns once that thread waits, as close() does when it has given its order. */
    static CompletableFuture<Void> untilItWaits(Runnable call) {
        AtomicReference<Thread> thread = new AtomicReference<>();
        CompletableFuture<Void> done = CompletableFuture.runAsync(call, body -> thread.set(new Thread(body)));
        thread.get().start();
        Eventually.until("the call waits", () -> done.isDone() || thread.get().getState() == Thread.State.WAITING);
        return done;
    }
}
