package dev.tidewater;

import dev.tidewater.internal.reject.Replay;
import dev.tidewater.spi.MessageSink;
import dev.tidewater.spi.TransactionalSink;
import java.io.Serializable;
import java.util.Objects;

/**
 * Where a pipeline sets its bad records aside, and how many it bears. It is immutable: each method returns a changed copy.
 *
 * <pre>{@code
 * pipeline.deadLetters(DeadLetters.to(lake.table("db.clicks_dead")).withoutPayload().stopAbove(0.01, 100));
 * }</pre>
 *
 * <p>A record is set aside whole if it cannot be decoded, converted or stored, or if a user's function throws for it. A
 * fault in I/O, an {@link Error} and an interrupt never make a dead letter.
 */
public final class DeadLetters implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final double DEFAULT_SHARE = 0.1;
    private static final long DEFAULT_BURST = 1000;

    private final Sink sink;
    private final boolean keepsPayload;
    private final double share;
    private final long burst;

    private DeadLetters(Sink sink, boolean keepsPayload, double share, long burst) {
        this.sink = sink;
        this.keepsPayload = keepsPayload;
        this.share = share;
        this.burst = burst;
    }

    /** To an Iceberg table, exactly once, or to a Kafka topic, at least once. A missing one is created. */
    public static DeadLetters to(Sink sink) {
        if (!(sink instanceof MessageSink)
                && (sink instanceof TransactionalSink
                        || sink instanceof Routes
                        || sink.isOverwrite()
                        || sink.upserting().isPresent())) {
            throw new PipelineException("Dead letters cannot go to " + sink
                    + ". Give them an Iceberg table to append to, or a Kafka topic as kafka.topic(name).");
        }
        return new DeadLetters(sink, true, DEFAULT_SHARE, DEFAULT_BURST);
    }

    /**
     * The messages that a pipeline set aside in a table, decoded anew, for another pipeline to read after a fix. They
     * keep their topics, keys and headers. One that is still bad is a bad record again.
     *
     * @param table as it is, or its {@link TableSource#stream() stream}
     * @param pipeline the name of the one that set them aside
     */
    public static Source replay(Source table, String pipeline, Format format) {
        return new Replay(
                Objects.requireNonNull(table, "table"),
                Objects.requireNonNull(pipeline, "pipeline"),
                Objects.requireNonNull(format, "format"));
    }

    /** Keeps no key, value or header, and of the cause only the step and the column, since its words may quote values. */
    public DeadLetters withoutPayload() {
        return new DeadLetters(sink, false, share, burst);
    }

    /**
     * Stops the run once, in any stretch of records, the dead letters exceed this share of them by more than this many.
     * The default is 0.1 and 1,000. A share of 1 never stops it.
     */
    public DeadLetters stopAbove(double shareOfRecords, long more) {
        if (!(shareOfRecords >= 0 && shareOfRecords <= 1) || more < 0) {
            throw new IllegalArgumentException(
                    "The share is from 0 to 1, and the number is not negative: " + shareOfRecords + ", " + more);
        }
        return new DeadLetters(sink, keepsPayload, shareOfRecords, more);
    }

    /** Where they go. */
    public Sink sink() {
        return sink;
    }

    /** False after {@link #withoutPayload()}. */
    public boolean keepsPayload() {
        return keepsPayload;
    }

    /** The share that {@link #stopAbove} set. */
    public double share() {
        return share;
    }

    /** The number that {@link #stopAbove} set. */
    public long burst() {
        return burst;
    }

    @Override
    public String toString() {
        return "dead letters to " + sink + (keepsPayload ? "" : ", without payload");
    }
}
