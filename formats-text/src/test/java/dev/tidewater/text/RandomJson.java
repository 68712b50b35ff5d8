package dev.tidewater.text;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** One imaginary producer: a random nested schema, and valid messages for it in that producer's habits of spelling. */
final class RandomJson {
    private static final List<String> NAMES = List.of(
            "a", "id", "user_id", "größe", "odd \"name\"", "exactly_12_c", "exactly_sixteen_", "long_".repeat(7));
    private static final List<String> PRIMITIVES = List.of(
            "string",
            "int",
            "long",
            "float",
            "double",
            "boolean",
            "decimal(9,2)",
            "decimal(30,4)",
            "date",
            "time",
            "timestamp",
            "timestamptz",
            "timestamptz_ns",
            "uuid",
            "binary",
            "fixed(3)");
    private static final int[] CHARACTERS =
            "abc xyz019{}[]:,\"\\/\n\t\0\u007fé東\uFFFF🌊".codePoints().toArray();

    private final Random random;
    // How often this producer departs from its habits. At zero, every prediction of the decoder comes true.
    private final double whim;
    private final String padding;

    RandomJson(Random random) {
        this.random = random;
        this.whim = pick(List.of(0.0, 0.03, 0.3));
        this.padding = pick(List.of("", "", " ", "\r\n\t "));
    }

    String schema() {
        return fields(3);
    }

    String flatSchema() {
        return fields(0);
    }

    String message(Types.StructType struct) {
        return space() + value(struct) + space();
    }

    private String fields(int depth) {
        List<String> names = new ArrayList<>(NAMES);
        Collections.shuffle(names, random);
        return names.stream()
                .limit(1 + random.nextInt(6))
                .map(name -> "`" + name + "` " + type(depth))
                .collect(Collectors.joining(", "));
    }

    private String type(int depth) {
        String type = switch (depth == 0 ? -1 : random.nextInt(10)) {
            case 0 -> "struct<" + fields(depth - 1) + ">";
            case 1 -> "list<" + type(depth - 1) + ">";
            case 2 -> "map<" + pick(PRIMITIVES) + "," + type(depth - 1) + ">";
            case 3 -> "string";
            default -> pick(PRIMITIVES);
        };
        return random.nextInt(5) == 0 ? type + " not null" : type;
    }

    private String value(Types.NestedField field) {
        return field.isOptional() && random.nextInt(8) == 0 ? "null" : value(field.type());
    }

    private String value(Type type) {
        return switch (type.typeId()) {
            case STRUCT -> object(type.asStructType());
            case LIST ->
                join(
                        "[",
                        some().map(i -> value(type.asListType().fields().get(0)))
                                .toList(),
                        "]");
            case MAP -> map(type.asMapType());
            case STRING -> onAWhim() ? "[" + anything(2) + "]" : quote(text(type));
            case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DECIMAL -> onAWhim() ? quote(text(type)) : text(type);
            default -> quote(text(type));
        };
    }

    private String object(Types.StructType struct) {
        List<String> members = new ArrayList<>();
        for (Types.NestedField field : struct.fields()) {
            String otherCase = field.name().substring(0, 1).toUpperCase(Locale.ROOT)
                    + field.name().substring(1);
            if (field.isRequired() || !onAWhim()) {
                boolean exact = !onAWhim();
                members.add(member(exact ? field.name() : otherCase, value(field)));
                if (exact && onAWhim()) {
                    members.add(member(random.nextBoolean() ? otherCase : field.name() + "x", anything(2)));
                }
            }
        }
        if (onAWhim()) {
            Collections.shuffle(members, random);
        }
        return join("{", members, "}");
    }

    private String map(Types.MapType map) {
        List<String> members = some().map(i -> text(map.keyType()))
                .distinct()
                .map(key -> member(key, value(map.fields().get(1))))
                .toList();
        return join("{", members, "}");
    }

    private String anything(int depth) {
        return switch (random.nextInt(depth == 0 ? 2 : 4)) {
            case 0 -> pick(List.of("null", "true", "false", "NaN", "0", "-0.10", "1E+400", "123456789012345678901"));
            case 1 -> quote(string());
            case 2 -> join("[", some().map(i -> anything(depth - 1)).toList(), "]");
            default ->
                join("{", some().map(i -> member(string(), anything(depth - 1))).toList(), "}");
        };
    }

    private String text(Type type) {
        long number = random.nextLong() >> random.nextInt(64);
        Instant instant =
                Instant.ofEpochSecond(random.nextInt(), random.nextInt(1000) * pick(List.of(0, 1, 1_000_000)));
        return switch (type.typeId()) {
            case BOOLEAN -> String.valueOf(random.nextBoolean());
            case INTEGER -> (int) number + (onAWhim() && Math.abs((int) number) > 1000 ? ".0" : "");
            case LONG -> String.valueOf(number);
            case FLOAT, DOUBLE -> String.valueOf(number / Math.pow(10, random.nextInt(8)));
            case DECIMAL -> BigDecimal.valueOf(number % 1_000_000_000, 2).toString();
            case DATE -> LocalDate.ofInstant(instant, ZoneOffset.UTC).toString();
            case TIME -> LocalTime.ofInstant(instant, ZoneOffset.UTC).toString();
            case TIMESTAMP, TIMESTAMP_NANO ->
                type.equals(Types.TimestampType.withoutZone())
                        ? instant.atOffset(ZoneOffset.UTC).toLocalDateTime().toString()
                        : instant.atOffset(ZoneOffset.ofHours(random.nextInt(3) - 1))
                                .toString();
            case UUID -> new UUID(random.nextLong(), number).toString();
            case BINARY, FIXED -> {
                byte[] bytes = new byte[type.typeId() == Type.TypeID.FIXED ? 3 : random.nextInt(9)];
                random.nextBytes(bytes);
                yield Base64.getEncoder().encodeToString(bytes);
            }
            default -> string();
        };
    }

    private String string() {
        int alphabet = random.nextBoolean() ? 10 : CHARACTERS.length;
        int[] characters = random.ints(random.nextInt(30), 0, alphabet)
                .map(i -> CHARACTERS[i])
                .toArray();
        return new String(characters, 0, characters.length);
    }

    private String quote(String text) {
        boolean escapeFreely = onAWhim();
        StringBuilder json = new StringBuilder("\"");
        text.codePoints().forEach(character -> {
            int named = "\"\\\n\t".indexOf(character);
            if (character == 0 || (escapeFreely && random.nextInt(4) == 0)) {
                for (char unit : Character.toChars(character)) {
                    json.append("\\u").append(HexFormat.of().toHexDigits(unit));
                }
            } else if (named >= 0) {
                json.append('\\').append("\"\\nt".charAt(named));
            } else {
                json.appendCodePoint(character);
            }
        });
        return json.append('"').toString();
    }

    private String member(String key, String value) {
        return quote(key) + space() + ":" + space() + value;
    }

    private String join(String open, List<String> members, String close) {
        return members.stream()
                .map(member -> space() + member + space())
                .collect(Collectors.joining(",", open, space() + close));
    }

    private String space() {
        return onAWhim() ? pick(List.of("", " ", "  ", "\n")) : padding;
    }

    private Stream<Integer> some() {
        return Stream.iterate(0, i -> i + 1).limit(random.nextInt(4));
    }

    private boolean onAWhim() {
        return random.nextDouble() < whim;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
