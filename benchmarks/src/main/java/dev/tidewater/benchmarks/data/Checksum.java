package dev.tidewater.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A count of rows and the sum of their hashes, which does not depend on their order. A row's hash is half the MD5 of a
 * text that spells out every value. Java spells it for generated rows and DuckDB for stored ones, so that no code that
 * wrote a table takes part in reading it.
 */
public record Checksum(long rows, long hashSum) {
    /** The checksum of no rows. */
    public static final Checksum EMPTY = new Checksum(0, 0);

    /** Sums messages, for one thread. */
    public interface OfMessages {
        /** Adds a message from a buffer on the heap, and throws if it is malformed. */
        void add(ByteBuffer message);

        /** The checksum of all messages so far. */
        Checksum total();
    }

    /** The checksum of these rows and the other's together. */
    public Checksum plus(Checksum other) {
        return new Checksum(rows + other.rows, hashSum + other.hashSum);
    }

    /** Reads what {@link #save} wrote. */
    public static Checksum load(Path file) throws IOException {
        String[] numbers = Files.readString(file).split(" ", -1);
        return new Checksum(Long.parseLong(numbers[0]), Long.parseLong(numbers[1]));
    }

    /** Writes it to a file. */
    public void save(Path file) throws IOException {
        Files.writeString(file, rows + " " + hashSum);
    }

    /** Reads the checksum of the rows in local Parquet files. */
    public static Checksum ofParquet(Schema schema, List<String> files) throws SQLException {
        return ofParquet(schema, files, "true");
    }

    /** Reads the checksum of those rows in local Parquet files that meet a condition in SQL. */
    public static Checksum ofParquet(Schema schema, List<String> files, String condition) throws SQLException {
        if (files.isEmpty()) {
            return EMPTY;
        }
        String query =
                "SELECT count(*), sum(md5_number_lower(%s))::VARCHAR FROM read_parquet(?, hive_partitioning = false)"
                                .formatted(fieldsInSql(schema.columns(), "", 0))
                        + " WHERE " + condition;
        try (Connection duckDb = openDuckDb();
                PreparedStatement statement = duckDb.prepareStatement(query)) {
            statement.setObject(1, duckDb.createArrayOf("VARCHAR", files.toArray()));
            try (ResultSet result = statement.executeQuery()) {
                result.next();
                long rows = result.getLong(1);
                return rows == 0 ? EMPTY : new Checksum(rows, new BigInteger(result.getString(2)).longValue());
            }
        }
    }

    /** Opens an in-memory DuckDB that downloads nothing. */
    public static Connection openDuckDb() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        return DriverManager.getConnection("jdbc:duckdb:", settings);
    }

    private static String fieldsInSql(List<NestedField> fields, String prefix, int depth) {
        return fields.stream()
                .map(field -> inSql(field.type(), prefix + '"' + field.name() + '"', depth) + ", '|'")
                .collect(joining(", ", "concat('(', ", ", ')')"));
    }

    /** Must agree with {@link Accumulator#spell}. */
    private static String inSql(Type type, String value, int depth) {
        String item = "item" + depth;
        String text = switch (type.typeId()) {
            case STRUCT -> fieldsInSql(type.asStructType().fields(), value + ".", depth);
            case LIST -> itemsInSql(value, item, inSql(type.asListType().elementType(), item, depth + 1));
            case MAP ->
                itemsInSql(
                        "list_sort(map_entries(" + value + "))",
                        item,
                        item + ".key, '=', " + inSql(type.asMapType().valueType(), item + ".value", depth + 1));
            case TIMESTAMP -> "epoch_us(" + value + ")::VARCHAR";
            case BINARY -> "decode(" + value + ")";
            default -> value + "::VARCHAR";
        };
        return "CASE WHEN " + value + " IS NULL THEN '~' ELSE " + text + " END";
    }

    private static String itemsInSql(String list, String item, String itemText) {
        return "concat('[', array_to_string(list_transform(%s, lambda %s: concat(%s, '|')), ''), ']')"
                .formatted(list, item, itemText);
    }

    /** Sums rows of Java values. That of a binary column is its text. */
    static final class Accumulator {
        private final Type rowType;
        private final MessageDigest md5;
        private final StringBuilder text = new StringBuilder();
        private Checksum total = EMPTY;

        Accumulator(Type rowType) {
            this.rowType = rowType;
            try {
                this.md5 = MessageDigest.getInstance("MD5");
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException(e);
            }
        }

        /** Returns the checksum of this row alone. */
        Checksum add(List<?> row) {
            text.setLength(0);
            spell(rowType, row);
            ByteBuffer digest = ByteBuffer.wrap(md5.digest(text.toString().getBytes(UTF_8)));
            Checksum own = new Checksum(1, digest.order(ByteOrder.LITTLE_ENDIAN).getLong(Long.BYTES));
            total = total.plus(own);
            return own;
        }

        Checksum total() {
            return total;
        }

        private void spell(Type type, @Nullable Object value) {
            if (value == null) {
                text.append('~');
                return;
            }
            switch (type.typeId()) {
                case STRUCT -> {
                    List<NestedField> fields = type.asStructType().fields();
                    text.append('(');
                    for (int i = 0; i < fields.size(); i++) {
                        spellItem(fields.get(i).type(), ((List<?>) value).get(i));
                    }
                    text.append(')');
                }
                case LIST -> {
                    text.append('[');
                    ((List<?>) value)
                            .forEach(element -> spellItem(type.asListType().elementType(), element));
                    text.append(']');
                }
                case MAP -> {
                    text.append('[');
                    new TreeMap<>((Map<?, ?>) value).forEach((key, entry) -> {
                        text.append(key).append('=');
                        spellItem(type.asMapType().valueType(), entry);
                    });
                    text.append(']');
                }
                case TIMESTAMP -> text.append(ChronoUnit.MICROS.between(Instant.EPOCH, (Instant) value));
                default -> text.append(value);
            }
        }

        private void spellItem(Type type, @Nullable Object value) {
            spell(type, value);
            text.append('|');
        }
    }
}
