package dev.tidewater.spi;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.ListColumn;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Reads the two columns that make rows into changes. A sink that {@linkplain Upsert upserts} obeys them and stores
 * neither; to any other sink they are columns like the rest, which gives a log of changes.
 */
public final class Changes {
    /** A string column with the {@linkplain Kind kind} of change. Where it is missing or null, a row is an insert. */
    public static final String KIND = "_change";

    /** A {@code list<string>} column naming the top-level columns that keep their stored value, and are null here. */
    public static final String UNCHANGED = "_unchanged";

    private static final Kind[] KINDS = Kind.values();

    private final int kind;
    private final int unchanged;

    /** What a row does to its key. In a column, it is the name in lower case. */
    public enum Kind {
        /** Sets the key's row, whether or not there is one. */
        INSERT,
        /** The same as an insert, to a sink. */
        UPDATE,
        /** Removes the key's row. Any column but the keys may be null, the ordering column too. */
        DELETE,
        /** Removes every row that came before. Any column may be null. */
        TRUNCATE;

        @SuppressWarnings("ImmutableEnumChecker")
        private final byte[] text = name().toLowerCase(Locale.ROOT).getBytes(StandardCharsets.US_ASCII);

        /** Appends this kind to a {@link #KIND} column. */
        public void appendTo(BytesColumn column) {
            column.append(text, 0, text.length);
        }
    }

    /**
     * Finds the columns, either of which may be missing.
     *
     * @throws PipelineException if one is of another type
     */
    public Changes(Schema input) {
        kind = find(input, KIND, false);
        unchanged = find(input, UNCHANGED, true);
    }

    /** The columns as a source declares them, with ids that are yet to be assigned. */
    public static List<Types.NestedField> fields(boolean withUnchanged) {
        Types.NestedField kind = Types.NestedField.optional(0, KIND, Types.StringType.get());
        Type names = Types.ListType.ofOptional(2, Types.StringType.get());
        return withUnchanged ? List.of(kind, Types.NestedField.optional(1, UNCHANGED, names)) : List.of(kind);
    }

    /** Whether a top-level column is one of the two. */
    public static boolean isReserved(String column) {
        return column.equals(KIND) || column.equals(UNCHANGED);
    }

    /** Whether the rows can be anything but whole inserts. */
    public boolean arePresent() {
        return kind >= 0 || unchanged >= 0;
    }

    /**
     * What a row does.
     *
     * @throws dev.tidewater.BadRecordException if it names no kind
     */
    public Kind kind(Batch batch, int row) {
        if (kind < 0 || batch.columns().get(kind).isNull(row)) {
            return Kind.INSERT;
        }
        BytesColumn kinds = (BytesColumn) batch.columns().get(kind);
        for (Kind known : KINDS) {
            if (Arrays.equals(kinds.bytes(), kinds.start(row), kinds.end(row), known.text, 0, known.text.length)) {
                return known;
            }
        }
        throw batch.badRecord(row, "column '" + KIND + "' is none of insert, update, delete and truncate");
    }

    /** The names of the columns that keep their stored value in a row. */
    public List<String> unchanged(Batch batch, int row) {
        ListColumn lists = unchanged < 0 ? null : (ListColumn) batch.columns().get(unchanged);
        if (lists == null || lists.start(row) == lists.end(row)) {
            return List.of();
        }
        BytesColumn names = (BytesColumn) lists.elements();
        List<String> found = new ArrayList<>();
        for (int i = lists.start(row); i < lists.end(row); i++) {
            found.add(new String(names.bytes(), names.start(i), names.end(i) - names.start(i), StandardCharsets.UTF_8));
        }
        return found;
    }

    private static int find(Schema input, String name, boolean isList) {
        Types.NestedField field = input.asStruct().field(name);
        if (field == null) {
            return -1;
        }
        Type type = field.type();
        Type text = isList && type.isListType() ? type.asListType().elementType() : type;
        if (type.isListType() != isList || !text.equals(Types.StringType.get())) {
            throw new PipelineException("column '" + name + "' describes changes, so it must be "
                    + (isList ? "list<string>" : "string") + ", and it is " + type);
        }
        return input.columns().indexOf(field);
    }
}
