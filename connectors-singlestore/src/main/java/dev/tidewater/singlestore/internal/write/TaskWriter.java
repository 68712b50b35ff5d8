package dev.tidewater.singlestore.internal.write;

import dev.tidewater.column.Batch;
import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransactionalWriter;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.Upsert;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Commits one task's rows with its offsets, if it still holds their splits in the stored generation. */
final class TaskWriter implements TransactionalWriter, Rows.Transaction {
    private final String id = UUID.randomUUID().toString();
    private final Guard guard = new Guard();
    private final Session session;
    private final Positions positions;
    private final Target target;
    private final String pipeline;
    private final Rows rows;
    private long generation;
    private boolean inTransaction;
    private Positions.@Nullable Entry locked;

    TaskWriter(LoadPlan plan, String pipeline, LongSupplier memoryLimit) {
        target = plan.target();
        this.pipeline = pipeline;
        session = target.session();
        positions = new Positions(session, target.name(), pipeline);
        Upsert upsert = plan.upsert();
        rows = upsert == null
                ? new AppendedRows(plan, session, this)
                : new UpsertedRows(plan, upsert, session, this, memoryLimit);
    }

    @Override
    public Map<String, Long> take(long newGeneration, List<SplitRange> ranges) {
        return guard.call(() -> {
            generation = newGeneration;
            if (locked != null) {
                return hold(locked, ranges);
            }
            if (!inTransaction) {
                return take(session, ranges);
            }
            // The writer's own session is in the middle of a load.
            try (Session second = target.session()) {
                return take(second, ranges);
            }
        });
    }

    @Override
    public void write(Batch batch) {
        guard.run(() -> {
            try {
                rows.add(batch);
            } catch (PositionConflictException e) {
                throw new TransientException("a task was fenced by a later claim", e);
            }
        });
    }

    @Override
    public boolean isFull() {
        return rows.isFull();
    }

    @Override
    public long commit(List<SplitRange> ranges, Map<String, String> sourceIdentity) {
        return guard.call(() -> {
            long bytes = rows.finish();
            Positions.Entry stored = Objects.requireNonNull(locked);
            SourcePosition source = stored.position().source();
            Map<String, Long> ends = new HashMap<>();
            for (SplitRange range : ranges) {
                String split = range.split().id();
                if (!id.equals(stored.holders().get(split))
                        || source.offsets().getOrDefault(split, range.from()) != range.from()) {
                    throw positions.conflict();
                }
                ends.put(split, range.to());
            }
            positions.write(stored.position().withSource(source.with(sourceIdentity, ends)), stored.holders());
            session.commit();
            inTransaction = false;
            locked = null;
            return bytes;
        });
    }

    @Override
    public void begin() {
        if (!inTransaction) {
            session.begin();
            inTransaction = true;
        }
    }

    @Override
    public void lock() {
        begin();
        if (locked == null) {
            locked = lockOwn(positions);
        }
    }

    @Override
    public Set<String> splits() {
        Positions.Entry stored = Objects.requireNonNull(locked);
        Set<String> splits = new HashSet<>(stored.holders().keySet());
        splits.addAll(stored.position().source().offsets().keySet());
        return splits;
    }

    @Override
    public void close() {
        rows.close();
        session.close();
    }

    private Map<String, Long> take(Session free, List<SplitRange> ranges) {
        Positions row = new Positions(free, target.name(), pipeline);
        free.begin();
        Positions.Entry stored = lockOwn(row);
        Map<String, Long> offsets = hold(stored, ranges);
        row.write(stored.position(), stored.holders());
        free.commit();
        return offsets;
    }

    private Map<String, Long> hold(Positions.Entry stored, List<SplitRange> ranges) {
        Map<String, Long> offsets = new HashMap<>();
        for (SplitRange range : ranges) {
            String split = range.split().id();
            stored.holders().put(split, id);
            Optional.ofNullable(stored.position().source().offsets().get(split))
                    .ifPresent(offset -> offsets.put(split, offset));
        }
        return offsets;
    }

    private Positions.Entry lockOwn(Positions row) {
        return row.lock()
                .filter(entry -> entry.position().generation() == generation)
                .orElseThrow(row::conflict);
    }
}
