package dev.tidewater.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * How long brokers let a task's transaction stay open. A killed task holds up the topic's readers for that long, so it is
 * short. But a slow transform would lose every transaction, so a pipeline that has lost one gets longer ones.
 */
final class TransactionTimeouts {
    private static final Duration USUAL = Duration.ofMinutes(1);
    // The most that brokers allow by default.
    private static final Duration LONG = Duration.ofMinutes(15);
    // It must outlive the tasks, which a recovery replaces.
    private static final Set<String> SLOW = ConcurrentHashMap.newKeySet();

    private TransactionTimeouts() {}

    /** Adds the time-out to a producer's defaults. A pipeline is known by its positions topic. */
    static Map<String, String> addedTo(Map<String, String> defaults, String positionsTopic) {
        Map<String, String> all = new HashMap<>(defaults);
        all.put("transaction.timeout.ms", Long.toString((SLOW.contains(positionsTopic) ? LONG : USUAL).toMillis()));
        return all;
    }

    /** Hears of a transaction that failed when it had been open for this long. */
    static void failedAfter(Duration open, String positionsTopic) {
        if (open.compareTo(USUAL) >= 0) {
            SLOW.add(positionsTopic);
        }
    }
}
