package dev.tidewater.singlestore.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.singlestore.internal.sql.StoredTable;
import dev.tidewater.singlestore.internal.sql.TableName;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Split;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Divides a scan into splits. The bounds of key ranges are fixed at the first start, and kept in the position. */
public final class ScanEnumerator implements SplitEnumerator {
    /** The end of the one split of rows without a key, whose offsets count rows. */
    private static final long PAST_ALL_ROWS = 1L << 48;

    private static final String SOURCE = "singlestore.source";
    private static final String BOUNDS = "singlestore.bounds";
    private static final int MOST_SPLITS = 16;
    private static final long LEAST_KEYS_PER_SPLIT = 100_000;

    private final Scan scan;
    private final @Nullable Key key;
    private final Session session;

    private record Range(String id, boolean isDivisible) implements Split {}

    public ScanEnumerator(Scan scan, Shape shape) {
        this.scan = scan;
        key = shape.key();
        session = scan.session();
    }

    @Override
    public Discovery discover(Optional<SourcePosition> stored) {
        String source = identity();
        SourcePosition known = stored.orElseGet(() -> new SourcePosition(Map.of(SOURCE, source), Map.of()));
        if (!source.equals(known.identity().get(SOURCE))) {
            throw new PipelineException("its position is that of "
                    + known.identity().getOrDefault(SOURCE, "another kind of source") + ", and this is " + source
                    + ". To start afresh, run the pipeline under a new name.");
        }
        Map<String, String> identity = new HashMap<>(Map.of(SOURCE, source));
        List<SplitRange> ranges;
        if (key == null) {
            ranges = List.of(range(new Range("rows", false), 0, PAST_ALL_ROWS, known));
        } else if (scan.division().mode() == Scan.Mode.ONCE) {
            ranges = keyRanges(key, known, identity);
        } else {
            boolean fromNow = stored.isEmpty() && scan.division().mode() == Scan.Mode.STREAM_FROM_NOW;
            Range growing = new Range(key.column().name(), true);
            ranges = key.span(session, scan).stream()
                    .map(span -> range(growing, fromNow ? span.to() : span.from(), span.to(), known))
                    .toList();
        }
        boolean bounded = !scan.division().mode().isStream();
        Map<String, Long> limits = ranges.stream()
                .filter(range -> bounded)
                .collect(Collectors.toMap(range -> range.split().id(), SplitRange::to));
        return new Discovery(identity, ranges, limits, bounded);
    }

    @Override
    public void close() {
        session.close();
    }

    private List<SplitRange> keyRanges(Key by, SourcePosition known, Map<String, String> identity) {
        String kept = known.identity().get(BOUNDS);
        List<Long> bounds = kept == null
                ? by.span(session, scan).map(this::divide).orElse(List.of())
                : Stream.of(kept.split(",")).map(Long::valueOf).toList();
        if (!bounds.isEmpty()) {
            identity.put(BOUNDS, bounds.stream().map(String::valueOf).collect(Collectors.joining(",")));
        }
        // Ids sort as the ranges do, which is the order in which a limit reads them.
        return IntStream.range(1, bounds.size())
                .mapToObj(i -> range(
                        new Range(
                                String.format(
                                        Locale.ROOT, "%s-%04d", by.column().name(), i),
                                true),
                        bounds.get(i - 1),
                        bounds.get(i),
                        known))
                .toList();
    }

    // A span may be wider than a long, and a range may not.
    private List<Long> divide(Key.Span span) {
        BigInteger from = BigInteger.valueOf(span.from());
        BigInteger width = BigInteger.valueOf(span.to()).subtract(from);
        int asked = scan.division().splits();
        long splits = asked == 0 || width.bitLength() >= Long.SIZE
                ? Math.max(Math.max(asked, 1), (long) Math.min(MOST_SPLITS, width.doubleValue() / LEAST_KEYS_PER_SPLIT))
                : asked;
        return LongStream.rangeClosed(0, splits)
                .mapToObj(i -> width.multiply(BigInteger.valueOf(i))
                        .divide(BigInteger.valueOf(splits))
                        .add(from)
                        .longValueExact())
                .distinct()
                .toList();
    }

    private String identity() {
        TableName table = scan.table();
        String what = table == null
                ? scan.name()
                : table + " (created "
                        + StoredTable.identity(session, table).orElseThrow(() -> StoredTable.missing(table)) + ")";
        if (key == null) {
            return what;
        }
        return what
                + (scan.division().mode() == Scan.Mode.ONCE ? " in ranges of " : " in increments of ")
                + key.column().name();
    }

    private static SplitRange range(Split split, long from, long to, SourcePosition known) {
        long next = known.offsets().getOrDefault(split.id(), from);
        return new SplitRange(split, next, Math.max(next, to));
    }
}
