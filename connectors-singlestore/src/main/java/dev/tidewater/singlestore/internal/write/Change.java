package dev.tidewater.singlestore.internal.write;

import java.util.BitSet;
import java.util.List;
import org.apache.iceberg.types.Comparators;
import org.jspecify.annotations.Nullable;

/**
 * One change of one key.
 *
 * @param order its value in the ordering column; null if it applies whatever is stored
 * @param line its fields, each followed by a tab
 */
record Change(Effect effect, @Nullable Object order, byte[] line) {
    enum Action {
        SET,
        DELETE,
        MARK_DELETED
    }

    /**
     * What changes share if one statement can apply them.
     *
     * @param kept the fields that keep their stored value
     * @param ordered whether it yields to a stored row with a higher value in the ordering column
     */
    record Effect(Action action, BitSet kept, boolean ordered) {}

    /**
     * Adds this to the earlier changes of its key, so that they stay few however often the key changes. It is dropped if
     * one of them has a higher order, and it removes those that it leaves no trace of.
     */
    void addTo(List<Change> earlier) {
        if (order != null
                && earlier.stream().anyMatch(other -> other.order != null && compare(other.order, order) > 0)) {
            return;
        }
        earlier.removeIf(other -> supersedes(other.effect));
        earlier.add(this);
    }

    private boolean supersedes(Effect other) {
        // The stored row may outrank this change, and then only the unconditional one takes effect.
        if (effect.ordered && !other.ordered) {
            return false;
        }
        return switch (effect.action) {
            case DELETE -> true;
            case MARK_DELETED -> other.equals(effect);
            case SET ->
                other.action == Action.MARK_DELETED
                        || (other.action == Action.SET && effect.kept.stream().allMatch(other.kept::get));
        };
    }

    /** As the server compares two values of the ordering column. */
    @SuppressWarnings("unchecked")
    private static int compare(Object one, Object other) {
        return one instanceof String text
                ? Comparators.charSequences().compare(text, (String) other)
                : ((Comparable<Object>) one).compareTo(other);
    }
}
