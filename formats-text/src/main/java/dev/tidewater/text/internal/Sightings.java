package dev.tidewater.text.internal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What the objects at one place have held. All of it is a set or a minimum, so that neither the order of the messages
 * nor their repetition makes a difference.
 */
final class Sightings {
    private static final Comparator<String> SHORTEST_FIRST =
            (a, b) -> a.length() != b.length() ? a.length() - b.length() : a.compareTo(b);

    final Place place;
    final Known known;
    /** The member that an object began with last time. */
    @Nullable
    Member first;

    private final Map<String, Member> knownMembers = new HashMap<>();
    // To bound memory, only the shortest keys are kept, one more than can get columns. Which those are does not depend
    // on the order, and a key that is among them in the end was never dropped, so all of its values have been seen.
    private final TreeMap<String, Member> newMembers = new TreeMap<>(SHORTEST_FIRST);
    private final int maxColumns;

    Sightings(Place place, Known known, int maxColumns) {
        this.place = place;
        this.known = known;
        this.maxColumns = maxColumns;
    }

    /** The member of a key that has a column, or has had a value. */
    @Nullable
    Member find(String key) {
        if (known.of(key).isEmpty()) {
            return newMembers.get(key);
        }
        Member member = knownMembers.get(key);
        if (member == null) {
            member = new Member(key);
            knownMembers.put(key, member);
        }
        return member;
    }

    boolean hasRoomFor(String key) {
        return newMembers.size() <= maxColumns || SHORTEST_FIRST.compare(key, newMembers.lastKey()) < 0;
    }

    Member add(String key) {
        if (newMembers.size() > maxColumns) {
            newMembers.pollLastEntry().getValue().next = null;
        }
        Member member = new Member(key);
        newMembers.put(key, member);
        return member;
    }

    int newKeys() {
        return newMembers.size();
    }

    /** By the earliest place in an object at which each had something new, then by key. */
    List<Member> members(boolean withNewKeys) {
        List<Member> members = new ArrayList<>(knownMembers.values());
        if (withNewKeys) {
            members.addAll(newMembers.values());
        }
        members.sort(
                (a, b) -> a.position != b.position ? Integer.compare(a.position, b.position) : a.key.compareTo(b.key));
        return members;
    }

    /** The known columns of one struct, by key. It is shared by all sightings of that struct. */
    static final class Known {
        final List<KnownColumn> columns;

        private final Map<String, List<Integer>> indexes = new HashMap<>();
        private final @Nullable Known[] inner;

        Known(List<KnownColumn> columns) {
            this.columns = columns;
            this.inner = new Known[columns.size()];
            for (int i = 0; i < columns.size(); i++) {
                indexes.computeIfAbsent(columns.get(i).key(), key -> new ArrayList<>())
                        .add(i);
            }
        }

        List<Integer> of(String key) {
            return indexes.getOrDefault(key, List.of());
        }

        private Known within(int index) {
            Known known = inner[index];
            if (known == null) {
                known = new Known(columns.get(index).fields());
                inner[index] = known;
            }
            return known;
        }
    }

    /**
     * A shape that a field has had.
     *
     * @param column the index of the known column that holds it, or {@link #NEW}
     * @param fields what its structs have held, unless they are kept as text
     */
    record Sighting(long shape, int column, @Nullable Sightings fields) {
        static final int NEW = -1;
    }

    /** One key of these objects. */
    final class Member {
        final String key;
        final Place place;
        final List<Sighting> sightings = new ArrayList<>();
        int position = Integer.MAX_VALUE;

        /** How messages spell the key, with its closing quote; empty until that is known. */
        byte[] spelling = {};
        /** The member that followed last time. */
        @Nullable
        Member next;

        long lastObject;

        private Member(String key) {
            this.key = key;
            this.place = Sightings.this.place.child(key);
        }

        @Nullable
        Sighting find(long shape) {
            for (int i = 0; i < sightings.size(); i++) {
                if (sightings.get(i).shape == shape) {
                    return sightings.get(i);
                }
            }
            return null;
        }

        /** The first known column that holds such a value, or {@link Sighting#NEW}. */
        int columnFor(long shape) {
            for (int index : known.of(key)) {
                KnownColumn column = known.columns.get(index);
                if ((place.isPinned() || Shapes.holds(column.type(), shape)) && column.isInUse(place)) {
                    return index;
                }
            }
            return Sighting.NEW;
        }

        Sighting add(long shape, int column) {
            Sightings fields = null;
            if (Shapes.base(shape) == BaseType.STRUCT && !Shapes.isOpen(shape)) {
                if (column == Sighting.NEW) {
                    fields = new Sightings(place.innermost(shape), new Known(List.of()), maxColumns);
                } else if (known.columns.get(column).base() == BaseType.STRUCT) {
                    fields = new Sightings(place.innermost(shape), known.within(column), maxColumns);
                }
            }
            Sighting sighting = new Sighting(shape, column, fields);
            int at = 0;
            while (at < sightings.size() && sightings.get(at).shape < shape) {
                at++;
            }
            sightings.add(at, sighting);
            return sighting;
        }

        /** The types that the values without a column ask for, less each one whose values the others hold too. */
        Set<Long> newTypes() {
            Set<Long> types = new TreeSet<>();
            for (Sighting sighting : sightings) {
                if (sighting.column == Sighting.NEW) {
                    types.add(Shapes.preferred(sighting.shape));
                }
            }
            for (Long type : List.copyOf(types)) {
                types.remove(type);
                if (!holdAll(types)) {
                    types.add(type);
                }
            }
            return types;
        }

        private boolean holdAll(Set<Long> types) {
            for (Sighting sighting : sightings) {
                boolean held = sighting.column != Sighting.NEW;
                for (long type : types) {
                    held |= Shapes.holds(type, sighting.shape);
                }
                if (!held) {
                    return false;
                }
            }
            return true;
        }
    }
}
