package dev.tidewater.jsonschema.internal;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values that a schema allows, kind by kind, as closely as columns can tell them apart. A kind that is null is not
 * allowed. Schemas combine by {@link #and} and {@link #or}.
 */
record Values(
        boolean nullable,
        boolean booleans,
        @Nullable Scalar strings,
        @Nullable Scalar numbers,
        @Nullable Elements arrays,
        @Nullable Members objects) {
    static final Values ANY = new Values(true, true, Scalar.ANY, Scalar.ANY, Elements.ANY, Members.ANY);
    static final Values NONE = new Values(false, false, null, null, null, null);

    /** What an array holds; null for anything. */
    record Elements(@Nullable Values each) {
        static final Elements ANY = new Elements(null);

        private Elements and(Elements other) {
            return new Elements(either(each, other.each, Values::and));
        }

        private Elements or(Elements other) {
            return new Elements(both(each, other.each, Values::or));
        }
    }

    /**
     * What an object holds.
     *
     * @param others what the schema says of the members that it does not name; null if it says nothing
     */
    record Members(
            Map<String, Values> named,
            Set<String> required,
            @Nullable Values others) {
        static final Members ANY = new Members(Map.of(), Set.of(), null);

        /** Whether it is meant to have members of any name. */
        boolean isOpen() {
            return others == null ? named.isEmpty() : !others.equals(NONE);
        }

        private Members and(Members other) {
            Set<String> all = new HashSet<>(required);
            all.addAll(other.required);
            return new Members(merged(other, Values::and), all, either(others, other.others, Values::and));
        }

        private Members or(Members other) {
            Set<String> common = new HashSet<>(required);
            common.retainAll(other.required);
            return new Members(merged(other, Values::or), common, either(declared(), other.declared(), Values::or));
        }

        private @Nullable Values declared() {
            return others == null && named.isEmpty() ? Values.ANY : others;
        }

        private Map<String, Values> merged(Members other, BinaryOperator<Values> combine) {
            Map<String, Values> all = new LinkedHashMap<>(named);
            other.named.forEach((name, values) -> all.merge(name, values, combine));
            return all;
        }
    }

    /** The values that both allow. */
    Values and(Values other) {
        return new Values(
                nullable && other.nullable,
                booleans && other.booleans,
                both(strings, other.strings, Scalar::and),
                both(numbers, other.numbers, Scalar::and),
                both(arrays, other.arrays, Elements::and),
                both(objects, other.objects, Members::and));
    }

    /** The values that either allows. */
    Values or(Values other) {
        return new Values(
                nullable || other.nullable,
                booleans || other.booleans,
                either(strings, other.strings, Scalar::or),
                either(numbers, other.numbers, Scalar::or),
                either(arrays, other.arrays, Elements::or),
                either(objects, other.objects, Members::or));
    }

    Values orNull() {
        return new Values(true, booleans, strings, numbers, arrays, objects);
    }

    /** Whether all values but null are of one kind. */
    boolean isOneKind() {
        return Stream.of(booleans, strings != null, numbers != null, arrays != null, objects != null)
                        .filter(allowed -> allowed)
                        .count()
                == 1;
    }

    private static <T> @Nullable T both(@Nullable T first, @Nullable T second, BinaryOperator<T> combine) {
        return first == null || second == null ? null : either(first, second, combine);
    }

    // Branches of a oneOf share most of their parts, which need no second look.
    @SuppressWarnings("ReferenceEquality")
    private static <T> @Nullable T either(@Nullable T first, @Nullable T second, BinaryOperator<T> combine) {
        return first == null || first == second ? second : second == null ? first : combine.apply(first, second);
    }
}
