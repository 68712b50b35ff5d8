package dev.tidewater.testkit.internal;

import dev.tidewater.testkit.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of an in-memory source. Thread-safe. */
public final class MemoryLog {
    private final Map<String, SplitLog> splits = new TreeMap<>();
    private final AtomicInteger connections = new AtomicInteger();
    private long version;

    /** A record: a row, a bad record with its reason, or else a tombstone. */
    public record Entry(
            long offset, @Nullable Row row, @Nullable String badBecause) {}

    /** Some records, and the offset after them and after any gap that follows. */
    public record Slice(List<Entry> entries, long next) {}

    public synchronized long append(String split, @Nullable List<@Nullable Object> values, @Nullable String bad) {
        SplitLog log = split(split);
        long offset = log.end;
        log.entries.put(offset, new Entry(offset, values == null ? null : new Row(split, offset, values), bad));
        skip(split, 1);
        return offset;
    }

    public synchronized void skip(String split, long offsets) {
        split(split).end += offsets;
        version++;
        notifyAll();
    }

    public synchronized Map<String, Long> ends() {
        return each(log -> log.end);
    }

    public synchronized Map<String, Long> furthestRead() {
        return each(log -> log.furthestRead);
    }

    public synchronized List<Row> rows() {
        return splits.values().stream()
                .flatMap(log -> log.entries.values().stream())
                .flatMap(record -> Stream.ofNullable(record.row()))
                .toList();
    }

    public AtomicInteger connections() {
        return connections;
    }

    synchronized Slice read(String split, long from, long to, int most) {
        SplitLog log = split(split);
        List<Entry> entries = new ArrayList<>();
        for (Entry record : log.entries.subMap(from, to).values()) {
            if (entries.size() == most) {
                return new Slice(entries, record.offset());
            }
            entries.add(record);
        }
        return new Slice(entries, Math.max(from, Math.min(to, log.end)));
    }

    synchronized void markRead(String split, long next) {
        SplitLog log = split(split);
        log.furthestRead = Math.max(log.furthestRead, next);
    }

    synchronized long version() {
        return version;
    }

    @SuppressWarnings("WaitNotInLoop") // A poll may return early.
    synchronized void awaitChange(long versionSeen, Duration timeout) throws InterruptedException {
        if (version == versionSeen) {
            TimeUnit.NANOSECONDS.timedWait(this, timeout.toNanos());
        }
    }

    private SplitLog split(String name) {
        return splits.computeIfAbsent(name, unused -> new SplitLog());
    }

    private Map<String, Long> each(Function<SplitLog, Long> offset) {
        Map<String, Long> offsets = new TreeMap<>();
        splits.forEach((name, log) -> offsets.put(name, offset.apply(log)));
        return offsets;
    }

    private static final class SplitLog {
        final TreeMap<Long, Entry> entries = new TreeMap<>();
        long end;
        long furthestRead;
    }
}
