package dev.tidewater.internal.expression;

import org.apache.iceberg.types.Type;

/** Types that hold the same kind of value. */
public enum Family {
    BOOLEAN,
    /** {@code int}, {@code long} and {@code decimal}. */
    EXACT,
    FLOATING,
    /** Dates and timestamps, all in UTC. A date is its midnight. */
    INSTANT,
    TIME,
    STRING,
    BINARY,
    UUID,
    /** Nested types, and that of a bare NULL. */
    OTHER;

    static final long MICROS_PER_DAY = 86_400_000_000L;

    public static Family of(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> BOOLEAN;
            case INTEGER, LONG, DECIMAL -> EXACT;
            case FLOAT, DOUBLE -> FLOATING;
            case DATE, TIMESTAMP, TIMESTAMP_NANO -> INSTANT;
            case TIME -> TIME;
            case STRING -> STRING;
            case BINARY, FIXED -> BINARY;
            case UUID -> UUID;
            default -> OTHER;
        };
    }

    /** How many units of a date, time or timestamp make a day. */
    static long ticksPerDay(Type type) {
        return switch (type.typeId()) {
            case DATE -> 1;
            case TIMESTAMP_NANO -> MICROS_PER_DAY * 1_000;
            default -> MICROS_PER_DAY;
        };
    }

    public boolean isNumber() {
        return this == EXACT || this == FLOATING;
    }

    /** Whether a string literal beside such a value is read as one. */
    boolean readsStringLiterals() {
        return this == INSTANT || this == TIME || this == UUID || this == BINARY;
    }
}
