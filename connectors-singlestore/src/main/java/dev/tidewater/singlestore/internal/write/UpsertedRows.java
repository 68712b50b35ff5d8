package dev.tidewater.singlestore.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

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
    private final BytesColumn scratch = RowEncoder.newText();
    private final Map<ByteBuffer, List<Change>> held = new LinkedHashMap<>();
    private boolean hasStage;
    private boolean truncated;
    private long heldBytes;
    private long appliedBytes;

    private record Keyed(ByteBuffer key, Change change) {}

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
        statements = new UpsertStatements(plan, keys, orderField, upsert.softDeleteColumn());
    }

    @Override
    public void add(Batch batch) {
        encoder.begin(batch);
        List<Keyed> taken = new ArrayList<>(batch.size());
        boolean truncates = false;
        for (int row = 0; row < batch.size(); row++) {
            Changes.Kind kind = changes.kind(batch, row);
            if (kind == Changes.Kind.TRUNCATE) {
                truncates = true;
                taken.clear();
            } else {
                taken.add(encode(batch, row, kind == Changes.Kind.DELETE));
            }
        }
        if (truncates) {
            truncated = true;
            forget();
        }
        for (Keyed keyed : taken) {
            keyed.change.addTo(held.computeIfAbsent(keyed.key, key -> new ArrayList<>(1)));
            heldBytes += keyed.change.line().length + keyed.key.capacity() + BYTES_PER_CHANGE;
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

    private Keyed encode(Batch batch, int row, boolean isDelete) {
        BitSet kept = isDelete ? NO_FIELDS : keptFields(batch, row);
        Object order = orderField < 0 ? null : JavaValues.get(column(batch, orderField), row);
        if (orderField >= 0 && order == null && !isDelete) {
            throw batch.badRecord(row, "column '" + nameOf(orderField) + "' is null, and it orders the changes");
        }
        int end = 0;
        for (int field = keys.nextSetBit(0); field >= 0; field = keys.nextSetBit(field + 1)) {
            end = encoder.write(field, batch, row, scratch, end);
            if (scratch.bytes()[Math.max(0, end - 2)] == ' ') {
                throw batch.badRecord(
                        row, "key '" + nameOf(field) + "' ends in a space, which the server ignores in a key");
            }
        }
        ByteBuffer key = ByteBuffer.wrap(Arrays.copyOf(scratch.bytes(), end));
        end = 0;
        for (int field = 0; field < plan.fields().size(); field++) {
            boolean given = keys.get(field) || (field == orderField ? order != null : !isDelete && !kept.get(field));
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
        Map<Step, Integer> steps = held.isEmpty() ? Map.of() : stage();
        transaction.lock();
        if (truncated) {
            session.run("DELETE FROM " + plan.target().name().sql());
            truncated = false;
        }
        steps.entrySet().stream()
                .sorted(Comparator.comparingInt(step -> step.getKey().round))
                .forEach(step ->
                        statements.apply(step.getKey().effect, step.getValue()).forEach(session::store));
        if (!steps.isEmpty()) {
            session.run(statements.clearStage());
        }
        forget();
    }

    /** Loads the held changes, each with the number of the step that applies it. */
    private Map<Step, Integer> stage() {
        Map<Step, Integer> steps = new LinkedHashMap<>();
        try (Loader loader = new Loader(session, plan.target().compression(), statements.load())) {
            for (List<Change> ofKey : held.values()) {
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
