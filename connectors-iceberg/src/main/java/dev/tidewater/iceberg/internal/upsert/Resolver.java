package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Applies a commit's changes to the index, one after another. Each that wins deletes the rows of its key. */
final class Resolver {
    private final TableIndex index;
    private final TableView view;
    private final Draft draft;
    private final Truncates truncates;
    private final RemovedKeys removed;
    private final boolean marksDeletes;
    private final IncompleteRows incomplete;
    private @Nullable Patches patches;

    // Of the key that was looked up last: its entry, its rows, and the latest of them with its ordering value.
    private final Entry entry = new Entry();
    private final LongColumn rows = new LongColumn();
    private final Slice latestOrder = new Slice();
    private long latest;

    /** The values of a patch or a soft delete. */
    private record Partial(List<Column> columns, int row, BitSet keeps) {}

    Resolver(
            TableIndex index,
            TableView view,
            Draft draft,
            Truncates truncates,
            RemovedKeys removed,
            UpsertColumns columns) {
        this.index = index;
        this.view = view;
        this.draft = draft;
        this.truncates = truncates;
        this.removed = removed;
        this.marksDeletes = columns.softDeleteColumn() != null;
        this.incomplete = new IncompleteRows(view.metadata().schema(), columns.allowsIncompleteRows());
    }

    void apply(List<StagedChanges> staged) {
        Map<StagedChanges, LongUnaryOperator> places = new HashMap<>();
        ChangeReader.read(
                staged,
                view.table().io(),
                (from, split, block) -> apply(
                        block, split, from, places.computeIfAbsent(from, changes -> draft.places(changes.files))));
        incomplete.requireNone();
        if (patches != null) {
            patches.write();
        }
    }

    private void apply(ChangeBlock block, String split, StagedChanges from, LongUnaryOperator places) {
        PartialRows partials = block.kept.size() == 0
                ? null
                : new PartialRows(block, from.fileSchema, view.metadata().schema());
        int nextPartial = 0;
        Slice key = new Slice();
        Slice order = new Slice();
        for (int row = 0; row < block.kinds.size(); row++) {
            int kind = block.kinds.get(row);
            long ticket = block.tickets.get(row);
            index.keys.lookAhead(block.keys, row);
            key.view(block.keys, row);
            order.view(block.orders, row);
            if (kind == ChangeBlock.ROW) {
                set(key, order, places.applyAsLong(ticket));
                continue;
            }
            Partial partial = null;
            if (partials != null && (kind == ChangeBlock.PATCH || marksDeletes)) {
                partial = new Partial(
                        partials.columns, nextPartial, partials.keeps(nextPartial++, kind != ChangeBlock.PATCH));
            }
            if (kind == ChangeBlock.PATCH) {
                patch(key, order, Objects.requireNonNull(partial), split, ticket);
            } else if (kind == ChangeBlock.DELETE) {
                Slice unheld = delete(key, order, partial);
                if (unheld != null) {
                    removed.add(key, unheld, split, ticket);
                }
            } else {
                truncates.add(split, ticket, order);
                truncate(order, partial, split, ticket);
            }
        }
    }

    private void set(Slice key, Slice order, long place) {
        if (wins(key, order)) {
            if (latest == Entry.NOWHERE) {
                removed.requireNotLate(order);
            }
            replace(key, place, order);
            incomplete.remove(key);
        } else {
            draft.deleteRow(place);
        }
    }

    private void patch(Slice key, Slice order, Partial partial, String split, long offset) {
        if (!wins(key, order)) {
            return;
        }
        if (latest == Entry.NOWHERE) {
            removed.requireNotLate(order);
            incomplete.add(key, partial.keeps, split, offset);
        } else {
            incomplete.narrow(key, partial.keeps);
        }
        replaceWithPatch(key, order, partial);
    }

    /** Returns the delete's ordering value if it has one that no row now holds. */
    private @Nullable Slice delete(Slice key, Slice order, @Nullable Partial mark) {
        if (!wins(key, order)) {
            return null;
        }
        Slice remembered = order.isMissing() ? latestOrder : order;
        if (mark != null && latest != Entry.NOWHERE) {
            replaceWithPatch(key, remembered, mark);
        } else if (latest != Entry.NOWHERE || !order.isMissing()) {
            // A view of the index does not outlast a change to it.
            Slice unheld = remembered.isMissing() ? null : Slice.of(remembered.copy());
            replace(key, Entry.NOWHERE, remembered);
            incomplete.remove(key);
            return unheld;
        }
        return null;
    }

    // File by file, so that the rows which are marked together are also read together.
    private void truncate(Slice order, @Nullable Partial mark, String split, long offset) {
        if (patches != null) {
            patches.write();
        }
        index.forEachLiveKey(view, key -> {
            Slice unheld = delete(key, order, mark);
            // A truncate's own ordering value is kept once, for all keys.
            if (unheld != null && order.isMissing()) {
                removed.add(key, unheld, split, offset);
            }
        });
    }

    /** Looks the key up, and returns whether a change with this ordering value is the latest so far. */
    private boolean wins(Slice key, Slice order) {
        index.keys.get(key, entry);
        rows.clear();
        latest = Entry.NOWHERE;
        latestOrder.clear();
        if (entry.place == Entry.NOWHERE) {
            latestOrder.view(entry.order);
        }
        noteRow(entry);
        for (int i = 0; i < entry.duplicates; i++) {
            Entry duplicate = new Entry();
            index.keys.get(TableIndex.duplicateOf(key, i), duplicate);
            noteRow(duplicate);
        }
        return order.isMissing() || !(order.isBelow(latestOrder) || truncates.covers(order));
    }

    private void noteRow(Entry found) {
        if (Patches.isWaiting(found.place) || index.files.isLive(found.place)) {
            rows.append(found.place);
            if (latest == Entry.NOWHERE || !found.order.isBelow(latestOrder)) {
                latest = found.place;
                latestOrder.view(found.order);
            }
        }
    }

    private void replaceWithPatch(Slice key, Slice order, Partial partial) {
        if (patches == null) {
            patches = new Patches(index, view, draft);
        }
        replace(key, patches.add(key, partial.columns, partial.row, partial.keeps, latest), order);
        if (patches.areMany()) {
            patches.write();
        }
    }

    private void replace(Slice key, long place, Slice order) {
        draft.remember(key, entry);
        for (int i = 0; i < rows.size(); i++) {
            if (patches != null && Patches.isWaiting(rows.get(i))) {
                patches.delete(rows.get(i));
            } else {
                draft.deleteRow(rows.get(i));
            }
        }
        index.keys.put(key, entry.set(place, order, 0));
    }
}
