package dev.tidewater.protobuf.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.value.Schemas;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a {@code FileDescriptorSet}. The numbers here are those of the fields in {@code descriptor.proto}. */
public final class DescriptorSet {
    private static final int SET_FILE = 1;
    private static final int NAME = 1;
    private static final int FILE_PACKAGE = 2;
    private static final int FILE_DEPENDENCY = 3;
    private static final int FILE_MESSAGE = 4;
    private static final int FILE_ENUM = 5;
    private static final int FILE_OPTIONS = 8;
    private static final int FILE_SYNTAX = 12;
    private static final int FILE_OPTIONS_FEATURES = 50;
    private static final int MESSAGE_FIELD = 2;
    private static final int MESSAGE_MESSAGE = 3;
    private static final int MESSAGE_ENUM = 4;
    private static final int MESSAGE_OPTIONS = 7;
    private static final int MESSAGE_OPTIONS_MAP_ENTRY = 7;
    private static final int FIELD_NUMBER = 3;
    private static final int FIELD_LABEL = 4;
    private static final int FIELD_TYPE = 5;
    private static final int FIELD_TYPE_NAME = 6;
    private static final int FIELD_DEFAULT = 7;
    private static final int FIELD_OPTIONS = 8;
    private static final int FIELD_ONEOF = 9;
    private static final int FIELD_PROTO3_OPTIONAL = 17;
    private static final int FIELD_OPTIONS_PACKED = 2;
    private static final int FIELD_OPTIONS_FEATURES = 21;
    private static final int FIELD_OPTIONS_CONFLUENT_META = 1088;
    private static final int META_PARAMS = 2;
    private static final int ENUM_VALUE = 2;
    /** Of an enum's constant, or of a map's entry. */
    private static final int VALUE = 2;

    private static final int LABEL_REQUIRED = 2;
    private static final int LABEL_REPEATED = 3;

    private final Definitions definitions = new Definitions();

    /** What an edition lets a file and a field choose, and what proto2 and proto3 each fix. */
    private record Features(long presence, boolean packed, boolean groups) {
        static final int EXPLICIT = 1;
        static final int IMPLICIT = 2;
        static final int REQUIRED = 3;
        private static final int PRESENCE = 1;
        private static final int REPEATED_ENCODING = 3;
        private static final int MESSAGE_ENCODING = 5;
        private static final int PACKED = 1;
        private static final int DELIMITED = 2;

        Features overriddenBy(Part set) {
            return new Features(
                    set.has(PRESENCE) ? set.number(PRESENCE) : presence,
                    set.has(REPEATED_ENCODING) ? set.number(REPEATED_ENCODING) == PACKED : packed,
                    set.has(MESSAGE_ENCODING) ? set.number(MESSAGE_ENCODING) == DELIMITED : groups);
        }
    }

    private DescriptorSet() {}

    /** Returns the types of all the set's files. */
    public static Definitions parse(byte[] bytes) {
        DescriptorSet set = new DescriptorSet();
        try {
            new Part(bytes).parts(SET_FILE).forEach(set::addFile);
        } catch (BadRecordException e) {
            throw new IllegalArgumentException(
                    "The bytes are not a descriptor set, as protoc --descriptor_set_out writes it: " + e.reason(), e);
        }
        return set.definitions;
    }

    private void addFile(Part file) {
        definitions.addFile(
                file.text(NAME),
                file.all(FILE_DEPENDENCY).stream()
                        .map(name -> new String(name, UTF_8))
                        .toList());
        String syntax = file.text(FILE_SYNTAX);
        boolean proto3 = syntax.equals("proto3");
        Features features = new Features(
                        proto3 ? Features.IMPLICIT : Features.EXPLICIT, proto3 || syntax.equals("editions"), false)
                .overriddenBy(file.part(FILE_OPTIONS).part(FILE_OPTIONS_FEATURES));
        addTypes(file.text(FILE_PACKAGE), file.parts(FILE_MESSAGE), file.parts(FILE_ENUM), features, 0);
    }

    private void addTypes(String scope, List<Part> messages, List<Part> enums, Features features, int depth) {
        if (depth > Schemas.MAX_DEPTH) {
            throw new IllegalArgumentException("Messages are declared more than " + Schemas.MAX_DEPTH + " deep");
        }
        for (Part message : messages) {
            String name = Definitions.within(scope, message.text(NAME));
            definitions.addMessage(
                    name,
                    message.parts(MESSAGE_FIELD).stream()
                            .map(field -> field(field, features))
                            .toList(),
                    message.part(MESSAGE_OPTIONS).number(MESSAGE_OPTIONS_MAP_ENTRY) != 0);
            addTypes(name, message.parts(MESSAGE_MESSAGE), message.parts(MESSAGE_ENUM), features, depth + 1);
        }
        for (Part enumeration : enums) {
            Map<String, Integer> numbers = new LinkedHashMap<>();
            enumeration.parts(ENUM_VALUE).forEach(value -> numbers.put(value.text(NAME), (int) value.number(VALUE)));
            definitions.addEnum(Definitions.within(scope, enumeration.text(NAME)), numbers);
        }
    }

    private static Declared field(Part field, Features inherited) {
        Part options = field.part(FIELD_OPTIONS);
        Features features = inherited.overriddenBy(options.part(FIELD_OPTIONS_FEATURES));
        long type = field.number(FIELD_TYPE);
        Kind kind = type >= 1 && type <= Kind.values().length ? Kind.values()[(int) type - 1] : Kind.MESSAGE;
        Map<String, String> params = new HashMap<>();
        for (Part param : options.part(FIELD_OPTIONS_CONFLUENT_META).parts(META_PARAMS)) {
            params.put(param.text(NAME), param.text(VALUE));
        }
        byte[] given = field.bytes(FIELD_DEFAULT);
        return new Declared(
                field.text(NAME),
                (int) field.number(FIELD_NUMBER),
                label(field, options, features),
                field.has(FIELD_TYPE_NAME) ? field.text(FIELD_TYPE_NAME) : kind.keyword(),
                kind == Kind.GROUP || features.groups,
                field.has(FIELD_ONEOF) && field.number(FIELD_PROTO3_OPTIONAL) == 0
                        ? Long.toString(field.number(FIELD_ONEOF))
                        : null,
                !field.has(FIELD_DEFAULT) ? null : kind == Kind.BYTES ? unescape(given) : given,
                Map.copyOf(params));
    }

    private static Label label(Part field, Part options, Features features) {
        if (field.number(FIELD_LABEL) == LABEL_REPEATED) {
            boolean packed =
                    options.has(FIELD_OPTIONS_PACKED) ? options.number(FIELD_OPTIONS_PACKED) != 0 : features.packed;
            return packed ? Label.PACKED : Label.REPEATED;
        }
        if (field.number(FIELD_LABEL) == LABEL_REQUIRED || features.presence == Features.REQUIRED) {
            return Label.REQUIRED;
        }
        return features.presence == Features.IMPLICIT && !field.has(FIELD_ONEOF) ? Label.IMPLICIT : Label.OPTIONAL;
    }

    /** Undoes the escapes of C, as protoc writes them: a letter, or three octal digits. */
    private static byte[] unescape(byte[] text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int at = 0;
        while (at < text.length) {
            int next = text[at++];
            if (next == '\\' && at + 2 < text.length && Character.digit(text[at], 8) >= 0) {
                next = Integer.parseInt(new String(text, at, 3, UTF_8), 8);
                at += 3;
            } else if (next == '\\' && at < text.length) {
                int letter = "abfnrtv".indexOf(text[at]);
                next = letter < 0 ? text[at] : "\007\b\f\n\r\t\013".charAt(letter);
                at++;
            }
            bytes.write(next);
        }
        return bytes.toByteArray();
    }

    /** A message whose fields are asked for by number. */
    private static final class Part {
        private final Map<Integer, Long> numbers = new HashMap<>();
        private final Map<Integer, List<byte[]>> runs = new HashMap<>();

        Part(byte[] bytes) {
            Wire wire = new Wire("a descriptor");
            for (int at = 0; at < bytes.length; at = wire.end) {
                int tag = wire.tag(bytes, at, bytes.length);
                long bits = wire.value(tag, bytes, wire.end, bytes.length);
                if (Wire.typeOf(tag) == Wire.DELIMITED) {
                    runs.computeIfAbsent(Wire.numberOf(tag), number -> new ArrayList<>())
                            .add(Arrays.copyOfRange(bytes, Wire.from(bits), Wire.to(bits)));
                } else {
                    numbers.put(Wire.numberOf(tag), bits);
                }
            }
        }

        boolean has(int field) {
            return numbers.containsKey(field) || runs.containsKey(field);
        }

        long number(int field) {
            return numbers.getOrDefault(field, 0L);
        }

        List<byte[]> all(int field) {
            return runs.getOrDefault(field, List.of());
        }

        byte[] bytes(int field) {
            List<byte[]> all = all(field);
            return all.isEmpty() ? new byte[0] : all.get(all.size() - 1);
        }

        String text(int field) {
            return new String(bytes(field), UTF_8);
        }

        Part part(int field) {
            ByteArrayOutputStream merged = new ByteArrayOutputStream();
            all(field).forEach(merged::writeBytes);
            return new Part(merged.toByteArray());
        }

        List<Part> parts(int field) {
            return all(field).stream().map(Part::new).toList();
        }
    }
}
