package dev.tidewater.kafka.internal;

import dev.tidewater.PipelineException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Turns the user's start and end into an offset for every partition, by split id. */
final class Bounds {
    private final Brokers brokers;
    private final List<Log> logs;

    Bounds(Brokers brokers, List<Log> logs) {
        this.brokers = brokers;
        this.logs = logs;
    }

    Map<String, Long> start(Bound bound) {
        return resolve(bound, "start", Log::earliest, Map.of());
    }

    /** An end that the stored offsets have reached is good, even when Kafka has deleted it since. */
    Map<String, Long> end(Bound bound, Map<String, Long> stored) {
        return resolve(bound, "end", Log::readableEnd, stored);
    }

    private Map<String, Long> resolve(
            Bound bound, String role, ToLongFunction<Log> unnamed, Map<String, Long> reached) {
        if (bound instanceof Bound.Time time) {
            return atTime(time, role);
        }
        if (bound instanceof Bound.Group group) {
            return resolve(offsetsOf(group), role, unnamed, reached);
        }
        if (bound instanceof Bound.Offsets offsets) {
            Map<String, Long> resolved = each(unnamed);
            check(offsets.bySplit(), role, reached);
            resolved.putAll(offsets.bySplit());
            return resolved;
        }
        return each(bound instanceof Bound.Earliest ? Log::earliest : Log::readableEnd);
    }

    // A mistyped group has no offsets, and starting from the earliest instead would write everything again.
    private Bound offsetsOf(Bound.Group group) {
        Map<TopicPartition, Long> committed = brokers.groupOffsets(group.id());
        Map<String, Long> offsets = new HashMap<>();
        for (Log log : logs) {
            Long offset = committed.get(log.split().partition());
            if (offset != null) {
                offsets.put(log.id(), offset);
            }
        }
        if (offsets.isEmpty()) {
            throw new PipelineException("Group '" + group.id() + "' has no offset for any partition of the source."
                    + " Check its name: Kafka Connect's is 'connect-' and the connector's name.");
        }
        return new Bound.Offsets(offsets);
    }

    // The logs' ends were read before this question, so no message that it misses lies before them. It looks into open
    // transactions too, since their messages may yet be committed.
    private Map<String, Long> atTime(Bound.Time time, String role) {
        boolean future = time.instant().isAfter(Instant.now());
        Map<TopicPartition, Long> found = brokers.offsets(
                logs.stream().map(log -> log.split().partition()).toList(),
                time.epochMillis(),
                IsolationLevel.READ_UNCOMMITTED);
        return each(log -> {
            long offset = Objects.requireNonNull(found.get(log.split().partition()));
            if (offset < 0 && future) {
                throw new PipelineException("The " + role + ", " + time + ", is in the future, so its offset in "
                        + log.id() + " is not known yet. Run the pipeline once that time has passed.");
            }
            return offset < 0 ? log.end() : offset;
        });
    }

    private void check(Map<String, Long> offsets, String role, Map<String, Long> reached) {
        TreeSet<String> unknown = new TreeSet<>(offsets.keySet());
        for (Log log : logs) {
            unknown.remove(log.id());
            Long offset = offsets.get(log.id());
            long lowest = reached.containsKey(log.id()) ? 0 : log.earliest();
            if (offset != null && (offset < lowest || offset > log.end())) {
                throw new PipelineException("The " + role + " offset of " + log.id() + " is " + offset
                        + ", but its log runs from " + log.earliest() + " to " + log.end() + ".");
            }
        }
        if (!unknown.isEmpty()) {
            throw new PipelineException("The " + role + " offsets name " + unknown + ", but the source has no such"
                    + " partition. A partition is named by its topic and number, such as "
                    + (logs.isEmpty() ? "clicks-0" : logs.get(0).id()) + ".");
        }
    }

    private Map<String, Long> each(ToLongFunction<Log> offset) {
        Map<String, Long> offsets = new HashMap<>();
        logs.forEach(log -> offsets.put(log.id(), offset.applyAsLong(log)));
        return offsets;
    }
}
