package dev.tidewater.text.internal;

import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * What an inferred column holds, within any lists and maps. Of the types that hold a value the first is preferred, and
 * of the new columns of one field the first gets the field's name.
 */
enum BaseType {
    STRUCT('{', "struct", Types.StructType.of()),
    BOOLEAN('b', "boolean", Types.BooleanType.get()),
    LONG('l', "long", Types.LongType.get()),
    DOUBLE('d', "double", Types.DoubleType.get()),
    WHOLE_DECIMAL('w', "decimal", Types.DecimalType.of(JsonNumbers.MAX_DIGITS, 0)),
    DECIMAL('f', "decimal", Types.DecimalType.of(JsonNumbers.MAX_DIGITS, JsonNumbers.SCALE)),
    DATE('a', "date", Types.DateType.get()),
    TIMESTAMP('t', "timestamp", Types.TimestampType.withoutZone()),
    TIMESTAMPTZ('z', "timestamptz", Types.TimestampType.withZone()),
    STRING('s', "string", Types.StringType.get()),
    /** A value as the message spells it, a string's quotes included. */
    JSON('j', "json", Types.StringType.get()),
    /** Any other type, which only a user can choose. */
    DECLARED('(', "declared", Types.StructType.of());

    /** Stands for the type in positions that are stored, so it can never change. */
    final char code;

    final String suffix;

    @SuppressWarnings("ImmutableEnumChecker") // Iceberg's types are immutable.
    final Type type;

    BaseType(char code, String suffix, Type type) {
        this.code = code;
        this.suffix = suffix;
        this.type = type;
    }

    @SuppressWarnings("EnumOrdinal") // Sets of types are bits that never leave this JVM.
    int bit() {
        return 1 << ordinal();
    }
}
