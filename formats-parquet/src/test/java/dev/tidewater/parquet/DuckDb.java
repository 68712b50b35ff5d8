package dev.tidewater.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** DuckDB as a reader that shares no code with parquet-java. */
final class DuckDb {
    private static final Connection CONNECTION = connect();

    private DuckDb() {}

    private static Connection connect() {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("threads", "1");
        try {
            return DriverManager.getConnection("jdbc:duckdb:", settings);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Has DuckDB write the result of a query as Parquet, with these further options. */
    static Path write(Path file, String query, String options) throws SQLException {
        try (Statement statement = CONNECTION.createStatement()) {
            statement.execute("COPY (" + query + ") TO '" + file + "' (FORMAT parquet" + options + ")");
        }
        return file;
    }

    /** One expression's value in each of the rows that pass a condition. */
    static List<Object> select(String expression, Path file, String condition) throws SQLException {
        String sql = "SELECT " + expression + " FROM read_parquet('" + file + "') t WHERE " + condition;
        try (Statement statement = CONNECTION.createStatement();
                ResultSet results = statement.executeQuery(sql)) {
            List<Object> values = new ArrayList<>();
            while (results.next()) {
                values.add(results.getObject(1));
            }
            return values;
        }
    }

    /** SQL that renders a value exactly, as {@link #text} does in Java. */
    static String render(String value, Type type, int depth) {
        String item = "x" + depth;
        String sql = switch (type.typeId()) {
            case STRUCT -> {
                List<Types.NestedField> fields = type.asStructType().fields();
                yield IntStream.range(0, fields.size())
                        .mapToObj(i -> render(
                                "struct_extract_at(" + value + ", " + (i + 1) + ")",
                                fields.get(i).type(),
                                depth))
                        .collect(joining(" || ',' || ", "'{' || ", " || '}'"));
            }
            case LIST -> renderEach(value, item, render(item, type.asListType().elementType(), depth + 1));
            case MAP ->
                renderEach(
                        "map_entries(" + value + ")",
                        item,
                        render(item, type.asMapType().fields(), depth + 1));
            case STRING, BINARY, FIXED -> "lower(hex(" + value + "))";
            case FLOAT, DOUBLE ->
                "(CASE WHEN isnan(" + value + ") THEN 'NaN' ELSE " + value + "::" + type + "::BIT::VARCHAR END)";
            case DATE -> "(" + value + " - DATE '1970-01-01')::VARCHAR";
            case TIME, TIMESTAMP -> "epoch_us(" + value + ")::VARCHAR";
            case TIMESTAMP_NANO -> (hasZone(type) ? "epoch_us(" : "epoch_ns(") + value + ")::VARCHAR";
            case DECIMAL -> "regexp_replace(replace(" + value + "::VARCHAR, '.', ''), '^(-?)0*(.)', '\\1\\2')";
            default -> value + "::VARCHAR";
        };
        return "(CASE WHEN " + value + " IS NULL THEN 'null' ELSE " + sql + " END)";
    }

    private static String render(String entry, List<Types.NestedField> fields, int depth) {
        return render(entry, Types.StructType.of(fields), depth);
    }

    private static String renderEach(String list, String item, String rendering) {
        return "'[' || coalesce(list_aggr(list_transform(" + list + ", lambda " + item + ": " + rendering
                + "), 'string_agg', ','), '') || ']'";
    }

    static String text(Object value, Type type) {
        if (value == null) {
            return "null";
        }
        return switch (type.typeId()) {
            case STRUCT ->
                IntStream.range(0, ((StructLike) value).size())
                        .mapToObj(i -> text(
                                ((StructLike) value).get(i, Object.class),
                                type.asStructType().fields().get(i).type()))
                        .collect(joining(",", "{", "}"));
            case LIST ->
                ((List<?>) value)
                        .stream()
                                .map(element -> text(element, type.asListType().elementType()))
                                .collect(joining(",", "[", "]"));
            case MAP ->
                ((Map<?, ?>) value)
                        .entrySet().stream()
                                .map(entry -> "{"
                                        + text(entry.getKey(), type.asMapType().keyType()) + ","
                                        + text(
                                                entry.getValue(),
                                                type.asMapType().valueType()) + "}")
                                .collect(joining(",", "[", "]"));
            case STRING -> HexFormat.of().formatHex(((String) value).getBytes(UTF_8));
            case FLOAT -> ((Float) value).isNaN() ? "NaN" : bits(Float.floatToIntBits((Float) value), Float.SIZE);
            case DOUBLE ->
                ((Double) value).isNaN() ? "NaN" : bits(Double.doubleToLongBits((Double) value), Double.SIZE);
            case DATE -> String.valueOf(((LocalDate) value).toEpochDay());
            case TIME -> String.valueOf(((LocalTime) value).toNanoOfDay() / 1000);
            case TIMESTAMP ->
                String.valueOf(instant(value).getEpochSecond() * 1_000_000
                        + instant(value).getNano() / 1000);
            // DuckDB has no zoned type finer than microseconds.
            case TIMESTAMP_NANO ->
                String.valueOf(ChronoUnit.NANOS.between(Instant.EPOCH, instant(value)) / (hasZone(type) ? 1000 : 1));
            case DECIMAL -> ((BigDecimal) value).unscaledValue().toString();
            default -> RandomTables.comparable(value).toString();
        };
    }

    /** A constant that DuckDB can hold against statistics, or null for types that the tests do not filter on. */
    static String literal(Object value, Type type) {
        return switch (type.typeId()) {
            case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, TIME, UUID -> "'" + value + "'::" + type;
            case STRING -> "decode(unhex('" + text(value, type) + "'))";
            case BINARY, FIXED -> "unhex('" + text(value, type) + "')";
            case DECIMAL -> "'" + ((BigDecimal) value).toPlainString() + "'::" + type;
            case DATE -> "(DATE '1970-01-01' + " + text(value, type) + ")";
            case TIMESTAMP -> hasZone(type) ? null : "make_timestamp(" + text(value, type) + ")";
            default -> null;
        };
    }

    private static String bits(long bits, int size) {
        String digits = "0".repeat(Long.SIZE) + Long.toBinaryString(bits);
        return digits.substring(digits.length() - size);
    }

    private static Instant instant(Object value) {
        return value instanceof LocalDateTime local
                ? local.toInstant(ZoneOffset.UTC)
                : ((OffsetDateTime) value).toInstant();
    }

    private static boolean hasZone(Type type) {
        return type.toString().contains("tz");
    }
}
