package dev.tidewater.kafka.internal;

import dev.tidewater.column.LongColumn;
import dev.tidewater.kafka.internal.fetch.KafkaEnvelope;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Envelopes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The messages that one batch was read from, tombstones included, in order. It is a view, and costs no copy. */
record Messages(List<KafkaEnvelope> inOrder) implements Envelopes {
    @Override
    public Envelopes between(long first, long last) {
        int to = last == Long.MAX_VALUE ? inOrder.size() : firstFrom(last + 1);
        return new Messages(inOrder.subList(Math.min(firstFrom(first), to), to));
    }

    @Override
    public Envelopes renumbered(LongColumn offsets, long first) {
        List<KafkaEnvelope> copies = new ArrayList<>();
        int next = 0;
        for (int row = 0; row < offsets.size(); row++) {
            while (inOrder.get(next).offset() < offsets.get(row)) {
                next++;
            }
            copies.add(inOrder.get(next).at(first + row));
        }
        return new Messages(copies);
    }

    @Override
    public Optional<Envelope> at(long offset) {
        int index = firstFrom(offset);
        return index < inOrder.size() && inOrder.get(index).offset() == offset
                ? Optional.of(inOrder.get(index))
                : Optional.empty();
    }

    private int firstFrom(long offset) {
        int low = 0;
        int high = inOrder.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (inOrder.get(middle).offset() < offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    public Optional<Instant> lastTime() {
        return inOrder.isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(inOrder.get(inOrder.size() - 1).timestamp());
    }
}
