package dev.tidewater.protobuf.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The messages and enums of some files, by their full names. Only the types that a message leads to are looked up, so
 * a file that is imported for its options alone need not be there.
 */
public final class Definitions {
    private static final List<String> BUILT_IN = List.of("google.protobuf", "google.type", "confluent.type");
    private static final int MAX_FIELD_NUMBER = (1 << 29) - 1;
    private static final int NAMES_IN_AN_ERROR = 20;

    private final Map<String, Body> messages = new HashMap<>();
    private final Map<String, EnumType> enums = new HashMap<>();
    private final Map<String, List<String>> imports = new HashMap<>();

    private record Body(List<Declared> fields, boolean isMapEntry) {}

    void addFile(String name, List<String> imported) {
        imports.put(name, imported);
    }

    List<String> importsOf(String file) {
        return imports.getOrDefault(file, List.of());
    }

    void addMessage(String name, List<Declared> fields, boolean isMapEntry) {
        messages.putIfAbsent(name, new Body(fields, isMapEntry));
    }

    void addEnum(String name, Map<String, Integer> numbers) {
        enums.putIfAbsent(name, new EnumType(name, numbers));
    }

    static String within(String scope, String name) {
        return scope.isEmpty() ? name : scope + "." + name;
    }

    /**
     * Returns the message of this full name, or the only one whose name ends so, with all that it leads to.
     *
     * @throws IllegalArgumentException if there is no such message, or it is not valid
     */
    public Message message(String name) {
        Map<String, Message> linked = new HashMap<>();
        Deque<Message> unfinished = new ArrayDeque<>();
        Message root = typeOf(fullName(name), linked, unfinished);
        while (!unfinished.isEmpty()) {
            Message type = unfinished.remove();
            for (Declared field : requireNonNull(messages.get(type.name)).fields) {
                type.fields.add(link(type, field, linked, unfinished));
            }
            check(type);
        }
        return root;
    }

    private String fullName(String name) {
        if (isDefined(name) && messages.containsKey(name)) {
            return name;
        }
        List<String> all = messages.entrySet().stream()
                .filter(message -> !message.getValue().isMapEntry)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        List<String> matches =
                all.stream().filter(full -> full.endsWith("." + name)).toList();
        if (matches.size() == 1) {
            return matches.get(0);
        }
        throw new IllegalArgumentException(
                matches.isEmpty()
                        ? "There is no message '" + name + "'. The schema has "
                                + all.subList(0, Math.min(all.size(), NAMES_IN_AN_ERROR))
                        : "The message '" + name + "' could be any of " + matches);
    }

    private Message typeOf(String name, Map<String, Message> linked, Deque<Message> unfinished) {
        Message type = linked.get(name);
        if (type == null) {
            type = new Message(name, requireNonNull(messages.get(name)).isMapEntry);
            linked.put(name, type);
            unfinished.add(type);
        }
        return type;
    }

    private Field link(Message owner, Declared field, Map<String, Message> linked, Deque<Message> unfinished) {
        Kind kind = Kind.ofKeyword(field.type());
        Message message = null;
        EnumType enumeration = null;
        if (kind == null) {
            String name = resolve(owner, field);
            enumeration = enums.get(name);
            message = enumeration == null ? typeOf(name, linked, unfinished) : null;
            boolean group = field.group() && !owner.isMapEntry && message != null && !message.isMapEntry;
            kind = message == null ? Kind.ENUM : group ? Kind.GROUP : Kind.MESSAGE;
        }
        try {
            return new Field(field, kind, message, enumeration, owner.isMapEntry);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(subject(owner, field.name()) + " has a default of another type", e);
        }
    }

    /** Looks for the field's type from the innermost scope outwards. */
    private String resolve(Message owner, Declared field) {
        boolean absolute = field.type().startsWith(".");
        String scope = absolute ? "" : owner.name;
        while (true) {
            String name = absolute ? field.type().substring(1) : within(scope, field.type());
            if (isDefined(name)) {
                return name;
            }
            if (scope.isEmpty()) {
                List<String> missing = imports.values().stream()
                        .flatMap(List::stream)
                        .filter(file -> !imports.containsKey(file) && !file.startsWith("google/protobuf/"))
                        .distinct()
                        .sorted()
                        .toList();
                throw new IllegalArgumentException(subject(owner, field.name()) + " is a " + field.type()
                        + ", which is not defined"
                        + (missing.isEmpty() ? "" : ". These imports were not given: " + missing));
            }
            scope = scope.substring(0, Math.max(0, scope.lastIndexOf('.')));
        }
    }

    private boolean isDefined(String name) {
        if (messages.containsKey(name) || enums.containsKey(name)) {
            return true;
        }
        for (String space : BUILT_IN) {
            String file = space + ".proto";
            if (name.startsWith(space + ".") && !imports.containsKey(file)) {
                ProtoText.parse(file, resource(file), this);
                return isDefined(name);
            }
        }
        return false;
    }

    private static void check(Message type) {
        Set<String> names = new HashSet<>();
        Set<Integer> numbers = new HashSet<>();
        for (Field field : type.fields) {
            if (field.number < 1 || field.number > MAX_FIELD_NUMBER) {
                throw new IllegalArgumentException(subject(type, field.name) + " cannot be number " + field.number);
            }
            if (!names.add(field.name) || !numbers.add(field.number)) {
                throw new IllegalArgumentException(subject(type, field.name) + " has the name or number of another");
            }
        }
        if (type.isMapEntry) {
            type.fields.sort(Comparator.comparingInt(field -> field.number));
            if (!numbers.equals(Set.of(1, 2)) || !canBeKey(type.fields.get(0).kind)) {
                throw new IllegalArgumentException(
                        type + " is a map's entry, and needs a value and a key that is an integer, a bool or a string");
            }
        }
    }

    private static boolean canBeKey(Kind kind) {
        return switch (kind) {
            case DOUBLE, FLOAT, BYTES, ENUM, MESSAGE, GROUP -> false;
            default -> true;
        };
    }

    private static String subject(Message owner, String field) {
        return "Field '" + field + "' of " + owner;
    }

    private static String resource(String name) {
        try (InputStream text = requireNonNull(Definitions.class.getResourceAsStream(name), name)) {
            return new String(text.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
