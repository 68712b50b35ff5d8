package dev.tidewater.avro.internal;

import java.util.List;
import org.apache.avro.Schema;
import org.apache.iceberg.types.Type;

/**
 * One place in a schema: how its value is encoded, and the type that holds it.
 *
 * @param scale for {@link Kind#TIME}, how many of the column's units one encoded unit is; if negative, the other way round
 * @param children a record's fields, a union's branches, an array's items or a map's values
 */
record Node(Kind kind, Schema schema, Type type, long scale, List<Node> children) {
    static Node leaf(Kind kind, Schema schema, Type type) {
        return new Node(kind, schema, type, 1, List.of());
    }

    boolean isNullable() {
        return kind == Kind.NULL || nullBranch() >= 0;
    }

    /** The index of a union's null, or -1. */
    int nullBranch() {
        for (int i = 0; schema.isUnion() && i < children.size(); i++) {
            if (children.get(i).kind == Kind.NULL) {
                return i;
            }
        }
        return -1;
    }

    /** The branch of an option that is not null. */
    Node optionValue() {
        return children.get(optionIndex());
    }

    int optionIndex() {
        return nullBranch() == 0 ? 1 : 0;
    }

    enum Kind {
        NULL,
        BOOLEAN,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        STRING,
        /** Bytes, or fixed. */
        BYTES,
        ENUM,
        /** A count of some unit, for a time or a timestamp. */
        TIME,
        /** A string that spells a value of another type. */
        SPELLED,
        DECIMAL,
        /** A decimal that no decimal column holds, as text. */
        DECIMAL_TEXT,
        DURATION,
        /** A record within itself, as its encoded bytes. */
        RECURSION,
        RECORD,
        ARRAY,
        MAP,
        /** A union of one type, and maybe null. */
        OPTION,
        /** A union of several types, as a struct with a field for each. */
        CHOICE
    }
}
