package dev.tidewater.kafka.internal;

import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SplitRange;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One task's hold on a transactional id. The ids are a small pool, shared out by leases in the positions topic.
 *
 * <p>A task publishes its lease, takes the id, and only then checks that nobody has come after it. Whoever does come
 * after, a claim or another try of the task, publishes first and then fences the leases that it finds. So either the
 * task sees them, or they see the task.
 */
final class Slot implements AutoCloseable {
    private static final int SMALLEST_POOL = 16;

    private final Destination destination;
    private final Brokers brokers;
    private final PositionRecords records;
    private final String holder = UUID.randomUUID().toString();
    /** Where the range of each unfinished split ends. */
    private final Map<String, Long> ends = new HashMap<>();

    private final PositionLog log;
    private @Nullable Sender leases;
    private @Nullable Lease held;

    Slot(Destination destination, Brokers brokers) {
        this.destination = destination;
        this.brokers = brokers;
        this.records = new PositionRecords(destination.positionsTopic());
        this.log = new PositionLog(destination, brokers);
    }

    /** Adds splits to the lease, fences any other task that has one of them, and returns the transactional id. */
    String lease(long generation, List<SplitRange> ranges) {
        ranges.forEach(range -> ends.put(range.split().id(), range.to()));
        Set<Long> splits = ends.keySet().stream().map(Destination::hash).collect(Collectors.toSet());
        log.rewindIfOld();
        readControl(generation);
        Lease lease = held == null
                ? acquire(generation, splits)
                : publish(new Lease(generation, ownLease().slot(), ownLease().since(), splits));
        Map<String, Lease> rivals = rivals(lease);
        if (!rivals.isEmpty()) {
            brokers.fence(rivals.values().stream()
                    .filter(rival -> rival.slot() != lease.slot())
                    .map(rival -> destination.slotId(rival.slot()))
                    .collect(Collectors.toSet()));
            // Only now, or a third try would not know whom to fence.
            leases().sendAndWait(rivals.keySet().stream()
                    .map(rival -> records.lease(rival, null))
                    .toList());
        }
        return destination.slotId(lease.slot());
    }

    /** Once the id has been taken: checks that the lease stands, and returns the stored offsets of these splits. */
    Map<String, Long> confirm(long generation, List<SplitRange> ranges) {
        readControl(generation);
        if (!rivals(ownLease()).isEmpty()) {
            throw new PositionConflictException();
        }
        log.read(PositionRecords.PROGRESS);
        Map<String, Long> offsets = new HashMap<>(log.source().offsets());
        offsets.keySet()
                .retainAll(ranges.stream().map(range -> range.split().id()).collect(Collectors.toSet()));
        return offsets;
    }

    /** Leaves finished splits out of the next lease, so that it stays small. */
    void committed(List<SplitRange> ranges) {
        ranges.forEach(range -> ends.remove(range.split().id(), range.to()));
    }

    /** Frees the slot. Only for a task with no open transaction, since nobody will fence it afterwards. */
    @SuppressWarnings("FutureReturnValueIgnored") // A lease that stays is fenced later, which does no harm.
    void release() {
        if (held != null) {
            leases().send(records.lease(holder, null));
        }
    }

    @Override
    public void close() {
        try (log) {
            if (leases != null) {
                leases.close();
            }
        }
    }

    /** Tasks start together, so each tries a random free slot, and tries again if another came first. */
    private Lease acquire(long generation, Set<Long> splits) {
        while (true) {
            Set<Integer> taken =
                    others(generation).values().stream().map(Lease::slot).collect(Collectors.toSet());
            int slot = ThreadLocalRandom.current().nextInt(Math.max(SMALLEST_POOL, 2 * taken.size()));
            if (!taken.contains(slot)) {
                Lease lease = publish(new Lease(generation, slot, Lease.NEW, splits));
                if (others(generation).values().stream()
                        .noneMatch(other -> other.slot() == slot && other.since() < lease.since())) {
                    return lease;
                }
            }
        }
    }

    private Lease publish(Lease lease) {
        held = lease;
        leases().sendAndWait(List.of(records.lease(holder, lease)));
        readControl(lease.generation());
        return ownLease();
    }

    private void readControl(long generation) {
        log.read(PositionRecords.CONTROL);
        if (log.head().filter(head -> head.generation() == generation).isEmpty()) {
            throw new PositionConflictException();
        }
    }

    private Lease ownLease() {
        return Optional.ofNullable(log.leases().get(holder)).orElseThrow(PositionConflictException::new);
    }

    private Map<String, Lease> others(long generation) {
        Map<String, Lease> others = new HashMap<>(log.leases());
        others.remove(holder);
        others.values().removeIf(other -> other.generation() != generation);
        return others;
    }

    private Map<String, Lease> rivals(Lease lease) {
        Map<String, Lease> rivals = others(lease.generation());
        rivals.values().removeIf(other -> Collections.disjoint(other.splits(), lease.splits()));
        return rivals;
    }

    private Sender leases() {
        if (leases == null) {
            leases = new Sender(destination.connection(), records.topic(), Map.of());
        }
        return leases;
    }
}
