package dev.tidewater;

import dev.tidewater.internal.transform.Limited;
import dev.tidewater.spi.Durations;
import java.io.PrintStream;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A source, some transforms and a sink: an immutable, serializable value that an {@link Engine} runs exactly once.
 *
 * <pre>{@code
 * Pipeline clicks = Pipeline.named("clicks")
 *     .read(kafka.topic("clicks").format(Json.of("user_id long, ts timestamptz, url string")))
 *     .filter("user_id > 0")
 *     .write(lake.table("db.clicks").partitionedBy("day(ts)"))
 *     .commitEvery(Duration.ofSeconds(5));
 * }</pre>
 */
public final class Pipeline implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Duration DEFAULT_COMMIT_INTERVAL = Duration.ofSeconds(30);
    private static final int MAX_NAME_LENGTH = 200;

    private final Flow flow;
    private final Sink sink;
    private final Duration commitInterval;
    private final @Nullable Duration retryLimit;
    private final @Nullable DeadLetters deadLetters;
    private final Map<String, Set<Long>> skips;

    Pipeline(Flow flow, Sink sink) {
        this(flow, sink, DEFAULT_COMMIT_INTERVAL, null, null, Map.of());
    }

    private Pipeline(
            Flow flow,
            Sink sink,
            Duration commitInterval,
            @Nullable Duration retryLimit,
            @Nullable DeadLetters deadLetters,
            Map<String, Set<Long>> skips) {
        this.flow = flow;
        this.sink = Objects.requireNonNull(sink, "sink");
        this.commitInterval = commitInterval;
        this.retryLimit = retryLimit;
        this.deadLetters = deadLetters;
        this.skips = skips;
    }

    /**
     * Begins a pipeline. The destination keeps the position under this name: the same name resumes, and a new name
     * starts afresh and writes everything again.
     */
    public static Named named(String name) {
        if (name.isBlank() || name.length() > MAX_NAME_LENGTH || name.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException("A pipeline's name has 1 to " + MAX_NAME_LENGTH
                    + " characters, and no control character: '" + name + "'");
        }
        return new Named(name);
    }

    /**
     * Sets how often rows become visible; 30 seconds by default. A run also commits when it has first caught up, when a
     * file reaches its target size, and when it ends. It does not commit when nothing has moved.
     */
    public Pipeline commitEvery(Duration interval) {
        if (interval.isNegative() || interval.isZero()) {
            throw new IllegalArgumentException("The commit interval must be positive: " + interval);
        }
        return new Pipeline(flow, sink, interval, retryLimit, deadLetters, skips);
    }

    /**
     * Sets how long an outage of the source or the sink may last before the run fails. By default a stream waits until
     * it is stopped, and a bounded run waits for 10 minutes. What cannot be reached at start fails the start.
     */
    public Pipeline retryFor(Duration limit) {
        if (limit.isNegative()) {
            throw new IllegalArgumentException("The time to retry for cannot be negative: " + limit);
        }
        return new Pipeline(flow, sink, commitInterval, limit, deadLetters, skips);
    }

    /** Sets bad records aside in a table or a topic, instead of stopping at the first: {@link DeadLetters#to}. */
    public Pipeline deadLetters(Sink destination) {
        return deadLetters(DeadLetters.to(destination));
    }

    /** The same, with options. */
    public Pipeline deadLetters(DeadLetters letters) {
        requireNoLimit("Dead letters");
        return new Pipeline(flow, sink, commitInterval, retryLimit, Objects.requireNonNull(letters, "letters"), skips);
    }

    /** What {@link #deadLetters(DeadLetters)} set. */
    public Optional<DeadLetters> deadLetters() {
        return Optional.ofNullable(deadLetters);
    }

    /**
     * Passes over one record, bad or not, as an error names it: {@code skip("clicks-3", 41877)}. It is logged and
     * counted, and goes nowhere, not even to the dead letters. Call this again for each further record.
     */
    public Pipeline skip(String split, long offset) {
        requireNoLimit("skip(...)");
        Set<Long> offsets = new TreeSet<>(skips.getOrDefault(Objects.requireNonNull(split, "split"), Set.of()));
        offsets.add(offset);
        Map<String, Set<Long>> more = new TreeMap<>(skips);
        more.put(split, Collections.unmodifiableSet(offsets));
        return new Pipeline(flow, sink, commitInterval, retryLimit, deadLetters, Collections.unmodifiableMap(more));
    }

    /** The offsets that {@link #skip} named, by split. */
    public Map<String, Set<Long>> skips() {
        return skips;
    }

    /** Prints the first rows that would reach the sink, as {@link Flow#show(int)} does. The sink is not touched. */
    public void show(int rows) {
        flow.show(rows);
    }

    /** As {@link #show(int)}, on this stream. */
    public void show(int rows, PrintStream out) {
        flow.show(rows, out);
    }

    /** The name under which the position is stored. */
    public String name() {
        return flow.name();
    }

    /** The source and the transforms. */
    public Flow flow() {
        return flow;
    }

    /** The pipeline as an engine runs it once: {@linkplain Flow#pushedDown() pushed down}, and with fresh lookups. */
    public Pipeline forNewRun() {
        return new Pipeline(flow.forNewRun(sink), sink, commitInterval, retryLimit, deadLetters, skips);
    }

    /** Where the rows go. */
    public Sink sink() {
        return sink;
    }

    /** What {@link #commitEvery} set, or its default. */
    public Duration commitInterval() {
        return commitInterval;
    }

    /** What {@link #retryFor} set. */
    public Optional<Duration> retryLimit() {
        return Optional.ofNullable(retryLimit);
    }

    /** The plan, a line for each step, without secrets. */
    @Override
    public String toString() {
        return flow + "\n  write " + sink + (deadLetters == null ? "" : "\n  " + deadLetters)
                + (skips.isEmpty() ? "" : "\n  skip " + skips) + "\n  commit every "
                + Durations.describe(commitInterval);
    }

    private void requireNoLimit(String what) {
        if (flow.source() instanceof Limited) {
            throw new PipelineException(
                    what + " cannot be used with limit(...), which numbers rows anew and so loses their offsets");
        }
    }

    /** A pipeline that has only its name. */
    public static final class Named {
        private final String name;

        private Named(String name) {
            this.name = name;
        }

        /** Sets where the rows come from. */
        public Flow read(Source source) {
            return new Flow(name, Objects.requireNonNull(source, "source"), List.of());
        }
    }
}
