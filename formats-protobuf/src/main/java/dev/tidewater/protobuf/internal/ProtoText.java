package dev.tidewater.protobuf.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.GroupElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.OptionElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import dev.tidewater.value.Utf8;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the syntax tree of a {@code .proto} file into definitions. No other class knows the parser. */
final class ProtoText {
    private static final String MAP = "map<";

    private final Definitions definitions;
    private final boolean proto3;
    private final Map<List<Integer>, String> indexed = new LinkedHashMap<>();

    private record Placed(Location location, Declared field) {}

    private ProtoText(Definitions definitions, boolean proto3) {
        this.definitions = definitions;
        this.proto3 = proto3;
    }

    /**
     * Adds a file's types, and returns its messages' full names by the indexes that a registry's framing gives them.
     *
     * @throws IllegalArgumentException naming the line and the cause
     */
    static Map<List<Integer>, String> parse(String name, String text, Definitions into) {
        try {
            ProtoFileElement file = ProtoParser.Companion.parse(
                    Location.get(name), text.startsWith("\uFEFF") ? text.substring(1) : text);
            into.addFile(
                    name,
                    Stream.of(file.getImports(), file.getPublicImports(), file.getWeakImports())
                            .flatMap(List::stream)
                            .toList());
            ProtoText reader = new ProtoText(into, file.getSyntax() == Syntax.PROTO_3);
            reader.addTypes(Objects.requireNonNullElse(file.getPackageName(), ""), file.getTypes(), List.of());
            return reader.indexed;
        } catch (IllegalStateException | IndexOutOfBoundsException e) {
            String reason = String.valueOf(e.getMessage());
            String advice = reason.contains("edition") ? ". Give a schema in an edition as a descriptor set." : "";
            throw new IllegalArgumentException(reason + advice, e);
        } catch (StackOverflowError e) {
            throw new IllegalArgumentException(name + " is nested too deeply to be parsed", e);
        }
    }

    private void addTypes(String scope, List<TypeElement> types, List<Integer> outer) {
        int count = 0;
        for (TypeElement type : types) {
            String name = Definitions.within(scope, type.getName());
            if (type instanceof MessageElement message) {
                List<Integer> indexes = new ArrayList<>(outer);
                indexes.add(count++);
                indexed.put(List.copyOf(indexes), name);
                addMessage(name, message);
                addTypes(name, message.getNestedTypes(), indexes);
            } else if (type instanceof EnumElement enumeration) {
                Map<String, Integer> numbers = new LinkedHashMap<>();
                enumeration.getConstants().forEach(constant -> numbers.put(constant.getName(), constant.getTag()));
                definitions.addEnum(name, numbers);
            }
        }
    }

    private void addMessage(String name, MessageElement message) {
        List<Placed> fields = new ArrayList<>();
        addMembers(name, message.getFields(), message.getGroups(), null, fields);
        for (OneOfElement oneof : message.getOneOfs()) {
            addMembers(name, oneof.getFields(), oneof.getGroups(), oneof.getName(), fields);
        }
        fields.sort(Comparator.<Placed>comparingInt(field -> field.location.getLine())
                .thenComparingInt(field -> field.location.getColumn()));
        definitions.addMessage(
                name, fields.stream().map(Placed::field).toList(), flag(message.getOptions(), "map_entry", false));
    }

    private void addMembers(
            String owner,
            List<FieldElement> fields,
            List<GroupElement> groups,
            @Nullable String oneof,
            List<Placed> into) {
        for (FieldElement field : fields) {
            into.add(new Placed(field.getLocation(), field(owner, field, oneof)));
        }
        for (GroupElement group : groups) {
            String type = Definitions.within(owner, group.getName());
            definitions.addMessage(
                    type,
                    group.getFields().stream()
                            .map(field -> field(type, field, null))
                            .toList(),
                    false);
            String name = group.getName().toLowerCase(Locale.ROOT);
            Label label = label(group.getLabel(), false);
            into.add(new Placed(
                    group.getLocation(),
                    new Declared(name, group.getTag(), label, "." + type, true, oneof, null, Map.of())));
        }
    }

    private Declared field(String owner, FieldElement field, @Nullable String oneof) {
        String type = field.getType();
        if (type.startsWith(MAP)) {
            int comma = type.indexOf(',');
            String key = type.substring(MAP.length(), comma).strip();
            String value = type.substring(comma + 1, type.length() - 1).strip();
            // No declared type can have this name.
            String entry = owner + "." + field.getName() + "[]";
            definitions.addMessage(
                    entry,
                    List.of(
                            Declared.plain("key", 1, Label.IMPLICIT, key),
                            Declared.plain("value", 2, Label.IMPLICIT, value)),
                    true);
            return Declared.plain(field.getName(), field.getTag(), Label.REPEATED, "." + entry);
        }
        Map<String, String> params = new HashMap<>();
        for (OptionElement option : field.getOptions()) {
            if (option.getName().endsWith("confluent.field_meta")) {
                collectParams(option.getValue(), params);
            }
        }
        String given = field.getDefaultValue();
        return new Declared(
                field.getName(),
                field.getTag(),
                label(field.getLabel(), flag(field.getOptions(), "packed", proto3)),
                type,
                false,
                oneof,
                given == null ? null : bytesOf(given, type),
                Map.copyOf(params));
    }

    private Label label(com.squareup.wire.schema.Field.@Nullable Label label, boolean packed) {
        if (label == null) {
            return proto3 ? Label.IMPLICIT : Label.OPTIONAL;
        }
        return switch (label) {
            case REQUIRED -> Label.REQUIRED;
            case REPEATED -> packed ? Label.PACKED : Label.REPEATED;
            default -> Label.OPTIONAL;
        };
    }

    /** The parser turns an escape, which stands for a byte, into the character of that number. */
    private static byte[] bytesOf(String text, String type) {
        byte[] escaped = text.getBytes(ISO_8859_1);
        boolean fits = type.equals("bytes") || Utf8.validUntil(escaped, 0, escaped.length) == escaped.length;
        return fits && new String(escaped, ISO_8859_1).equals(text) ? escaped : text.getBytes(UTF_8);
    }

    /** Finds the pairs of key and value in any of the ways in which an option can be written. */
    private static void collectParams(@Nullable Object value, Map<String, String> params) {
        if (value instanceof OptionElement option) {
            collectParams(option.getValue(), params);
        } else if (value instanceof List<?> list) {
            list.forEach(element -> collectParams(element, params));
        } else if (value instanceof Map<?, ?> map) {
            if (map.get("key") instanceof String key && map.get("value") instanceof String text) {
                params.put(key, text);
            }
            collectParams(map.get("params"), params);
        }
    }

    private static boolean flag(List<OptionElement> options, String name, boolean otherwise) {
        for (OptionElement option : options) {
            if (option.getName().equals(name) && !option.isParenthesized()) {
                return Boolean.parseBoolean(option.getValue().toString());
            }
        }
        return otherwise;
    }
}
