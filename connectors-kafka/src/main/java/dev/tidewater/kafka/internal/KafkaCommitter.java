package dev.tidewater.kafka.internal;

import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Staged;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The coordinator's side of the sink. All coordinators of a pipeline share one transactional id, and each looks at the
 * head after it has taken that id. So a transaction that commits proves that the head did not change in between.
 */
public final class KafkaCommitter implements SinkCommitter {
    // A transaction writes to the positions topic just before it commits. One that stays open this long has died.
    private static final Duration LONGEST_COMMIT = Duration.ofSeconds(3);

    private final Destination destination;
    private final MessageLayout layout;
    private final Schema input;
    private final PositionRecords records;
    private final Brokers brokers;
    private final SinkTopics topics;
    private @Nullable PositionLog log;
    private @Nullable Sender claims;

    public KafkaCommitter(Destination destination, MessageLayout layout, Schema input) {
        this.destination = destination;
        this.layout = layout;
        this.input = input;
        this.records = new PositionRecords(destination.positionsTopic());
        this.brokers = new Brokers(destination.connection());
        this.topics = new SinkTopics(destination, brokers);
    }

    @Override
    public Optional<Position> position() {
        if (!topics.hasPositions()) {
            return Optional.empty();
        }
        log().rewind();
        // In this order, the source is never older than the head. If it is newer, a claim from this head is refused.
        readPastDeadTransactions(PositionRecords.CONTROL);
        readPastDeadTransactions(PositionRecords.PROGRESS);
        Optional<Position> head = log().head();
        head.ifPresent(stored -> topics.requireDestination(stored.destination()));
        return head.map(stored -> stored.withSource(log().source()));
    }

    @Override
    public String ensureDestination() {
        return topics.ensure();
    }

    @Override
    public SinkWriter.Factory writerFactory() {
        return new KafkaWriter.Factory(destination, topics.facts(), layout, input);
    }

    @Override
    public OptionalLong commit(Optional<Position> expected, Position next, List<Staged> staged) {
        if (expected.isEmpty()) {
            store(next, records.changes(PositionRecords.NOTHING, next.source()), Optional::isEmpty);
        } else if (expected.get().generation() != next.generation()) {
            takeOver(expected.get(), next);
        } else if (!expected.get().source().equals(next.source())) {
            store(
                    next,
                    records.changes(expected.get().source(), next.source()),
                    head -> head.map(Position::generation).equals(Optional.of(next.generation())));
        }
        return OptionalLong.empty();
    }

    @Override
    public void discard(List<Staged> staged) {
        // Tasks stage nothing.
    }

    @Override
    public void close() {
        try (brokers) {
            dropClaims();
            if (log != null) {
                log.close();
            }
        }
    }

    /** Writes the generation, fences the tasks, and only then, with nobody else writing, stores what the claim found. */
    private void takeOver(Position expected, Position next) {
        if (isStored(next, anyHead -> true)) {
            return;
        }
        Position fencing = new Position(
                next.owner(), next.generation(), next.commitId() + "-fencing", next.destination(), next.source());
        store(fencing, List.of(), is(expected));
        fenceTasksBefore(next.generation());
        readPastDeadTransactions(PositionRecords.PROGRESS);
        SourcePosition before = expected.source();
        SourcePosition left = log().source();
        // The claim's plan may hold the same rows as a split that it did not know of, under another id.
        if (!left.identity().equals(before.identity())
                || !left.offsets().keySet().equals(before.offsets().keySet())) {
            throw new PositionConflictException();
        }
        store(next, records.changes(before, next.source()), is(fencing));
    }

    private static Predicate<Optional<Position>> is(Position expected) {
        return head -> head.map(Position::commitId).equals(Optional.of(expected.commitId()));
    }

    private void store(
            Position next, List<ProducerRecord<byte[], byte[]>> changes, Predicate<Optional<Position>> isExpected) {
        try {
            // The first look spares a rightful owner from being fenced by one that has lost already.
            if (isStored(next, isExpected)) {
                return;
            }
            Sender sender = claims();
            if (!isStored(next, isExpected)) {
                sender.commit(Stream.concat(changes.stream(), Stream.of(records.head(next)))
                        .toList());
            }
        } catch (RuntimeException e) {
            dropClaims();
            throw e;
        }
    }

    private boolean isStored(Position next, Predicate<Optional<Position>> isExpected) {
        log().rewindIfOld();
        readPastDeadTransactions(PositionRecords.CONTROL);
        Optional<Position> head = log().head();
        if (head.isPresent() && head.get().commitId().equals(next.commitId())) {
            return true;
        }
        if (!isExpected.test(head)) {
            throw new PositionConflictException();
        }
        return false;
    }

    /** A task whose lease comes later than this read finds the new head, and never writes. */
    private void fenceTasksBefore(long generation) {
        log().read(PositionRecords.CONTROL);
        Map<String, Lease> old = new HashMap<>(log().leases());
        old.values().removeIf(lease -> lease.generation() >= generation);
        if (old.isEmpty()) {
            return;
        }
        brokers.fence(slotIds(old));
        try (Sender leases = new Sender(destination.connection(), records.topic(), Map.of())) {
            leases.sendAndWait(old.keySet().stream()
                    .map(holder -> records.lease(holder, null))
                    .toList());
        }
    }

    /** Fencing is always safe: it costs a live run no more than a recovery. */
    private void readPastDeadTransactions(int partition) {
        if (!log().tryRead(partition, LONGEST_COMMIT)) {
            List<String> ids = new ArrayList<>(List.of(destination.claimId()));
            ids.addAll(partition == PositionRecords.PROGRESS ? slotIds(log().leases()) : List.of());
            brokers.fence(ids);
            log().read(partition);
        }
    }

    private List<String> slotIds(Map<String, Lease> leases) {
        return leases.values().stream()
                .map(lease -> destination.slotId(lease.slot()))
                .distinct()
                .toList();
    }

    private PositionLog log() {
        if (log == null) {
            log = new PositionLog(destination, brokers);
        }
        return log;
    }

    private Sender claims() {
        if (claims == null) {
            claims = Sender.transactional(destination.connection(), records.topic(), destination.claimId(), Map.of());
        }
        return claims;
    }

    private void dropClaims() {
        if (claims != null) {
            claims.close();
            claims = null;
        }
    }
}
