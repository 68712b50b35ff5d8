package dev.tidewater.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.spi.Position;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** The records of a positions topic. Every later release must read what this one writes. */
record PositionRecords(String topic) {
    /** Holds the head and the leases. No task's transaction touches it, so a dead task cannot hold up its readers. */
    static final int CONTROL = 0;

    /** Holds the source's offsets and identity. */
    static final int PROGRESS = 1;

    static final int PARTITIONS = 2;

    /** The position, without its source. */
    static final String HEAD = "head";

    static final String LEASE = "lease/";
    static final String IDENTITY = "source/";
    static final String OFFSET = "offset/";

    static final SourcePosition NOTHING = new SourcePosition(Map.of(), Map.of());

    ProducerRecord<byte[], byte[]> lease(String holder, @Nullable Lease lease) {
        return new ProducerRecord<>(topic, CONTROL, bytes(LEASE + holder), lease == null ? null : lease.toBytes());
    }

    /** What a task writes with its rows. */
    List<ProducerRecord<byte[], byte[]>> progress(List<SplitRange> ranges, Map<String, String> identity) {
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        identity.forEach((key, value) -> records.add(entry(IDENTITY + key, value)));
        ranges.forEach(range -> records.add(entry(OFFSET + range.split().id(), range.to())));
        return records;
    }

    /** What a coordinator writes: the entries that differ. An offset does only in a reset; tasks store their own. */
    List<ProducerRecord<byte[], byte[]>> changes(SourcePosition before, SourcePosition after) {
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        Set<String> keys = new TreeSet<>(before.identity().keySet());
        keys.addAll(after.identity().keySet());
        for (String key : keys) {
            if (!Objects.equals(before.identity().get(key), after.identity().get(key))) {
                records.add(entry(IDENTITY + key, after.identity().get(key)));
            }
        }
        after.offsets().forEach((split, offset) -> {
            if (!offset.equals(before.offsets().get(split))) {
                records.add(entry(OFFSET + split, offset));
            }
        });
        for (String split : before.offsets().keySet()) {
            if (!after.offsets().containsKey(split)) {
                records.add(entry(OFFSET + split, null));
            }
        }
        return records;
    }

    ProducerRecord<byte[], byte[]> head(Position position) {
        Position head = position.withSource(NOTHING);
        return new ProducerRecord<>(topic, CONTROL, bytes(HEAD), bytes(head.toJson()));
    }

    private ProducerRecord<byte[], byte[]> entry(String key, @Nullable Object value) {
        return new ProducerRecord<>(topic, PROGRESS, bytes(key), value == null ? null : bytes(value.toString()));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
