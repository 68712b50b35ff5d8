package dev.tidewater.singlestore.internal.write;

import dev.tidewater.singlestore.internal.sql.Sql;
import dev.tidewater.singlestore.internal.sql.StoredColumn;
import dev.tidewater.singlestore.internal.sql.StoredTable;
import dev.tidewater.singlestore.internal.sql.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The statements that apply staged changes, called {@code s}, to the table, called {@code t}. None assigns a key. */
final class UpsertStatements {
    private static final String STEP = StoredTable.OWN_PREFIX + "step";

    private final LoadPlan plan;
    private final TableName stage;
    private final String table;
    private final BitSet keys;
    private final int orderField;
    private final @Nullable String softDeleteColumn;

    /** @param orderField negative if there is none */
    UpsertStatements(LoadPlan plan, BitSet keys, int orderField, @Nullable String softDeleteColumn) {
        this.plan = plan;
        this.keys = keys;
        this.orderField = orderField;
        this.softDeleteColumn = softDeleteColumn;
        table = plan.target().name().sql();
        stage = plan.target().name().sibling(StoredTable.OWN_PREFIX + "changes");
    }

    /** The target of a delete by join is looked up in the session's database, even if it is an alias. */
    String useDatabase() {
        return "USE " + Sql.name(stage.database());
    }

    /** Only its session sees the table, and it ends with that. */
    String createStage() {
        return "CREATE ROWSTORE TEMPORARY TABLE " + stage.sql() + " (" + plan.columnDefinitions() + ", "
                + Sql.name(STEP) + " INT NOT NULL)";
    }

    String load() {
        return plan.loadStatement(stage, List.of(STEP));
    }

    String clearStage() {
        return "DELETE FROM " + stage.sql();
    }

    /** Applies the changes of one step, all of which have this effect. If they set rows, the last statement inserts. */
    List<String> apply(Change.Effect effect, int step) {
        String ofStep = " WHERE s." + Sql.name(STEP) + " = " + step;
        String sameKey = keys.stream()
                .mapToObj(key -> stored(key) + " = " + staged(key))
                .collect(Collectors.joining(" AND ", " ON ", ""));
        String joined = table + " t JOIN " + stage.sql() + " s" + sameKey;
        String where = ofStep + (effect.ordered() ? " AND " + isNotOutranked(staged(orderField)) : "");
        if (effect.action() == Change.Action.DELETE) {
            return List.of("DELETE t FROM " + joined + where);
        }
        boolean sets = effect.action() == Change.Action.SET;
        // A marked row takes the order of its delete, so that an older change cannot bring it back.
        int[] given = IntStream.range(0, plan.fields().size())
                .filter(field -> sets ? !effect.kept().get(field) : field == orderField && effect.ordered())
                .toArray();
        List<String> assignments = new ArrayList<>();
        Arrays.stream(given)
                .filter(field -> !keys.get(field))
                .forEach(field -> assignments.add(stored(field) + " = " + staged(field)));
        if (softDeleteColumn != null) {
            assignments.add("t." + Sql.name(softDeleteColumn) + " = " + (sets ? 0 : 1));
        }
        List<String> statements = new ArrayList<>();
        if (!assignments.isEmpty()) {
            statements.add("UPDATE " + joined + " SET " + String.join(", ", assignments) + where);
        }
        if (sets) {
            statements.add(insert(given) + " FROM " + stage.sql() + " s LEFT JOIN " + table + " t" + sameKey + ofStep
                    + " AND " + stored(keys.nextSetBit(0)) + " IS NULL");
        }
        return statements;
    }

    /** Applies a truncate. If it has an ordering value, it is the only staged change. */
    String truncate(boolean ordered) {
        String order = ordered ? "(SELECT MAX(" + staged(orderField) + ") FROM " + stage.sql() + " s)" : "";
        String where = ordered ? " WHERE " + isNotOutranked(order) : "";
        if (softDeleteColumn == null) {
            return ordered ? "DELETE t FROM " + table + " t" + where : "DELETE FROM " + table;
        }
        return "UPDATE " + table + " t SET t." + Sql.name(softDeleteColumn) + " = 1"
                + (ordered && !keys.get(orderField) ? ", " + stored(orderField) + " = " + order : "") + where;
    }

    private String insert(int[] given) {
        return "INSERT INTO " + table + " (" + list(given, this::name)
                + (softDeleteColumn == null ? "" : ", " + Sql.name(softDeleteColumn)) + ") SELECT "
                + list(given, this::staged) + (softDeleteColumn == null ? "" : ", 0");
    }

    private String isNotOutranked(String order) {
        UnaryOperator<String> compared = plan.fields().get(orderField).column().kind() == StoredColumn.Kind.TEXT
                ? Sql::bytesOf
                : UnaryOperator.identity();
        return "(" + stored(orderField) + " IS NULL OR " + compared.apply(stored(orderField)) + " <= "
                + compared.apply(order) + ")";
    }

    private static String list(int[] fields, IntFunction<String> spelling) {
        return Arrays.stream(fields).mapToObj(spelling).collect(Collectors.joining(", "));
    }

    private String stored(int field) {
        return "t." + name(field);
    }

    private String staged(int field) {
        return "s." + name(field);
    }

    private String name(int field) {
        return Sql.name(plan.fields().get(field).column().name());
    }
}
