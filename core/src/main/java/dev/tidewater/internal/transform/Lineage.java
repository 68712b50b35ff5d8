package dev.tidewater.internal.transform;

import dev.tidewater.PipelineException;
import dev.tidewater.Transform;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.internal.expression.Mentions;
import dev.tidewater.internal.expression.SelectItem;
import dev.tidewater.spi.Stage;
import dev.tidewater.value.Names;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A bound step, with where each of its columns comes from.
 *
 * @param origins one for each column of the stage
 * @param decidesBy the columns by which it drops rows, or null if it drops none
 */
record Lineage(
        Transform step,
        Schema input,
        Stage stage,
        List<Origin> origins,
        @Nullable Set<String> decidesBy) {
    /** How a column is made. */
    enum Way {
        /** It is an input column, under any name. */
        PASSED,
        /** From the input column of its name alone, and null from null. So it is unchanged where that one is. */
        CONVERTED,
        /** By an expression or a lookup, which can be run on a delete that has what it reads. */
        COMPUTED,
        /** By a user's function of whole rows, which is never shown a delete. */
        OPAQUE
    }

    /**
     * One column of the result.
     *
     * @param index its place among the stage's columns
     * @param reads the input columns that its values come from
     */
    record Origin(Types.NestedField field, int index, Way way, Set<String> reads) {
        String name() {
            return field.name();
        }

        /** The one column that a passed or converted column comes from. */
        String source() {
            return reads.iterator().next();
        }
    }

    /** A stage that computes a column for deletes, and that column's place in its result. */
    record Recipe(Stage stage, int index) {}

    static Lineage of(Transform step, Schema input, Stage stage) {
        Set<String> decidesBy = decidesBy(step, input);
        List<Origin> origins = new ArrayList<>();
        for (Types.NestedField field : stage.schema().columns()) {
            origins.add(originOf(step, input, stage, field, origins.size(), decidesBy == null ? Set.of() : decidesBy));
        }
        return new Lineage(step, input, stage, origins, decidesBy);
    }

    /** The columns that a delete must have to be given this one, or null if no delete can be. */
    @Nullable
    Set<String> neededFor(Origin origin) {
        if (origin.way() != Way.OPAQUE) {
            return origin.reads();
        }
        int namesake = Names.indexOf(input.columns(), origin.name());
        return namesake == Names.ABSENT
                ? null
                : Set.of(input.columns().get(namesake).name());
    }

    /** Binds anew, so that the result stands beside that of the other rows. A key goes around a user's function. */
    Recipe recipeFor(Origin origin) {
        if (origin.way() == Way.OPAQUE) {
            Stage cast = new Cast(origin.name(), Schemas.describe(origin.field().type())).bind(input);
            return new Recipe(cast, Formula.indexOf(input.columns(), origin.name()));
        }
        Stage again = step.bind(input);
        return again instanceof Projection projection
                ? new Recipe(new Projection(step, List.of(projection.items().get(origin.index()))), 0)
                : new Recipe(again, origin.index());
    }

    private static Origin originOf(
            Transform step, Schema input, Stage stage, Types.NestedField field, int index, Set<String> decidesBy) {
        if (stage instanceof Projection projection) {
            SelectItem item = projection.items().get(index);
            String passed = item.formula().wholeColumn();
            if (passed != null) {
                return new Origin(field, index, Way.PASSED, Set.of(passed));
            }
            return step instanceof Cast
                    ? new Origin(field, index, Way.CONVERTED, Set.of(field.name()))
                    : new Origin(
                            field, index, Way.COMPUTED, mentions(item.formula().text(), input));
        }
        boolean keepsColumns = step instanceof Filter
                || step instanceof FilterRows
                || step instanceof Mask
                || step instanceof MapText
                || step instanceof LookupJoin;
        if (!keepsColumns) {
            return new Origin(field, index, Way.OPAQUE, decidesBy);
        }
        if (step instanceof LookupJoin join && index >= input.columns().size()) {
            return new Origin(field, index, Way.COMPUTED, keysOf(join, input));
        }
        boolean converted = step instanceof Mask mask
                ? index == Formula.indexOf(input.columns(), mask.column())
                : step instanceof MapText && decidesBy.contains(field.name());
        return new Origin(field, index, converted ? Way.CONVERTED : Way.PASSED, Set.of(field.name()));
    }

    private static @Nullable Set<String> decidesBy(Transform step, Schema input) {
        if (step instanceof Explode || (step instanceof MapRows<?> map && map.flat())) {
            throw new PipelineException("Cannot use \"" + step + "\" on changes that a sink upserts: it makes several"
                    + " rows of one, and a later update or delete could not find those that it made before.");
        }
        if (step instanceof Filter filter) {
            return mentions(filter.condition(), input);
        }
        if (step instanceof FilterRows<?> filter) {
            return readAs(filter.type(), input);
        }
        if (step instanceof MapRows<?> map) {
            return readAs(map.from(), input);
        }
        if (step instanceof MapText map) {
            String column = map.column();
            return column != null
                    ? Set.of(nameOf(column, input))
                    : names(input.columns().stream()
                            .filter(field -> field.type().equals(Types.StringType.get())));
        }
        if (step instanceof LookupJoin join) {
            return join.inner() ? keysOf(join, input) : null;
        }
        boolean keepsRows = step instanceof Select
                || step instanceof Drop
                || step instanceof Rename
                || step instanceof Cast
                || step instanceof WithColumn
                || step instanceof Mask;
        return keepsRows ? null : names(input.columns().stream());
    }

    /** What a function can see of the rows: all of them, or the components of its record. */
    private static Set<String> readAs(Class<?> type, Schema input) {
        return names(input.columns().stream()
                .filter(field -> !type.isRecord()
                        || Arrays.stream(type.getRecordComponents())
                                .anyMatch(component -> component
                                        .getName()
                                        .replace("_", "")
                                        .equalsIgnoreCase(field.name().replace("_", "")))));
    }

    private static Set<String> keysOf(LookupJoin join, Schema input) {
        return join.keys().stream().map(key -> nameOf(key.column(), input)).collect(Collectors.toSet());
    }

    private static Set<String> mentions(String sql, Schema input) {
        return names(Mentions.in(sql, input).stream());
    }

    private static String nameOf(String column, Schema input) {
        return input.columns().get(Formula.indexOf(input.columns(), column)).name();
    }

    private static Set<String> names(Stream<Types.NestedField> fields) {
        return fields.map(Types.NestedField::name).collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
