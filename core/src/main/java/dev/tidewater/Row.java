package dev.tidewater;

import dev.tidewater.internal.row.EditedRow;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of one row, by column name. It is read-only: {@link #with} returns another row.
 *
 * <pre>{@code
 * flow.map("id long, greeting string", row -> row.with("greeting", "Hello, " + row.asString("name")))
 * }</pre>
 *
 * <p>A row that is passed to a function is a view of a batch: it converts only the values that are asked for, and may
 * be used only until the function returns. The {@code as} methods never return null or a zero in its place; where a
 * value may be null, ask {@link #isNull} first or use {@link #get(String, Class)}.
 */
public interface Row {
    /** A row of one value. Add the others by {@link #with}. */
    static Row of(String column, @Nullable Object value) {
        return new EditedRow(null, column, value);
    }

    /** The names of the columns, in order. */
    List<String> columns();

    /**
     * A value as this class, or null. The class may be any that a record's component may have, or {@code Row} for a
     * struct. A number converts to any class that holds it exactly.
     *
     * @throws PipelineException if there is no such column, or its type cannot give this class
     */
    <T> @Nullable T get(String column, Class<T> type);

    /** A value as its type's own class, or null. A struct is a {@code Row}, and a {@code timestamptz} an {@code Instant}. */
    default @Nullable Object get(String column) {
        return get(column, Object.class);
    }

    /** Whether the value is null. */
    default boolean isNull(String column) {
        return get(column) == null;
    }

    /** This row with a column added, or its value replaced. */
    default Row with(String column, @Nullable Object value) {
        return new EditedRow(this, column, value);
    }

    /** A {@code string} that is not null. */
    default String asString(String column) {
        return present(column, String.class);
    }

    /** A {@code boolean} that is not null. */
    default boolean asBoolean(String column) {
        return present(column, Boolean.class);
    }

    /** A number that is not null, and that an {@code int} holds exactly. */
    default int asInt(String column) {
        return present(column, Integer.class);
    }

    /** A number that is not null, and that a {@code long} holds exactly. */
    default long asLong(String column) {
        return present(column, Long.class);
    }

    /** A number that is not null, and that a {@code double} holds as {@code CAST} requires. */
    default double asDouble(String column) {
        return present(column, Double.class);
    }

    /** An {@code int}, {@code long} or {@code decimal} that is not null. */
    default BigDecimal asDecimal(String column) {
        return present(column, BigDecimal.class);
    }

    /** A {@code date} that is not null. */
    default LocalDate asDate(String column) {
        return present(column, LocalDate.class);
    }

    /** A {@code timestamptz} that is not null. */
    default Instant asInstant(String column) {
        return present(column, Instant.class);
    }

    /** A struct that is not null. */
    default Row asRow(String column) {
        return present(column, Row.class);
    }

    private <T> T present(String column, Class<T> type) {
        T value = get(column, type);
        if (value == null) {
            throw new BadRecordException("'" + column + "' is null");
        }
        return value;
    }
}
