package dev.tidewater.protobuf.internal;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The types of fields, in the order in which {@code descriptor.proto} numbers them from 1. */
enum Kind {
    DOUBLE(Wire.FIXED64),
    FLOAT(Wire.FIXED32),
    INT64(Wire.VARINT),
    UINT64(Wire.VARINT),
    INT32(Wire.VARINT),
    FIXED64(Wire.FIXED64),
    FIXED32(Wire.FIXED32),
    BOOL(Wire.VARINT),
    STRING(Wire.DELIMITED),
    GROUP(Wire.GROUP_START),
    MESSAGE(Wire.DELIMITED),
    BYTES(Wire.DELIMITED),
    UINT32(Wire.VARINT),
    ENUM(Wire.VARINT),
    SFIXED32(Wire.FIXED32),
    SFIXED64(Wire.FIXED64),
    SINT32(Wire.VARINT),
    SINT64(Wire.VARINT);

    final int wireType;

    Kind(int wireType) {
        this.wireType = wireType;
    }

    /** The kind that a type's name stands for, or null for the name of a message or an enum. */
    static @Nullable Kind ofKeyword(String type) {
        for (Kind kind : values()) {
            if (kind != ENUM && !kind.isMessage() && kind.keyword().equals(type)) {
                return kind;
            }
        }
        return null;
    }

    String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean isMessage() {
        return this == MESSAGE || this == GROUP;
    }

    boolean isPackable() {
        return wireType != Wire.DELIMITED && this != GROUP;
    }
}
