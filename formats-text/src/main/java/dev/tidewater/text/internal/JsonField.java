package dev.tidewater.text.internal;

import dev.tidewater.column.Column;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import java.util.List;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A field as the JSON decoder sees it: its kind, and the fields within it. */
final class JsonField extends Field {
    // Each kind has its own call site in the decoder, where the JIT sees one parser class and so can inline it.
    static final int STRING = 0;
    static final int INTEGER = 1;
    static final int FLOATING_POINT = 2;
    static final int DECIMAL = 3;
    static final int BOOLEAN = 4;
    static final int TIMESTAMP = 5;
    static final int DATE_OR_TIME = 6;
    static final int DECLARED_SPELLING = 7;
    static final int ENCODED_BYTES = 8;
    static final int STRUCT = 9;
    static final int LIST = 10;
    static final int MAP = 11;
    // These three are only inferred. They take no other spelling, and cut no digit.
    static final int EXACT_DATE = 12;
    static final int EXACT_TIMESTAMP = 13;
    static final int EXACT_TIMESTAMPTZ = 14;
    /** Any value, as the message spells it. */
    static final int JSON_TEXT = 15;
    /** A list or map of which one value that does not fit may send all to another column. */
    static final int CHOSEN_AS_A_WHOLE = 16;

    final int kind;
    /** How many objects and arrays lie around this field's value. */
    final int depth;
    /** A struct's fields, a list's element, or a map's key and value. */
    final JsonField[] children;
    /** The keys of a struct, from when it is first read. */
    @Nullable
    KeyTable keys;
    /** The key that names it in its struct. Of the columns of an inferred field, only the first has one. */
    @Nullable
    String key;
    /** For an inferred field, what reads the values that are not in its type's usual spelling. */
    @Nullable
    Choice choice;
    /** For an inferred struct, what checks that a key without a column needs none. Its keys match only exactly. */
    @Nullable
    ShapeReader unknownKeys;

    // The members of the enclosing object whose keys are this field's name in another case: how many there are, where
    // the last one's value starts, and that object's number, without which the other two are left over from before.
    int caseVariants;
    int caseVariantAt;
    long caseVariantObject;
    boolean caseVariantLogged;

    JsonField(Declaration declaration, String path, Types.NestedField field, Column column, int depth) {
        super(declaration, path, field, column);
        boolean isText = declaration.has(Declaration.Trait.JSON_TEXT, field);
        this.kind = isText ? JSON_TEXT : hasDeclaredSpelling ? DECLARED_SPELLING : kindOf(column);
        this.depth = depth;
        List<Column> columns = childrenOf(column);
        this.children = new JsonField[columns.size()];
        for (int i = 0; i < children.length; i++) {
            Types.NestedField child = field.type().asNestedType().fields().get(i);
            String childPath = depth == 0 ? child.name() : path + "." + child.name();
            children[i] = new JsonField(declaration, childPath, child, columns.get(i), depth + 1);
            children[i].key = child.name();
        }
    }

    /** An inferred field, whose name is its path. */
    JsonField(
            Declaration declaration,
            Types.NestedField field,
            Column column,
            int depth,
            int kind,
            JsonField[] children) {
        super(declaration, field.name(), field, column);
        this.kind = kind;
        this.depth = depth;
        this.children = children;
    }

    private static List<Column> childrenOf(Column column) {
        if (column instanceof StructColumn struct) {
            return struct.fields();
        }
        return column instanceof RepeatedColumn repeated ? repeated.children() : List.of();
    }

    static int kindOf(Column column) {
        return switch (column.type().typeId()) {
            case STRING -> STRING;
            case INTEGER, LONG -> INTEGER;
            case FLOAT, DOUBLE -> FLOATING_POINT;
            case DECIMAL -> DECIMAL;
            case BOOLEAN -> BOOLEAN;
            case TIMESTAMP, TIMESTAMP_NANO -> TIMESTAMP;
            case DATE, TIME -> DATE_OR_TIME;
            case STRUCT -> STRUCT;
            case LIST -> LIST;
            case MAP -> MAP;
            default -> ENCODED_BYTES;
        };
    }
}
