package dev.tidewater.internal.transform;

import dev.tidewater.Flow;
import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Split;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.spi.engine.EngineRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.iceberg.Schema;

/**
 * The first rows of a flow, as a source of one split whose offsets count rows. A restart reads the flow again and skips
 * the rows that were committed, so the ranges beneath are frozen in the identity at the first start.
 */
public record Limited(Flow flow, long rows) implements Source {
    static final String SPLIT = "limit";

    private static final String INNER = "limit.source.";
    private static final String FROM = "limit.from.";
    private static final String TO = "limit.to.";
    private static final String NEW_NAME = " Run the pipeline under a new name, into a new or emptied destination.";

    public Limited {
        if (rows < 0) {
            throw new IllegalArgumentException("A limit cannot be negative: " + rows);
        }
    }

    /** The one split, with the ranges that give its rows, in order. */
    record FirstRows(List<SplitRange> ranges) implements Split {
        @Override
        public String id() {
            return SPLIT;
        }
    }

    /** Refuses a position that counts rows to a source that would start afresh and write them again. */
    public static void requireKept(SourcePosition stored, Source source) {
        if (stored.identity().containsKey(SPLIT) && !(source instanceof Limited)) {
            throw new PipelineException("it has run with a limit, and cannot go on from there without one." + NEW_NAME);
        }
    }

    @Override
    public Schema schema() {
        if (flow.source() instanceof EngineRows) {
            throw new PipelineException("a limit must read its source again after a failure, which " + flow.source()
                    + " does not allow. Use the engine's own limit.");
        }
        return flow.schema();
    }

    @Override
    public SplitEnumerator openEnumerator() {
        return new SplitEnumerator() {
            @Override
            public Discovery discover(Optional<SourcePosition> stored) {
                return stored.isPresent() ? resume(stored.get()) : begin();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public SplitReader openReader() {
        return new LimitedReader(flow);
    }

    @Override
    public String toString() {
        return "the first " + rows + " rows of " + flow.source();
    }

    private Discovery begin() {
        Discovery found = FlowScan.discover(flow, Optional.empty());
        Map<String, String> identity = new HashMap<>(Map.of(SPLIT, "rows"));
        found.identity().forEach((key, value) -> identity.put(INNER + key, value));
        List<SplitRange> ranges = FlowScan.inOrder(found);
        for (SplitRange range : ranges) {
            identity.put(FROM + range.split().id(), Long.toString(range.from()));
            identity.put(TO + range.split().id(), Long.toString(range.to()));
        }
        return discovery(identity, ranges, 0);
    }

    private Discovery resume(SourcePosition stored) {
        Long next = stored.offsets().get(SPLIT);
        if (next == null || !stored.identity().containsKey(SPLIT)) {
            throw new PipelineException("it has run without a limit, and cannot go on from there with one." + NEW_NAME);
        }
        return discovery(stored.identity(), next < rows ? frozenRanges(stored.identity()) : List.of(), next);
    }

    private List<SplitRange> frozenRanges(Map<String, String> identity) {
        Map<String, Long> starts = under(FROM, identity, Long::valueOf);
        SourcePosition first = new SourcePosition(under(INNER, identity, value -> value), starts);
        Map<String, SplitRange> present = new HashMap<>();
        FlowScan.discover(flow, Optional.of(first))
                .backlog()
                .forEach(range -> present.put(range.split().id(), range));
        List<SplitRange> ranges = new ArrayList<>();
        under(TO, identity, Long::valueOf).forEach((split, end) -> {
            SplitRange now = present.get(split);
            if (now == null || now.to() < end || !Long.valueOf(now.from()).equals(starts.get(split))) {
                throw new PipelineException("its limit counts the rows of " + split + " from offset "
                        + starts.get(split) + " to " + end + ", which " + flow.source() + " no longer has." + NEW_NAME);
            }
            ranges.add(new SplitRange(now.split(), now.from(), end));
        });
        return ranges;
    }

    private Discovery discovery(Map<String, String> identity, List<SplitRange> ranges, long from) {
        SplitRange range = new SplitRange(new FirstRows(ranges), from, Math.max(from, rows));
        return new Discovery(identity, List.of(range), Map.of(SPLIT, range.to()), true);
    }

    private static <T> Map<String, T> under(String prefix, Map<String, String> identity, Function<String, T> parse) {
        Map<String, T> found = new TreeMap<>();
        identity.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                found.put(key.substring(prefix.length()), parse.apply(value));
            }
        });
        return found;
    }
}
