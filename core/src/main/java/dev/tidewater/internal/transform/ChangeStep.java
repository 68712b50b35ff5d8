package dev.tidewater.internal.transform;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.internal.transform.Lineage.Origin;
import dev.tidewater.internal.transform.Lineage.Way;
import dev.tidewater.spi.Changes;
import dev.tidewater.value.Names;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One step at work on changes. Its stage sees inserts and updates alone. Columns that pass are shared with the input for
 * all rows, and those that it computes are null in a delete, unless the sink needs them there.
 */
final class ChangeStep {
    final Lineage lineage;
    /** Whether it is a filter by the source's key alone. */
    boolean filtersKeys;

    private final List<Output> outputs = new ArrayList<>();
    private final Schema schema;
    private final SomeRows live;
    private final Picker kept = new Picker();
    private final Changes computedChanges;
    private final ChangeRows.@Nullable Writer changeColumns;
    private final Set<String> reads = new LinkedHashSet<>();
    private final boolean onlyPasses;
    private final boolean setsKind;
    private final boolean setsUnchanged;

    ChangeStep(Lineage lineage, List<Origin> columns) {
        this.lineage = lineage;
        columns.forEach(origin -> outputs.add(new Output(origin)));
        schema = Projection.schemaOf(columns.stream().map(Origin::field).toList());
        live = new SomeRows(lineage.stage(), lineage.step());
        computedChanges = new Changes(lineage.stage().schema());
        changeColumns = new Changes(lineage.input()).arePresent() ? new ChangeRows.Writer(lineage.input()) : null;
        setsKind = computes(Changes.KIND);
        setsUnchanged = computes(Changes.UNCHANGED);
        Set<String> decidesBy = lineage.decidesBy();
        onlyPasses = decidesBy == null
                && !setsKind
                && !setsUnchanged
                && columns.stream().allMatch(origin -> origin.way() == Way.PASSED);
        // mapText lets a null pass without a call, and the stored row has passed it before.
        if (decidesBy != null && !(lineage.step() instanceof MapText)) {
            reads.addAll(decidesBy);
        }
        lineage.origins().stream()
                .filter(origin -> origin.way() == Way.COMPUTED)
                .forEach(origin -> reads.addAll(origin.reads()));
    }

    /** Its columns, without the change columns. */
    Schema schema() {
        return schema;
    }

    /** Whether the step itself gives a change column its values. */
    boolean computes(String changeColumn) {
        return lineage.origins().stream()
                .anyMatch(origin -> origin.name().equals(changeColumn)
                        && !(origin.way() == Way.PASSED && origin.source().equals(changeColumn)));
    }

    /** The columns that a delete gets from input columns which meet this test. */
    Set<String> columnsWhose(Predicate<Set<String>> sources) {
        return outputs.stream()
                .filter(output -> output.needs != null && sources.test(output.needs))
                .map(output -> output.origin.name())
                .collect(Collectors.toSet());
    }

    /** The input columns that a delete must have to be given these. */
    Set<String> neededForKey(Set<String> key) {
        Set<String> needed = new LinkedHashSet<>();
        for (Output output : named(key)) {
            if (output.needs == null) {
                throw new PipelineException("Cannot use \"" + lineage.step() + "\" on changes that a sink upserts: the"
                        + " key needs its column '" + output.origin.name()
                        + "', and a function is never shown a delete."
                        + " Compute that column before it, with rename or withColumn, and let the function keep it.");
            }
            needed.addAll(output.needs);
        }
        return needed;
    }

    Set<String> neededIfPossible(Set<String> columns) {
        return named(columns).stream()
                .filter(output -> output.origin.way() != Way.OPAQUE)
                .flatMap(output -> output.origin.reads().stream())
                .collect(Collectors.toSet());
    }

    /** Has deletes get the key's columns, and the others where all that they are computed from is there. */
    void giveDeletes(Set<String> key, Set<String> others) {
        for (Output output : outputs) {
            output.isKey = key.contains(output.origin.name());
            boolean wanted =
                    output.isKey || (others.contains(output.origin.name()) && output.origin.way() != Way.OPAQUE);
            if (wanted && output.origin.way() != Way.PASSED) {
                Lineage.Recipe recipe = lineage.recipeFor(output.origin);
                output.deletes = new SomeRows(recipe.stage(), lineage.step());
                output.indexInDeletes = recipe.index();
            }
        }
    }

    Batch apply(Batch data, ChangeRows rows) {
        Batch input = changeColumns == null ? data : changeColumns.write(data, rows);
        for (int row : new TreeSet<>(rows.unchanged.keySet())) {
            followUnchanged(input, row, rows);
        }
        if (filtersKeys) {
            live.apply(input, row -> !rows.isTruncate(row), rows.rejects);
            int[] places = live.places();
            return rows.retain(input, row -> places[row] != SomeRows.NONE || rows.isTruncate(row), kept);
        }
        Batch result = onlyPasses ? input : live.apply(input, rows::isLive, rows.rejects);
        if (!onlyPasses) {
            noteOutcomes(input, result, rows);
        }
        List<Column> columns = new ArrayList<>(outputs.size());
        for (Output output : outputs) {
            columns.add(output.of(input, result, rows));
        }
        return input.with(schema, columns);
    }

    private void noteOutcomes(Batch input, Batch result, ChangeRows rows) {
        int[] places = live.places();
        for (int row = 0; row < input.size(); row++) {
            if (places[row] != SomeRows.NONE) {
                if (setsKind) {
                    rows.set(row, computedChanges.kind(result, places[row]));
                }
                if (setsUnchanged) {
                    rows.addUnchanged(row, computedChanges.unchanged(result, places[row]));
                }
            } else if (rows.isLive(row)) {
                rows.refuse(row);
            }
        }
    }

    private void followUnchanged(Batch input, int row, ChangeRows rows) {
        List<String> columns = Objects.requireNonNull(rows.unchanged.remove(row));
        for (String column : columns) {
            if (reads.contains(column)) {
                rows.rejects.accept(input.badRecord(
                        row,
                        "this change leaves '" + column + "' as it was and does not hold its value, which \""
                                + lineage.step() + "\" would read. Have the source send whole rows (in PostgreSQL, with"
                                + " REPLICA IDENTITY FULL), or keep the step from reading that column"));
                rows.refuse(row);
                return;
            }
        }
        rows.addUnchanged(
                row,
                outputs.stream()
                        .map(output -> output.origin)
                        .filter(origin -> origin.way() == Way.PASSED || origin.way() == Way.CONVERTED)
                        .filter(origin -> columns.contains(origin.source()))
                        .map(Origin::name)
                        .toList());
    }

    private List<Output> named(Set<String> names) {
        return outputs.stream()
                .filter(output -> names.contains(output.origin.name()))
                .toList();
    }

    /** One column of the result. */
    private final class Output {
        final Origin origin;
        final @Nullable Set<String> needs;
        final int[] sources;
        final Column merged;
        boolean isKey;

        @Nullable
        SomeRows deletes;

        int indexInDeletes;

        Output(Origin origin) {
            this.origin = origin;
            needs = lineage.neededFor(origin);
            sources = origin.reads().stream()
                    .mapToInt(name -> Names.indexOf(lineage.input().columns(), name))
                    .toArray();
            merged = Column.of(origin.field().type());
        }

        Column of(Batch input, Batch result, ChangeRows rows) {
            if (origin.way() == Way.PASSED) {
                return input.columns().get(sources[0]);
            }
            Column computed = result.columns().get(origin.index());
            int[] places = live.places();
            if (deletes != null && origin.way() == Way.OPAQUE) {
                return keptByFunction(input, computed, deletes, rows);
            }
            if (result.size() == input.size()) {
                return computed;
            }
            merged.clear();
            if (deletes == null) {
                return merge(input.size(), computed, places, computed, places);
            }
            Batch ofDeletes = deletes.apply(
                    input,
                    row -> places[row] == SomeRows.NONE && rows.isDelete(row) && (isKey || hasSources(input, row)),
                    rows.rejects);
            return merge(input.size(), computed, places, ofDeletes.columns().get(indexInDeletes), deletes.places());
        }

        /** The key as it came in. Were the function to change it, deletes would miss their rows. */
        private Column keptByFunction(Batch input, Column computed, SomeRows around, ChangeRows rows) {
            Column given =
                    around.apply(input, row -> true, rows.rejects).columns().get(indexInDeletes);
            int[] places = live.places();
            for (int row = 0; row < input.size(); row++) {
                if (places[row] != SomeRows.NONE
                        && !Objects.deepEquals(JavaValues.get(given, row), JavaValues.get(computed, places[row]))) {
                    rows.rejects.accept(input.badRecord(
                            row,
                            "\"" + lineage.step() + "\" changed the key '" + origin.name()
                                    + "', and deletes, which it is"
                                    + " never shown, would miss their rows. Change the key with withColumn instead"));
                }
            }
            return given;
        }

        private boolean hasSources(Batch input, int row) {
            for (int source : sources) {
                if (input.columns().get(source).isNull(row)) {
                    return false;
                }
            }
            return true;
        }

        private Column merge(int size, Column first, int[] inFirst, Column second, int[] inSecond) {
            int row = 0;
            while (row < size) {
                int end = row;
                while (end < size && inFirst[end] != SomeRows.NONE) {
                    end++;
                }
                if (end > row) {
                    merged.appendRows(first, inFirst, row, end);
                } else if (inSecond[row] != SomeRows.NONE) {
                    merged.appendRows(second, inSecond, row, row + 1);
                } else {
                    merged.appendNull();
                }
                row = Math.max(end, row + 1);
            }
            return merged;
        }
    }
}
