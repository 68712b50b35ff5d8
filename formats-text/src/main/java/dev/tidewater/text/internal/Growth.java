package dev.tidewater.text.internal;

import dev.tidewater.text.internal.Sightings.Member;
import dev.tidewater.text.internal.Sightings.Sighting;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decides which columns to add for what has been sighted. It changes neither the sightings nor what was known. */
final class Growth {
    private final Sightings root;
    private final Set<String> closed;
    /** How many more columns the limit allows. */
    private int room;
    /** Of the objects that were counted, the one with the most new keys. */
    private Sightings widest;

    Growth(Sightings root, Learned before, int room) {
        this.root = root;
        this.closed = new TreeSet<>(before.closed());
        this.room = room;
        this.widest = root;
    }

    boolean isPastLimit() {
        widest = root;
        return count(root) > room;
    }

    /** After {@link #isPastLimit()}, the object with the most new keys. */
    Place widest() {
        return widest.place;
    }

    /**
     * Past the limit, an object with more new keys than the message has is likely a map. It gets none of them, and so
     * leaves no columns behind once the user has said so. What room is left goes to the first fields.
     */
    Learned grow() {
        while (isPastLimit() && widest != root) {
            closed.add(widest.place.path);
        }
        return new Learned(ColumnNames.assign(columns(root), root.place), closed);
    }

    private boolean isOpen(Sightings object) {
        return object == root || !closed.contains(object.place.path);
    }

    private int count(Sightings object) {
        if (isOpen(object) && object.newKeys() > widest.newKeys()) {
            widest = object;
        }
        int count = 0;
        for (Member member : object.members(isOpen(object))) {
            for (Sighting sighting : member.sightings) {
                Sightings fields = sighting.fields();
                count += sighting.column() != Sighting.NEW && fields != null ? count(fields) : 0;
            }
            for (long type : member.newTypes()) {
                Sightings fields = fields(member, type);
                count += fields != null ? count(fields) : widened(object, member) == Sighting.NEW ? 1 : 0;
            }
        }
        return count;
    }

    private List<KnownColumn> columns(Sightings object) {
        List<KnownColumn> columns = new ArrayList<>(object.known.columns);
        for (Member member : object.members(isOpen(object))) {
            for (Sighting sighting : member.sightings) {
                Sightings fields = sighting.fields();
                if (sighting.column() != Sighting.NEW && fields != null) {
                    columns.set(
                            sighting.column(), columns.get(sighting.column()).withFields(columns(fields)));
                }
            }
            for (long type : member.newTypes()) {
                add(columns, object, member, type);
            }
        }
        return columns;
    }

    private void add(List<KnownColumn> columns, Sightings object, Member member, long type) {
        KnownColumn column = member.place.isPinned()
                ? KnownColumn.pinned(member.key, member.place)
                : new KnownColumn(member.key, "", type, "", List.of());
        Sightings fields = fields(member, type);
        int widened = widened(object, member);
        if (widened != Sighting.NEW) {
            columns.set(widened, column.named(columns.get(widened).name()));
        } else if (fields != null) {
            List<KnownColumn> inner = columns(fields);
            if (!inner.isEmpty()) {
                columns.add(column.withFields(inner));
            }
        } else if (room > 0) {
            room--;
            columns.add(column);
        }
    }

    private static @Nullable Sightings fields(Member member, long type) {
        Sighting sighting = member.find(type);
        return sighting == null ? null : sighting.fields();
    }

    /** The index of the column that widens to the type that the user has chosen, or {@link Sighting#NEW}. */
    private static int widened(Sightings object, Member member) {
        for (int index : object.known.of(member.key)) {
            if (member.place.pin != null && object.known.columns.get(index).widensTo(member.place.pin.type())) {
                return index;
            }
        }
        return Sighting.NEW;
    }
}
