package dev.tidewater.text.internal;

import static dev.tidewater.text.internal.JsonSyntax.nextMember;
import static dev.tidewater.text.internal.JsonSyntax.peek;

import dev.tidewater.BadRecordException;
import dev.tidewater.text.internal.Sightings.Member;
import dev.tidewater.text.internal.Sightings.Sighting;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Walks over a message beside the {@link Sightings} so far. Methods return the index after the value that they take. */
final class JsonSurvey {
    private static final long PINNED = Shapes.of(BaseType.DECLARED);

    /** The first field of the last message that told something new. */
    @Nullable
    Place news;

    /** The object that it was in. */
    @Nullable
    Place newsWithin;

    private final ShapeReader shapes = new ShapeReader();
    private final Collection<String> closed;
    private final int maxColumns;
    private Mode mode = Mode.LOOK;
    private long objects;

    enum Mode {
        /** Only finds out whether there is news. */
        LOOK,
        /** Records, and refuses a key that is given twice. */
        CHECK,
        /** Records a message that has been checked, and so cannot fail half-way. */
        RECORD
    }

    JsonSurvey(Collection<String> closed, int maxColumns) {
        this.closed = closed;
        this.maxColumns = maxColumns;
    }

    /** Takes the index of a message's opening brace. */
    void walk(Mode newMode, Sightings root, byte[] bytes, int from, int to) {
        mode = newMode;
        news = null;
        newsWithin = null;
        JsonSyntax.requireEnd(bytes, object(root, bytes, from, to), to, "object");
    }

    private int object(Sightings seen, byte[] bytes, int from, int limit) {
        long object = ++objects;
        Member previous = null;
        int at = nextMember(bytes, from, limit, true, '}');
        for (int position = 0; at >= 0; position++) {
            int key = JsonSyntax.openKey(bytes, at, limit);
            Member member = previous == null ? seen.first : previous.next;
            if (member != null && spells(member.spelling, bytes, key, limit)) {
                at = JsonSyntax.skipColon(bytes, key + member.spelling.length, limit);
            } else {
                member = lookUp(seen, previous, bytes, key, limit);
                at = JsonSyntax.skipKey(bytes, at, limit);
            }
            if (member == null) {
                at = shapes.skip(seen.place.depth + 1, bytes, at, limit);
            } else if (mode == Mode.CHECK && member.lastObject == object) {
                throw new BadRecordException("field '" + member.place.path + "' is given twice");
            } else {
                member.lastObject = object;
                at = value(seen, member, position, bytes, at, limit);
                previous = member;
            }
            at = nextMember(bytes, at, limit, false, '}');
        }
        return ~at;
    }

    private static boolean spells(byte[] spelling, byte[] bytes, int from, int limit) {
        int same = 0;
        while (same < spelling.length && from + same < limit && spelling[same] == bytes[from + same]) {
            same++;
        }
        return same == spelling.length;
    }

    /** Finds or adds the member of a key that was not foreseen; null if its value is to be skipped. */
    private @Nullable Member lookUp(Sightings seen, @Nullable Member previous, byte[] bytes, int from, int limit) {
        String key = shapes.text(bytes, from, limit);
        int keyEnd = shapes.end;
        Member member = seen.find(key);
        if (member == null) {
            int value = JsonSyntax.skipColon(bytes, keyEnd, limit);
            if (!seen.hasRoomFor(key)
                    || shapes.skipEmpty(seen.place.depth + 1, bytes, value, limit) != ShapeReader.NOT_EMPTY) {
                return null;
            }
            Place place = seen.place.child(key);
            checkLimits(seen.place, place, key);
            note(seen.place, place);
            if (mode == Mode.LOOK) {
                return null;
            }
            member = seen.add(key);
        }
        if (member.spelling.length == 0) {
            member.spelling = Arrays.copyOfRange(bytes, from, keyEnd);
        }
        if (previous == null) {
            seen.first = member;
        } else {
            previous.next = member;
        }
        return member;
    }

    private void checkLimits(Place object, Place field, String key) {
        if (key.length() > Inference.MAX_KEY_LENGTH) {
            throw new BadRecordException((object.depth == 0 ? "the message" : "field '" + object.path + "'")
                    + " has a key of " + key.length() + " characters, and the limit for a column is "
                    + Inference.MAX_KEY_LENGTH + ". " + object.foldingAdvice());
        }
        if (field.depth > Inference.MAX_DEPTH) {
            throw new BadRecordException("field '" + field.path + "' is nested more than " + Inference.MAX_DEPTH
                    + " levels deep, which is the limit for a column. To keep an object in one column, add"
                    + " .asText(\"" + object.field + "\") to the format, or the same for a field further out.");
        }
        if (object.depth > 0 && closed.contains(object.path)) {
            throw tooManyColumns(object, field, maxColumns);
        }
    }

    static BadRecordException tooManyColumns(Place object, Place field, int maxColumns) {
        return new BadRecordException("field '" + field.path + "' needs a new column, but the messages have more"
                + " fields than the limit of " + maxColumns + " columns. " + object.foldingAdvice()
                + " To raise the limit, add .maxColumns(...).");
    }

    private int value(Sightings seen, Member member, int position, byte[] bytes, int at, int limit) {
        if (peek(bytes, at, limit) == 'n') {
            return JsonSyntax.skipNull(bytes, at, limit);
        }
        Place place = member.place;
        long shape = place.isPinned() ? PINNED : shapes.of(place, bytes, at, limit);
        int end = shape == PINNED ? shapes.skip(place.depth, bytes, at, limit) : shapes.end;
        Sighting sighting = member.find(shape);
        if (sighting == null || (sighting.column() == Sighting.NEW && position < member.position)) {
            int column = member.columnFor(shape);
            if (column == Sighting.NEW) {
                int emptyEnd = shapes.skipEmpty(place.depth, bytes, at, limit);
                if (emptyEnd != ShapeReader.NOT_EMPTY) {
                    return emptyEnd;
                }
                note(seen.place, place);
                if (mode == Mode.LOOK) {
                    return shapes.skip(place.depth, bytes, at, limit);
                }
                member.position = Math.min(member.position, position);
            }
            sighting = sighting == null ? member.add(shape, column) : sighting;
        }
        Sightings fields = sighting.fields();
        return fields == null ? end : structs(fields, Shapes.levels(shape), bytes, at, limit);
    }

    /** Visits the structs that lie within so many lists and maps. The value's shape has shown that all else is null. */
    private int structs(Sightings fields, int levels, byte[] bytes, int from, int limit) {
        if (bytes[from] == 'n') {
            return JsonSyntax.skipNull(bytes, from, limit);
        }
        if (levels == 0) {
            return object(fields, bytes, from, limit);
        }
        boolean map = bytes[from] == '{';
        int closer = map ? '}' : ']';
        int at = nextMember(bytes, from, limit, true, closer);
        while (at >= 0) {
            at = structs(fields, levels - 1, bytes, map ? JsonSyntax.skipKey(bytes, at, limit) : at, limit);
            at = nextMember(bytes, at, limit, false, closer);
        }
        return ~at;
    }

    private void note(Place object, Place field) {
        if (news == null) {
            news = field;
            newsWithin = object;
        }
    }
}
