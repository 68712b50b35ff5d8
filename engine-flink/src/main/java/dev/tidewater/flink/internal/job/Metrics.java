package dev.tidewater.flink.internal.job;

import dev.tidewater.Counter;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.spi.engine.TaskResult;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.OperatorIOMetricGroup;
import org.apache.flink.metrics.groups.OperatorMetricGroup;
import org.jspecify.annotations.Nullable;

/** Publishes a task's counters as they move. Unlike a run's result, they include work that a recovery repeats. */
public final class Metrics {
    static final String GROUP = "tidewater";

    private static final List<Counter> COUNTERS = List.of(Counter.values());

    private final Map<Counter, org.apache.flink.metrics.Counter> counters = new EnumMap<>(Counter.class);
    private final long[] published = new long[COUNTERS.size()];
    private final @Nullable OperatorIOMetricGroup input;

    private Metrics(MetricGroup operator, @Nullable OperatorIOMetricGroup input) {
        this.input = input;
        MetricGroup group = operator.addGroup(GROUP);
        COUNTERS.forEach(counter -> counters.put(counter, group.counter(nameOf(counter))));
    }

    /** Also feeds Flink's {@code numRecordsIn} and {@code numBytesIn}, which a source must count itself. */
    public static Metrics ofSource(OperatorMetricGroup source) {
        return new Metrics(source, source.getIOMetricGroup());
    }

    public static Metrics ofOperator(OperatorMetricGroup operator) {
        return new Metrics(operator, null);
    }

    /** Spelled as Flink spells its own: {@code rowsRead}. */
    static String nameOf(Counter counter) {
        return Pattern.compile("_(.)")
                .matcher(counter.name().toLowerCase(Locale.ROOT))
                .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
    }

    public void publish(Task task) {
        COUNTERS.forEach(counter -> raise(counter, task.count(counter)));
    }

    public void publish(TaskResult flushed) {
        flushed.counts().forEach(this::raise);
        reset();
    }

    /** The task's counts begin again at zero. */
    public void reset() {
        Arrays.fill(published, 0);
    }

    private void raise(Counter counter, long total) {
        long more = total - published[counter.ordinal()];
        published[counter.ordinal()] = total;
        Objects.requireNonNull(counters.get(counter)).inc(more);
        if (input != null && counter == Counter.ROWS_READ) {
            input.getNumRecordsInCounter().inc(more);
        } else if (input != null && counter == Counter.BYTES_READ) {
            input.getNumBytesInCounter().inc(more);
        }
    }
}
