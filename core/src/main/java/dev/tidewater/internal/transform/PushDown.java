package dev.tidewater.internal.transform;

import dev.tidewater.Source;
import dev.tidewater.Transform;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.internal.expression.IcebergTranslator;
import dev.tidewater.internal.expression.Mentions;
import dev.tidewater.internal.expression.SelectItem;
import dev.tidewater.spi.IcebergFilter;
import dev.tidewater.spi.PushDownSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Works out from a flow's leading filter, select, drop and rename steps what its source need not read. */
public final class PushDown {
    private static final Types.NestedField COMPUTED = Types.NestedField.optional(-1, "computed", Types.LongType.get());

    private final Schema whole;
    private final Set<String> needed = new HashSet<>();
    // By the index of a drop before the first select, the source's id of each column that it names.
    private final Map<Integer, Map<String, Integer>> drops = new HashMap<>();
    private Expression filter = Expressions.alwaysTrue();
    private Schema current;
    // By the id of a field at this point of the flow, that of the source's field whose values it still has.
    private Map<Integer, Integer> origins = new HashMap<>();
    private boolean selected;

    /** A source and steps that give the same rows as those that they were made from. */
    public record Plan(Source source, List<Transform> transforms) {}

    private PushDown(Schema whole) {
        this.whole = whole;
        this.current = whole;
        TypeUtil.indexById(whole.asStruct()).keySet().forEach(id -> origins.put(id, id));
    }

    public static Plan plan(PushDownSource source, List<Transform> transforms) {
        int leading =
                (int) transforms.stream().takeWhile(PushDown::isUnderstood).count();
        if (leading == 0) {
            return new Plan(source, transforms);
        }
        PushDown analysis = new PushDown(source.schema());
        for (int i = 0; i < leading; i++) {
            analysis.follow(i, transforms.get(i));
        }
        analysis.need(analysis.current.columns());
        Source narrowed = source.pushDown(Set.copyOf(analysis.needed), analysis.filter);
        return new Plan(narrowed, analysis.without(narrowed.schema(), transforms));
    }

    /** The source of a flow of which only the first rows are needed. */
    public static Source limited(Source source, List<Transform> transforms, long rows) {
        boolean keepsRows = transforms.stream().allMatch(step -> isUnderstood(step) && !(step instanceof Filter));
        return source instanceof PushDownSource narrowable
                ? narrowable.limitedTo(keepsRows ? rows : Long.MAX_VALUE)
                : source;
    }

    /** A drop refuses a name that is not there, so it must forget the columns that the source now leaves out. */
    private List<Transform> without(Schema narrowed, List<Transform> transforms) {
        List<Transform> steps = new ArrayList<>();
        for (int i = 0; i < transforms.size(); i++) {
            Map<String, Integer> dropped = drops.get(i);
            if (dropped == null) {
                steps.add(transforms.get(i));
                continue;
            }
            dropped.values().removeIf(origin -> narrowed.findField(origin) == null);
            if (!dropped.isEmpty()) {
                steps.add(new Drop(List.copyOf(dropped.keySet())));
            }
        }
        return steps;
    }

    private static boolean isUnderstood(Transform step) {
        return step instanceof Filter || step instanceof Select || step instanceof Drop || step instanceof Rename;
    }

    private void follow(int index, Transform step) {
        Schema next = step.bind(current).schema();
        List<Types.NestedField> passed = current.columns();
        if (step instanceof Filter condition) {
            need(Mentions.in(condition.condition(), current));
            IcebergFilter translated = IcebergTranslator.translate(condition.condition(), current, this::sourceName);
            filter = Expressions.and(filter, translated.expression());
        } else if (step instanceof Select select) {
            List<Types.NestedField> mentioned = select.expressions().stream()
                    .flatMap(expression -> Mentions.in(expression, current).stream())
                    .toList();
            // The steps before this one must each have a column to pass on.
            need(mentioned.isEmpty() ? current.columns().subList(0, 1) : mentioned);
            selected = true;
            passed = select.expressions().stream()
                    .flatMap(expression -> SelectItem.listOf(expression, current).stream())
                    .map(item -> item.formula().isColumn() ? item.field() : COMPUTED)
                    .toList();
        } else if (step instanceof Drop) {
            Set<String> kept =
                    next.columns().stream().map(Types.NestedField::name).collect(Collectors.toSet());
            if (!selected) {
                Map<String, Integer> dropped = new LinkedHashMap<>();
                passed.stream()
                        .filter(column -> !kept.contains(column.name()))
                        .forEach(column -> dropped.put(column.name(), originOf(column)));
                drops.put(index, dropped);
            }
            passed = passed.stream()
                    .filter(column -> kept.contains(column.name()))
                    .toList();
        } else if (step instanceof Rename rename) {
            need(List.of(passed.get(Formula.indexOf(passed, rename.from()))));
        }
        Map<Integer, Integer> traced = new HashMap<>();
        trace(passed, next.columns(), traced);
        origins = traced;
        current = next;
    }

    private void trace(List<Types.NestedField> passed, List<Types.NestedField> output, Map<Integer, Integer> traced) {
        for (int i = 0; i < passed.size(); i++) {
            Types.NestedField before = passed.get(i);
            Types.NestedField after = output.get(i);
            Integer origin = origins.get(before.fieldId());
            if (origin != null) {
                traced.put(after.fieldId(), origin);
                if (before.type().isStructType()) {
                    trace(
                            before.type().asStructType().fields(),
                            after.type().asStructType().fields(),
                            traced);
                }
            }
        }
    }

    // The first select has settled what is needed.
    private void need(List<Types.NestedField> columns) {
        if (!selected) {
            columns.forEach(
                    column -> needed.add(whole.findField(originOf(column)).name()));
        }
    }

    private int originOf(Types.NestedField column) {
        return Objects.requireNonNull(origins.get(column.fieldId()));
    }

    private @Nullable String sourceName(int fieldId) {
        Integer origin = origins.get(fieldId);
        return origin == null ? null : whole.findColumnName(origin);
    }
}
