package dev.tidewater.internal.transform;

import dev.tidewater.PipelineException;
import dev.tidewater.Transform;
import dev.tidewater.internal.transform.Lineage.Origin;
import dev.tidewater.internal.transform.Lineage.Way;
import dev.tidewater.spi.Changes;
import dev.tidewater.spi.Stage;
import dev.tidewater.value.Names;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.slf4j.LoggerFactory;

/** Binds {@link ChangeSteps} to one schema, follows the key through them, and refuses what cannot be right. */
final class ChangePlan {
    /** The steps before the rows become changes, which a step can make them by computing the change columns. */
    final List<Stage> plain = new ArrayList<>();

    final List<ChangeStep> steps = new ArrayList<>();
    /** The rows after the plain steps. */
    final Schema entry;

    final Schema output;
    /** Where the sink's key is in the output. */
    final int[] keyIndexes;

    private final ChangeSteps spec;
    private final Set<String> sourceKey;
    // The present names of the source's identifier fields, or none once one of them is gone.
    private List<String> identifiers;
    private boolean hasUnchanged;

    ChangePlan(ChangeSteps spec, Schema input) {
        this.spec = spec;
        Schema rows = input;
        while (plain.size() < spec.steps().size() && !areChanges(rows)) {
            Stage stage = spec.steps().get(plain.size()).bind(rows);
            plain.add(stage);
            rows = stage.schema();
        }
        entry = rows;
        identifiers = identifiersOf(entry);
        hasUnchanged = entry.asStruct().field(Changes.UNCHANGED) != null;
        Schema data = ChangeRows.dataOf(entry);
        for (Transform step : spec.steps().subList(plain.size(), spec.steps().size())) {
            steps.add(bind(step, data));
            data = steps.get(steps.size() - 1).schema();
        }
        output = steps.isEmpty() ? entry : withIdentifiers(ChangeRows.withChangeColumns(data, hasUnchanged));
        Set<String> sinkKey = present(spec.keys().isEmpty() ? identifiers : spec.keys(), data);
        keyIndexes = sinkKey.stream()
                .mapToInt(name -> Names.indexOf(output.columns(), name))
                .toArray();
        sourceKey = traceKey(sinkKey);
        if (meetsChanges()) {
            findKeyFilters();
            chooseColumnsOfDeletes(sinkKey, present(spec.placing(), data));
        }
    }

    boolean meetsChanges() {
        return areChanges(entry);
    }

    /** The columns of the first changes from which the sink's key is computed, in their order. */
    List<String> sourceKey() {
        return entry.columns().stream()
                .map(Types.NestedField::name)
                .filter(sourceKey::contains)
                .toList();
    }

    private boolean areChanges(Schema rows) {
        return new Changes(rows).arePresent()
                || (spec.keys().isEmpty() && !identifiersOf(rows).isEmpty());
    }

    private ChangeStep bind(Transform step, Schema data) {
        Lineage lineage = lineageOf(step, data);
        List<Origin> columns = new ArrayList<>(lineage.origins());
        columns.removeIf(origin -> Changes.isReserved(origin.name()));
        List<String> followed = new ArrayList<>();
        for (String identifier : identifiers) {
            follow(identifier, lineage, columns).ifPresent(followed::add);
        }
        identifiers = followed.size() == identifiers.size() ? followed : List.of();
        ChangeStep bound = new ChangeStep(lineage, columns);
        hasUnchanged |= bound.computes(Changes.UNCHANGED);
        return bound;
    }

    /** A step is shown the change columns only if it names them, so that {@code *} and functions never meet them. */
    private static Lineage lineageOf(Transform step, Schema data) {
        Stage stage;
        Schema input = data;
        try {
            stage = step.bind(data);
        } catch (PipelineException withoutThem) {
            input = ChangeRows.withChangeColumns(data, true);
            try {
                stage = step.bind(input);
            } catch (PipelineException e) {
                throw withoutThem;
            }
        }
        Lineage lineage = Lineage.of(step, input, stage);
        if (step instanceof Filter && stage.schema().asStruct().field(Changes.KIND) != null) {
            throw new PipelineException("Cannot use \"" + step + "\" on the way to a sink that upserts: a row that a"
                    + " filter refuses deletes its key, and deletes pass every filter. To keep deleted rows, use the"
                    + " sink's soft deletes. To choose among changes, write them to a table that does not upsert.");
        }
        return lineage;
    }

    /** Returns an identifier field's name after a step, and puts it back if the step left it out and it is the key. */
    private Optional<String> follow(String identifier, Lineage lineage, List<Origin> columns) {
        Optional<String> kept = columns.stream()
                .filter(origin -> origin.way() == Way.PASSED && origin.source().equals(identifier))
                .map(Origin::name)
                .min(Comparator.comparing(name -> !name.equals(identifier)))
                .or(() -> columns.stream()
                        .map(Origin::name)
                        .filter(identifier::equalsIgnoreCase)
                        .findFirst());
        if (kept.isPresent()
                || !(spec.keys().isEmpty() || spec.keys().stream().anyMatch(identifier::equalsIgnoreCase))) {
            return kept;
        }
        if (lineage.step() instanceof Drop) {
            LoggerFactory.getLogger(ChangeSteps.class)
                    .warn(
                            "\"{}\" leaves '{}' in place, as it is the key. To hide it, mask it.",
                            lineage.step(),
                            identifier);
        }
        Types.NestedField field = lineage.input().asStruct().field(identifier);
        columns.add(
                (int) columns.stream().takeWhile(origin -> origin.index() < 0).count(),
                new Origin(field, -1, Way.PASSED, Set.of(identifier)));
        return Optional.of(identifier);
    }

    private Schema withIdentifiers(Schema rows) {
        List<Types.NestedField> fields = new ArrayList<>(rows.columns());
        Set<Integer> ids = new HashSet<>();
        for (String name : identifiers) {
            Types.NestedField field = rows.asStruct().field(name);
            Type.TypeID type = field.type().typeId();
            if (field.type().isNestedType() || type == Type.TypeID.FLOAT || type == Type.TypeID.DOUBLE) {
                if (!spec.keys().isEmpty()) {
                    return rows;
                }
                throw new PipelineException("The steps make the key '" + name + "' a " + Schemas.describe(field.type())
                        + ", and a key cannot be a float, double, struct, list or map.");
            }
            fields.set(fields.indexOf(field), field.asRequired());
            ids.add(field.fieldId());
        }
        return new Schema(fields, ids);
    }

    private Set<String> traceKey(Set<String> sinkKey) {
        Set<String> needed = sinkKey;
        for (int i = steps.size() - 1; i >= 0; i--) {
            needed = steps.get(i).neededForKey(needed);
        }
        List<String> given = identifiersOf(entry);
        for (String column : needed) {
            boolean known = given.isEmpty()
                    || given.contains(column)
                    || spec.metadata().contains(column)
                    || !new Changes(entry).arePresent();
            if (!known || Changes.isReserved(column)) {
                throw new PipelineException("Cannot upsert by " + String.join(", ", sinkKey) + ": that takes '" + column
                        + "', which is not in the source's key" + (given.isEmpty() ? "" : " " + given)
                        + ", so a delete could not find its row. Upsert by that key, or by columns computed from it.");
            }
        }
        return needed;
    }

    /** A filter that reads only the source's key gives all changes of a row the same answer, so it can just drop. */
    private void findKeyFilters() {
        Set<String> ofKey = new HashSet<>(identifiersOf(entry));
        Set<String> leftOut = new HashSet<>(ofKey);
        leftOut.removeAll(sourceKey);
        ofKey.addAll(sourceKey);
        for (ChangeStep step : steps) {
            Set<String> decidesBy = step.lineage.decidesBy();
            Transform transform = step.lineage.step();
            if (decidesBy != null && transform instanceof Filter && ofKey.containsAll(decidesBy)) {
                step.filtersKeys = true;
            } else if (decidesBy != null
                    && (transform instanceof Filter || transform instanceof FilterRows)
                    && !sourceKey.isEmpty()
                    && !Collections.disjoint(decidesBy, leftOut)) {
                throw new PipelineException("Cannot use \"" + transform + "\": it reads a part of the source's key that"
                        + " the sink's key lacks, so a row that it refuses could delete another. Filter by the key in a"
                        + " SQL filter of its own, or upsert by the whole key.");
            }
            Set<String> keyBefore = ofKey;
            Set<String> leftOutBefore = leftOut;
            ofKey = step.columnsWhose(keyBefore::containsAll);
            leftOut = step.columnsWhose(reads -> !Collections.disjoint(reads, leftOutBefore));
        }
    }

    private void chooseColumnsOfDeletes(Set<String> sinkKey, Set<String> placing) {
        Set<String> needed = sinkKey;
        Set<String> welcome = placing;
        for (int i = steps.size() - 1; i >= 0; i--) {
            ChangeStep step = steps.get(i);
            step.giveDeletes(needed, welcome);
            needed = step.neededForKey(needed);
            welcome = step.neededIfPossible(welcome);
            if (step.filtersKeys) {
                needed.addAll(Objects.requireNonNull(step.lineage.decidesBy()));
            }
        }
    }

    /** A name that is not there is left for the sink to report. */
    private static Set<String> present(List<String> names, Schema rows) {
        return names.stream()
                .map(name -> Names.indexOf(rows.columns(), name))
                .filter(index -> index != Names.ABSENT)
                .map(index -> rows.columns().get(index).name())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private static List<String> identifiersOf(Schema rows) {
        return rows.columns().stream()
                .filter(field -> rows.identifierFieldIds().contains(field.fieldId()))
                .map(Types.NestedField::name)
                .toList();
    }
}
