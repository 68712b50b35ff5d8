package dev.tidewater.testkit;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.column.JavaValues;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Split;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.testkit.internal.MemoryLog;
import dev.tidewater.testkit.internal.MemoryReader;
import dev.tidewater.testkit.internal.Shared;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A source whose splits are in this JVM's memory, and may grow while a pipeline runs. It is a serializable handle: every
 * copy sees the same records, so it also works on a local Spark or a Flink mini-cluster. Thread-safe.
 *
 * <pre>{@code
 * MemorySource source = MemorySource.of(schema);
 * source.append("clicks-0", 7L, "/home");
 * }</pre>
 *
 * <p>A split appears when it is first named, and starts at offset 0. A reader takes up to 100 records at a time.
 */
public final class MemorySource implements Source {
    private static final long serialVersionUID = 1L;
    private static final String IDENTITY_KEY = "memory";

    private final Shared<MemoryLog> log;
    private final Schema schema;
    private final boolean divisible;
    private final @Nullable Map<String, Long> limits;

    private MemorySource(Shared<MemoryLog> log, Schema schema, boolean divisible, @Nullable Map<String, Long> limits) {
        this.log = log;
        this.schema = schema;
        this.divisible = divisible;
        this.limits = limits;
    }

    /** A new source with no splits and no end. */
    public static MemorySource of(Schema schema) {
        return new MemorySource(Shared.of(new MemoryLog()), schema, false, null);
    }

    /** A handle to the same records, whose splits several tasks may share. */
    public MemorySource divisible() {
        return new MemorySource(log, schema, true, limits);
    }

    /** A handle to the same records that is bounded: it has the splits that exist now, up to their present ends. */
    public MemorySource endingHere() {
        return new MemorySource(log, schema, divisible, Map.copyOf(ends()));
    }

    /** Appends a row of the classes that {@link JavaValues} lists, and returns its offset. */
    public long append(String split, @Nullable Object... values) {
        return log.state().append(split, Arrays.asList(values), null);
    }

    /** Appends a record without a value, and returns its offset. */
    public long appendTombstone(String split) {
        return log.state().append(split, null, null);
    }

    /** Appends a record that fails with a {@link BadRecordException} for this reason, and returns its offset. */
    public long appendBadRecord(String split, String reason) {
        return log.state().append(split, null, reason);
    }

    /** Leaves a gap of offsets that hold no record. A gap of 0 only makes the split exist. */
    public void skip(String split, long offsets) {
        if (offsets < 0) {
            throw new IllegalArgumentException("A gap cannot be negative: " + offsets);
        }
        log.state().skip(split, offsets);
    }

    /** Every row that was appended, by split and offset. */
    public List<Row> rows() {
        return log.state().rows();
    }

    /** The offset that the next record of each split will get. */
    public Map<String, Long> ends() {
        return log.state().ends();
    }

    /** The furthest offset to which any reader has advanced in each split, whether or not that was committed. */
    public Map<String, Long> furthestRead() {
        return log.state().furthestRead();
    }

    /** How many enumerators and readers are open. */
    public int openConnections() {
        return log.state().connections().get();
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public SplitEnumerator openEnumerator() {
        log.state().connections().incrementAndGet();
        return new Enumerator();
    }

    @Override
    public SplitReader openReader() {
        return new MemoryReader(log.state(), schema);
    }

    @Override
    public String toString() {
        return "memory source";
    }

    private record MemorySplit(String id, boolean isDivisible) implements Split {}

    private final class Enumerator implements SplitEnumerator {
        @Override
        public Discovery discover(Optional<SourcePosition> stored) {
            Map<String, String> identity = Map.of(IDENTITY_KEY, log.id());
            if (stored.isPresent() && !log.id().equals(stored.get().identity().get(IDENTITY_KEY))) {
                throw new PipelineException("the stored position is of source "
                        + stored.get().identity() + ", and this is " + identity
                        + ". To start afresh, run the pipeline under a new name.");
            }
            Map<String, Long> offsets = stored.map(SourcePosition::offsets).orElse(Map.of());
            List<SplitRange> backlog = new ArrayList<>();
            (limits == null ? ends() : limits).forEach((split, end) -> {
                long from = offsets.getOrDefault(split, 0L);
                backlog.add(new SplitRange(new MemorySplit(split, divisible), from, Math.max(from, end)));
            });
            return new Discovery(identity, backlog, limits == null ? Map.of() : limits, limits != null);
        }

        @Override
        public void close() {
            log.state().connections().decrementAndGet();
        }
    }
}
