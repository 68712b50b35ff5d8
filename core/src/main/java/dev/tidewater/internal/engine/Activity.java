package dev.tidewater.internal.engine;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** What a pipeline's tasks in this JVM have read, committed or not. It is for display, and nothing depends on it. */
public final class Activity implements AutoCloseable {
    private static final int MOST_KEPT = 10_000;
    private static final Map<String, Activity> WATCHED = new ConcurrentHashMap<>();

    private final String pipeline;
    private final LongAdder rows = new LongAdder();
    // By split, the start of each stretch that was read and its end. A divided split has several.
    private final Map<String, Map<Long, Long>> stretches = new HashMap<>();
    private boolean isAsked;

    private Activity(String pipeline) {
        this.pipeline = pipeline;
    }

    public static Activity watch(String pipeline) {
        Activity activity = new Activity(pipeline);
        WATCHED.put(pipeline, activity);
        return activity;
    }

    /** Notes that a task has read these many more records, and has come from one offset of a split to another. */
    public static void note(String pipeline, long records, String split, long from, long to) {
        Activity activity = WATCHED.get(pipeline);
        if (activity != null) {
            activity.rows.add(records);
            activity.stretch(split, from, to);
        }
    }

    public long rowsRead() {
        return rows.sum();
    }

    /** How many offsets were read past these. Splits that they do not name are taken as finished. */
    public synchronized long offsetsBeyond(Map<String, Long> committed) {
        isAsked = true;
        stretches.keySet().retainAll(committed.keySet());
        long sum = 0;
        for (Map.Entry<String, Map<Long, Long>> split : stretches.entrySet()) {
            long stored = committed.getOrDefault(split.getKey(), 0L);
            split.getValue().values().removeIf(to -> to <= stored);
            for (Map.Entry<Long, Long> stretch : split.getValue().entrySet()) {
                sum += stretch.getValue() - Math.max(stored, stretch.getKey());
            }
        }
        return sum;
    }

    @Override
    public void close() {
        WATCHED.remove(pipeline, this);
    }

    // Only asking prunes them, so none are kept for a job that nobody asks about.
    private synchronized void stretch(String split, long from, long to) {
        if (isAsked) {
            stretches.computeIfAbsent(split, unused -> new HashMap<>()).put(from, to);
            isAsked = stretches.size() < MOST_KEPT && stretches.get(split).size() < MOST_KEPT;
        }
    }
}
