package dev.tidewater.singlestore.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.spi.Changes;
import dev.tidewater.spi.Upsert;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers changes by key, loads what is left of them into a temporary table, and applies that by joins. A load has no
 * order, so each statement meets a key at most once. Tasks apply their changes one at a time, while they hold the
 * position: large updates lock whole partitions, and SingleStore detects no deadlocks.
 */
final class UpsertedRows implements Rows {
    private static final long MOST_HELD_BYTES = 64L << 20;
    // The objects around a line: the change, its key, its list and the map's entry.
    private static final int BYTES_PER_CHANGE = 240;
    private static final BitSet NO_FIELDS = new BitSet();

    private final LoadPlan plan;
    private final Session session;
    private final Transaction transaction;
    private final LongSupplier memoryLimit;
    private final RowEncoder encoder;
    private final Changes changes;
    private final UpsertStatements statements;
    private final BitSet keys = new BitSet();
    private final int orderField;
    private final Change.Action deletion;
    private final boolean allowsIncompleteRows;
    private final BytesColumn scratch = RowEncoder.newText();
    private final Map<ByteBuffer, List<Change>> held = new LinkedHashMap<>();
    private boolean hasStage;
    private long heldBytes;
    private long appliedBytes;

    /** A truncate has no key. */
    private record Keyed(@Nullable ByteBuffer key, Change change) {}

    private record Step(int round, Change.Effect effect) {}

    UpsertedRows(LoadPlan plan, Upsert upsert, Session session, Transaction transaction, LongSupplier memoryLimit) {
        this.plan = plan;
        this.session = session;
        this.transaction = transaction;
        this.memoryLimit = memoryLimit;
        encoder = new RowEncoder(plan);
        changes = new Changes(plan.input());
        upsert.keys().forEach(key -> keys.set(fieldNamed(key)));
        orderField = upsert.orderedBy() == null ? -1 : fieldNamed(upsert.orderedBy());
        deletion = upsert.softDeleteColumn() == null ? Change.Action.DELETE : Change.Action.MARK_DELETED;
        allowsIncompleteRows =
                Objects.requireNonNull(plan.target().mode().upsert()).allowsIncompleteRows();
        statements = new UpsertStatements(plan, keys, orderField, upsert.softDeleteColumn());
    }

    @Override
    public void add(Batch batch) {
        encoder.begin(batch);
        List<Keyed> taken = new ArrayList<>(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            taken.add(encode(batch, row, changes.kind(batch, row)));
        }
        for (int row = 0; row < batch.size(); row++) {
            ByteBuffer key = taken.get(row).key;
            Change change = taken.get(row).change;
            if (key == null) {
                truncate(change, batch.split(), batch.offsets().get(row));
            } else {
                change.addTo(held.computeIfAbsent(key, unused -> new ArrayList<>(1)));
                heldBytes += change.line().length + key.capacity() + BYTES_PER_CHANGE;
            }
        }
        // A source may give more in one go than fits, and an engine need not commit when asked.
        if (heldBytes >= 2 * budget()) {
            apply();
        }
    }

    @Override
    public boolean isFull() {
        return heldBytes >= budget() || appliedBytes > 0;
    }

    @Override
    public long finish() {
        apply();
        long bytes = appliedBytes;
        appliedBytes = 0;
        return bytes;
    }

    @Override
    public void close() {
        forget();
    }

    private Keyed encode(Batch batch, int row, Changes.Kind kind) {
        boolean isTruncate = kind == Changes.Kind.TRUNCATE;
        boolean isDelete = isTruncate || kind == Changes.Kind.DELETE;
        BitSet kept = isDelete ? NO_FIELDS : keptFields(batch, row);
        Object order = orderField < 0 ? null : JavaValues.get(column(batch, orderField), row);
        if (orderField >= 0 && order == null && !isDelete) {
            throw batch.badRecord(row, "column '" + nameOf(orderField) + "' is null, and it orders the changes");
        }
        int end = 0;
        for (int field = keys.nextSetBit(0); field >= 0 && !isTruncate; field = keys.nextSetBit(field + 1)) {
            end = encoder.write(field, batch, row, scratch, end);
            if (scratch.bytes()[Math.max(0, end - 2)] == ' ') {
                throw batch.badRecord(
                        row, "key '" + nameOf(field) + "' ends in a space, which the server ignores in a key");
            }
        }
        ByteBuffer key = isTruncate ? null : ByteBuffer.wrap(Arrays.copyOf(scratch.bytes(), end));
        end = 0;
        for (int field = 0; field < plan.fields().size(); field++) {
            boolean given =
                    field == orderField ? order != null : keys.get(field) ? !isTruncate : !isDelete && !kept.get(field);
            end = given ? encoder.write(field, batch, row, scratch, end) : RowEncoder.writeNull(scratch, end);
        }
        Change.Effect effect = new Change.Effect(isDelete ? deletion : Change.Action.SET, kept, order != null);
        return new Keyed(key, new Change(effect, order, Arrays.copyOf(scratch.bytes(), end)));
    }

    private BitSet keptFields(Batch batch, int row) {
        List<String> names = changes.unchanged(batch, row);
        if (names.isEmpty()) {
            return NO_FIELDS;
        }
        BitSet kept = new BitSet();
        // A step of the pipeline may have dropped the column.
        names.stream().mapToInt(this::fieldNamed).filter(field -> field >= 0).forEach(kept::set);
        return kept;
    }

    private void apply() {
        // Creating a table would commit an open transaction.
        if (!hasStage) {
            session.run(statements.useDatabase());
            session.run(statements.createStage());
            hasStage = true;
        }
        transaction.begin();
        Map<Step, Integer> steps = held.isEmpty() ? Map.of() : stage(held.values());
        transaction.lock();
        steps.entrySet().stream()
                .sorted(Comparator.comparingInt(step -> step.getKey().round))
                .forEach(step -> apply(step.getKey().effect, step.getValue()));
        if (!steps.isEmpty()) {
            session.run(statements.clearStage());
        }
        forget();
    }

    private void apply(Change.Effect effect, int step) {
        long inserted = 0;
        for (String statement : statements.apply(effect, step)) {
            inserted = session.store(statement);
        }
        if (inserted > 0 && !effect.kept().isEmpty() && !allowsIncompleteRows) {
            throw refusal("a change keeps the stored value of column '"
                    + nameOf(effect.kept().nextSetBit(0))
                    + "', and its key has no row. Start the pipeline again once the source has sent the whole row or"
                    + " its delete. To store the column's default in its place, add .allowIncompleteRows() to the"
                    + " table.");
        }
    }

    // Tasks commit apart, so another split's rows may be stored too early for it, or too late, whatever their order.
    private void truncate(Change change, String split, long offset) {
        boolean ordered = change.effect().ordered();
        if (!ordered && deletion == Change.Action.DELETE) {
            forget();
        }
        apply();
        if (!Set.of(split).containsAll(transaction.splits())) {
            throw refusal("the truncate at " + split + ", offset " + offset + ", cannot be put in order with the"
                    + " changes of the source's other splits. Read a topic of one partition, or move the pipeline's"
                    + " position past it.");
        }
        if (ordered) {
            stage(List.of(List.of(change)));
        }
        session.store(statements.truncate(ordered));
        session.run(statements.clearStage());
        // The transaction now holds the position, so it asks for a commit.
        appliedBytes += change.line().length;
    }

    private PipelineException refusal(String reason) {
        session.rollBack();
        return new PipelineException("Cannot write to table " + plan.target().name() + ": " + reason);
    }

    /** Loads changes, each with the number of the step that applies it. */
    private Map<Step, Integer> stage(Collection<List<Change>> byKey) {
        Map<Step, Integer> steps = new LinkedHashMap<>();
        try (Loader loader = new Loader(session, plan.target().compression(), statements.load())) {
            for (List<Change> ofKey : byKey) {
                for (int round = 0; round < ofKey.size(); round++) {
                    Change change = ofKey.get(round);
                    int step = steps.computeIfAbsent(new Step(round, change.effect()), added -> steps.size());
                    byte[] last = (step + "\n").getBytes(UTF_8);
                    BytesColumn text = loader.text();
                    int end = text.writeAt(text.nextStart(), change.line(), 0, change.line().length);
                    text.endRow(text.writeAt(end, last, 0, last.length));
                    loader.added(1);
                }
            }
            loader.finish();
            appliedBytes += loader.bytes();
        }
        return steps;
    }

    private void forget() {
        held.clear();
        heldBytes = 0;
    }

    private long budget() {
        return Math.min(MOST_HELD_BYTES, memoryLimit.getAsLong() / 2);
    }

    private Column column(Batch batch, int field) {
        return batch.columns().get(plan.fields().get(field).index());
    }

    private String nameOf(int field) {
        return plan.fields().get(field).source().name();
    }

    private int fieldNamed(String name) {
        return IntStream.range(0, plan.fields().size())
                .filter(field -> nameOf(field).equals(name))
                .findFirst()
                .orElse(-1);
    }
}
