package dev.tidewater.internal.side;

import dev.tidewater.column.Batch;
import dev.tidewater.internal.transform.Picker;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransientException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;

/** One task's rows of one schema for one side table. It knows which of them the table holds already. */
public final class SideWriter implements AutoCloseable {
    // Up to here, marks name each dead letter. So a record that fails only when it is read again is not taken for
    // stored.
    private static final int MOST_SINGLE_OFFSETS = 2000;

    private final Side side;
    private final Anchor anchor;
    private final Schema schema;
    private final SideTable table;
    private final Map<String, OffsetRanges> held;
    private final SinkWriter writer;
    private final Map<String, Written> written = new HashMap<>();
    private final Picker picker = new Picker();
    private int singleOffsets;

    public SideWriter(Side side, Anchor anchor, Schema schema, LongSupplier memoryLimit) {
        this.side = side;
        this.anchor = anchor;
        this.schema = schema;
        table = new SideTable(side, anchor.pipeline(), schema);
        try {
            held = table.marks(anchor);
            writer = table.openWriter(memoryLimit);
        } catch (RuntimeException | Error e) {
            table.close();
            throw e;
        }
    }

    /** As {@link SinkWriter#check}. */
    public void check(Batch batch) {
        writer.check(batch);
    }

    /** Writes the rows that the table does not hold. */
    public void write(Batch batch) {
        OffsetRanges marks = heldOf(batch.split());
        Batch rows = batch;
        if (batch.offsets().get(0) < marks.end()) {
            rows = picker.without(batch, marks::contains);
        }
        if (rows.size() > 0) {
            writer.write(rows);
            writtenOf(rows.split()).span(rows.offsets().get(0), rows.offsets().get(rows.size() - 1));
        }
    }

    /** Marks one record, whose row must then be given to {@link #writeAdmitted}, unless the table holds it. */
    public boolean admit(String split, long offset) {
        if (heldOf(split).contains(offset)) {
            return false;
        }
        Written offsets = writtenOf(split);
        offsets.span(offset, offset);
        if (++singleOffsets <= MOST_SINGLE_OFFSETS) {
            offsets.singles.add(offset);
        }
        return true;
    }

    /** Writes rows of any splits, in any order. */
    public void writeAdmitted(Batch batch) {
        writer.write(batch);
    }

    public boolean isFull() {
        return writer.isFull();
    }

    /** Empty if nothing was written since the last flush. */
    public Optional<SideStaged> flush() {
        if (written.isEmpty()) {
            return Optional.empty();
        }
        boolean singly = singleOffsets > 0 && singleOffsets <= MOST_SINGLE_OFFSETS;
        Map<String, OffsetRanges> marks = new HashMap<>();
        written.forEach((split, offsets) -> marks.put(
                split,
                singly
                        ? OffsetRanges.of(offsets.singles.build().toArray())
                        : OffsetRanges.between(offsets.lowest, offsets.highest + 1)
                                .minus(heldOf(split))));
        written.clear();
        singleOffsets = 0;
        return Optional.of(
                new SideStaged(side.route(), schema, table.destination(), marks, List.copyOf(writer.flush())));
    }

    /**
     * For a task that commits for itself: commits flushed output ahead of the task's own transaction.
     *
     * @param unstored the ranges of that transaction
     */
    public void commit(SideStaged output, List<SplitRange> unstored) {
        Position claimed = anchor.position();
        Map<String, Long> stored = new HashMap<>(claimed.source().offsets());
        unstored.forEach(range -> stored.put(range.split().id(), range.from()));
        // A split that the claim lacks was finished before it, or has been found since.
        SideTable.Floors floors = (split, generation) ->
                stored.getOrDefault(split, generation < claimed.generation() ? Long.MAX_VALUE : Long.MIN_VALUE);
        if (!table.commit(anchor, List.of(output), floors, null)) {
            throw new TransientException("a task of another generation has written to " + side.sink(), null);
        }
    }

    @Override
    public void close() {
        try (table) {
            writer.close();
        }
    }

    private OffsetRanges heldOf(String split) {
        return held.getOrDefault(split, OffsetRanges.NONE);
    }

    private Written writtenOf(String split) {
        return written.computeIfAbsent(split, unused -> new Written());
    }

    private static final class Written {
        final LongStream.Builder singles = LongStream.builder();
        long lowest = Long.MAX_VALUE;
        long highest = Long.MIN_VALUE;

        void span(long first, long last) {
            lowest = Math.min(lowest, first);
            highest = Math.max(highest, last);
        }
    }
}
