package dev.tidewater.protobuf.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.math.BigInteger;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A field whose type is known. */
final class Field implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final byte[] NO_BYTES = {};

    final String name;
    final int number;
    final Label label;
    final Kind kind;
    final @Nullable String oneof;
    final Map<String, String> params;

    /** Whether it has a value even when a message leaves it out. */
    final boolean hasDefault;
    /** With {@link #defaultBytes}, that value as {@link Wire#value} would have returned it. */
    final long defaultBits;

    final byte[] defaultBytes;

    private final @Nullable Message message;
    private final @Nullable EnumType enumeration;

    /** Takes whether the field is a map's key or value, which is never absent. */
    Field(Declared declared, Kind kind, @Nullable Message message, @Nullable EnumType enumeration, boolean inMap) {
        this.name = declared.name();
        this.number = declared.number();
        this.kind = kind;
        this.oneof = declared.oneof();
        this.params = declared.params();
        this.message = message;
        this.enumeration = enumeration;
        boolean alwaysOptional = oneof != null || (kind.isMessage() && declared.label() == Label.IMPLICIT);
        this.label = inMap ? Label.IMPLICIT : alwaysOptional ? Label.OPTIONAL : declared.label();
        // A default in a oneof would hide which case was set.
        byte[] given = label == Label.OPTIONAL && oneof == null ? declared.defaultValue() : null;
        this.hasDefault = label == Label.IMPLICIT || given != null;
        this.defaultBytes = given == null ? NO_BYTES : given;
        this.defaultBits = given == null ? 0 : bitsOf(given, kind, enumeration);
    }

    Message message() {
        return requireNonNull(message);
    }

    EnumType enumeration() {
        return requireNonNull(enumeration);
    }

    boolean isMap() {
        return label.repeats() && message != null && message.isMapEntry;
    }

    private static long bitsOf(byte[] value, Kind kind, @Nullable EnumType enumeration) {
        String text = new String(value, UTF_8);
        return switch (kind) {
            case STRING, BYTES, MESSAGE, GROUP -> Wire.range(0, value.length);
            case BOOL -> Boolean.parseBoolean(text) ? 1 : 0;
            case ENUM -> requireNonNull(enumeration).numberOf(text);
            case DOUBLE -> Double.doubleToRawLongBits(Double.parseDouble(inJava(text)));
            case FLOAT -> Integer.toUnsignedLong(Float.floatToRawIntBits(Float.parseFloat(inJava(text))));
            case SINT32, SINT64 -> Wire.toZigZag(integer(text));
            default -> integer(text);
        };
    }

    private static String inJava(String number) {
        return number.replace("inf", "Infinity").replace("nan", "NaN");
    }

    private static long integer(String text) {
        String digits = text.replaceFirst("0[xX]", "");
        int radix = digits.length() < text.length() ? 16 : text.matches("-?0.+") ? 8 : 10;
        return new BigInteger(digits, radix).longValue();
    }
}
