package dev.tidewater.protobuf.internal;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A field as a file declares it, before the name of its type is looked up.
 *
 * @param defaultValue the text of a number or a name, or the bytes of a string
 * @param params those of Confluent's {@code field_meta} option
 */
@SuppressWarnings("ArrayRecordComponent")
record Declared(
        String name,
        int number,
        Label label,
        String type,
        boolean group,
        @Nullable String oneof,
        byte @Nullable [] defaultValue,
        Map<String, String> params) {

    static Declared plain(String name, int number, Label label, String type) {
        return new Declared(name, number, label, type, false, null, null, Map.of());
    }
}
