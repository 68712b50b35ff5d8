package dev.tidewater.singlestore.internal.write;

import dev.tidewater.PipelineException;
import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.singlestore.internal.sql.Sql;
import dev.tidewater.singlestore.internal.sql.SqlFilter;
import dev.tidewater.singlestore.internal.sql.SqlTypes;
import dev.tidewater.singlestore.internal.sql.StoredColumn;
import dev.tidewater.singlestore.internal.sql.StoredTable;
import dev.tidewater.spi.Changes;
import dev.tidewater.spi.IcebergFilter;
import dev.tidewater.spi.Upsert;
import dev.tidewater.value.Names;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The table that rows of one schema go to: checks that they fit it, creates it and adds columns to it. */
public final class Destination {
    // One instant in winter and one in summer.
    private static final String IS_UTC = "SELECT UNIX_TIMESTAMP('2024-01-01 00:00:00') = 1704067200"
            + " AND UNIX_TIMESTAMP('2024-07-01 00:00:00') = 1719792000";

    private final Target target;
    private final Schema input;
    private final List<Types.NestedField> fields;
    private final @Nullable Upsert upsert;
    private final List<String> primaryKey;

    /** Checks all that needs no server. */
    public Destination(Target target, Schema input) {
        this.target = target;
        this.input = input;
        Upsert asked = target.mode().upsert();
        fields = input.columns().stream()
                .filter(field -> asked == null || !Changes.isReserved(field.name()))
                .toList();
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Types.NestedField field : fields) {
            if (!seen.add(field.name())) {
                throw refusal("two columns are named '" + field.name() + "' but for case, which SingleStore ignores");
            }
        }
        upsert = asked == null ? null : resolve(asked);
        List<String> declared = namesOf(target.layout().primaryKey(), "primary key");
        if (upsert != null && !declared.isEmpty() && !Set.copyOf(declared).equals(Set.copyOf(upsert.keys()))) {
            throw refusal("the primary key " + declared + " is not the upsert's key " + upsert.keys());
        }
        primaryKey = declared.isEmpty() && upsert != null ? upsert.keys() : declared;
    }

    /** Checks the rows against the table or, if there is none, that one can be made for them. It changes nothing. */
    void check(Session session) {
        StoredTable.find(session, target.name()).ifPresentOrElse(table -> check(session, table), this::createStatement);
    }

    /** Creates the table, and its database if that is missing. */
    public void create(Session session) {
        String create = createStatement();
        if (!StoredTable.databases(session).contains(target.name().database())) {
            session.run(
                    "CREATE DATABASE IF NOT EXISTS " + Sql.name(target.name().database()));
        }
        session.run(create);
    }

    /** Returns the table, which then exists and has every column. */
    StoredTable ensure(Session session) {
        StoredTable table = StoredTable.find(session, target.name()).orElseGet(() -> {
            create(session);
            return StoredTable.require(session, target.name());
        });
        check(session, table);
        List<String> additions = additionsTo(table);
        if (additions.isEmpty()) {
            return table;
        }
        session.run("ALTER TABLE " + table.name().sql() + " ADD COLUMN " + String.join(", ADD COLUMN ", additions));
        return StoredTable.require(session, target.name());
    }

    LoadPlan plan(StoredTable table, long longestValue) {
        List<LoadPlan.Field> planned = new ArrayList<>();
        for (Types.NestedField field : fields) {
            table.column(field.name())
                    .ifPresent(column ->
                            planned.add(new LoadPlan.Field(input.columns().indexOf(field), field, column)));
        }
        return new LoadPlan(target, input, planned, upsert, longestValue);
    }

    /** The rows that a commit of staged rows deletes first, if any. */
    Optional<SqlFilter> replacedIn(StoredTable table) {
        String condition = target.mode().replaced();
        if (condition == null || condition.equals(Target.Mode.ALL_ROWS)) {
            return Optional.ofNullable(condition).map(all -> SqlFilter.ALL);
        }
        List<StoredColumn> columns =
                fields.stream().flatMap(f -> table.column(f.name()).stream()).toList();
        IcebergFilter filter = IcebergFilter.of(condition, SqlTypes.schemaOf(columns));
        SqlFilter translated = SqlFilter.of(filter.expression(), columns);
        if (!filter.isExact() || !translated.isExact()) {
            throw refusal("the server might not pick exactly the rows where " + condition
                    + ". Compare columns with constants");
        }
        return Optional.of(translated);
    }

    private void check(Session session, StoredTable table) {
        additionsTo(table);
        for (StoredColumn column : table.columns()) {
            boolean given = fields.stream().anyMatch(field -> field.name().equalsIgnoreCase(column.name()))
                    || (upsert != null && column.name().equalsIgnoreCase(upsert.softDeleteColumn()));
            if (!given && !column.nullable() && !column.hasDefault()) {
                throw refusal("its column '" + column.name() + "' is NOT NULL without a default, and the rows lack it");
            }
        }
        if (!primaryKey.isEmpty() && !lowerCase(primaryKey).equals(lowerCase(table.primaryKey()))) {
            throw refusal("its primary key is " + table.primaryKey() + ", and not " + primaryKey);
        }
        if (upsert != null) {
            upsert.keys().stream().flatMap(key -> table.column(key).stream()).forEach(this::requireExactKey);
        }
        LoadPlan plan = plan(table, Long.MAX_VALUE);
        new RowEncoder(plan);
        plan.fields().forEach(field -> requireSameInstant(session, field));
        replacedIn(table);
    }

    // The server takes the text for a TIMESTAMP in its own zone, which no session can change.
    private void requireSameInstant(Session session, LoadPlan.Field field) {
        if (field.source().type().equals(Types.TimestampType.withZone())
                && field.column().base().equals("timestamp")
                && !session.list(IS_UTC, row -> row.getBoolean(1)).get(0)) {
            throw refusal("its column '" + field.column().name() + "' is a TIMESTAMP and the server's zone is not UTC,"
                    + " so each instant would be shifted. Use a DATETIME(6) column");
        }
    }

    private void requireExactKey(StoredColumn key) {
        if (key.kind() == StoredColumn.Kind.TEXT && !key.collation().endsWith("_bin")) {
            throw refusal("its key '" + key.name() + "' has the collation " + key.collation()
                    + ", under which different keys such as 'a' and 'A' would replace each other. Use utf8mb4_bin");
        }
    }

    private List<String> additionsTo(StoredTable table) {
        List<String> additions = new ArrayList<>();
        for (Types.NestedField field : fields) {
            if (table.column(field.name()).isEmpty()) {
                if (!target.mode().evolving()) {
                    throw refusal("it has no column '" + field.name() + "'. Drop the column, or add .evolving()");
                }
                additions.add(SqlTypes.define(field, true));
            }
        }
        softDeleteColumn()
                .filter(name -> table.column(name).isEmpty())
                .ifPresent(name -> additions.add(defineSoftDelete(name)));
        return additions;
    }

    private String createStatement() {
        Target.Layout layout = target.layout();
        List<String> shardKey = namesOf(layout.shardKey(), "shard key");
        List<String> sortKey = namesOf(layout.sortKey(), "sort key");
        if (!primaryKey.isEmpty() && !primaryKey.containsAll(shardKey)) {
            throw refusal("the shard key " + shardKey + " must lie within the primary key " + primaryKey);
        }
        if (layout.rowstore() && !sortKey.isEmpty()) {
            throw refusal("a rowstore table has no sort key");
        }
        List<String> parts = new ArrayList<>();
        for (Types.NestedField field : fields) {
            boolean isKey = primaryKey.contains(field.name());
            if (isKey && !isOrdered(field.type()) && !isBytes(field.type())) {
                throw refusal("'" + field.name() + "' is " + Schemas.describe(field.type()) + ", and cannot be a key");
            }
            parts.add(SqlTypes.define(field, field.isOptional() && !isKey));
        }
        softDeleteColumn().ifPresent(name -> parts.add(defineSoftDelete(name)));
        addKey(parts, "PRIMARY", primaryKey);
        addKey(parts, "SHARD", shardKey);
        // A sort key, even an empty one, makes a columnstore whatever the server's default.
        if (!layout.rowstore()) {
            parts.add("SORT KEY (" + Sql.names(sortKey) + ")");
        }
        return "CREATE " + (layout.rowstore() ? "ROWSTORE " : "") + "TABLE IF NOT EXISTS "
                + target.name().sql() + " (" + String.join(", ", parts) + ") COMMENT = "
                + Sql.text(StoredTable.newComment());
    }

    private Upsert resolve(Upsert asked) {
        if (target.mode().staged()) {
            throw refusal("an upsert is committed by each task, so it can neither overwrite nor go in one commit");
        }
        new Changes(input);
        List<String> keys = Stream.of(asked.keys(), target.layout().primaryKey(), identifiers())
                .filter(candidate -> !candidate.isEmpty())
                .findFirst()
                .orElseThrow(() -> refusal("the source has no key. Name one: .upsert(\"id\")"));
        Types.NestedField order = asked.orderedBy() == null ? null : field(asked.orderedBy(), "ordering column");
        if (order != null && !isOrdered(order.type()) && !isFloatingPoint(order.type())) {
            throw refusal("'" + order.name() + "' is " + Schemas.describe(order.type()) + ", which has no order");
        }
        if (fields.stream().anyMatch(field -> field.name().equalsIgnoreCase(asked.softDeleteColumn()))) {
            throw refusal("the rows already have a column '" + asked.softDeleteColumn() + "' to mark deletes in");
        }
        return new Upsert(namesOf(keys, "key"), order == null ? null : order.name(), asked.softDeleteColumn());
    }

    private List<String> identifiers() {
        return fields.stream()
                .filter(field -> input.identifierFieldIds().contains(field.fieldId()))
                .map(Types.NestedField::name)
                .toList();
    }

    private Optional<String> softDeleteColumn() {
        return Optional.ofNullable(upsert).map(Upsert::softDeleteColumn);
    }

    private List<String> namesOf(List<String> names, String role) {
        return names.stream().map(name -> field(name, role).name()).toList();
    }

    private Types.NestedField field(String name, String role) {
        int index = Names.indexOf(fields, name);
        if (index == Names.ABSENT) {
            throw refusal("the rows have no column '" + name + "' for the " + role);
        }
        return fields.get(index);
    }

    private PipelineException refusal(String reason) {
        return new PipelineException("cannot write to " + target.name() + " in SingleStore: " + reason + ".");
    }

    private static String defineSoftDelete(String name) {
        return Sql.name(name) + " BOOL NOT NULL DEFAULT 0";
    }

    private static void addKey(List<String> parts, String kind, List<String> columns) {
        if (!columns.isEmpty()) {
            parts.add(kind + " KEY (" + Sql.names(columns) + ")");
        }
    }

    private static boolean isOrdered(Type type) {
        return type.isPrimitiveType() && !isFloatingPoint(type) && !isBytes(type);
    }

    private static boolean isFloatingPoint(Type type) {
        return type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE;
    }

    private static boolean isBytes(Type type) {
        return Set.of(Type.TypeID.UUID, Type.TypeID.FIXED, Type.TypeID.BINARY).contains(type.typeId());
    }

    private static Set<String> lowerCase(List<String> names) {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
    }
}
