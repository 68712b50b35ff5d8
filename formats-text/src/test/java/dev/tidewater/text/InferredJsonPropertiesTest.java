package dev.tidewater.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidewater.BadRecordException;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.OutgrownSchemaException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** The messages draw on few keys, so that most of them conflict. */
class InferredJsonPropertiesTest {
    private static final ObjectMapper JACKSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    private static final List<String> KEYS =
            List.of("a", "A", "b", "m", "", "a.b", "a_string", "a.element", "element", "é~,:}");
    private static final List<String> SCALARS = List.of(("null|null|true|0|-7|3.0|1e2|2.5|0.1|1e-30|0.30000000000000004"
                    + "|9007199254740993|-9223372036854775808|9223372036854775808|0.123456789012345678"
                    + "|0.1234567890123456789012|''|'7'|'null'|'\\u00e9\\n'|'2024-03-09'|'2024-03-09T00:00:00'"
                    + "|'2024-03-09T14:25:36.120+02:00'|'2024-03-09T14:25:36.123456789Z'")
            .split("\\|"));
    private static final InferredJson FORMAT =
            Json.inferred().asMap("m").asMap("a.m").asMap("b.element").asText("b.b");

    @Property(seed = "1", tries = 300)
    void anyOrderAndRepetitionOfTheSameMessagesGivesTheSameText(@ForAll Random random) {
        InferredJson format = random.nextBoolean() ? FORMAT : FORMAT.maxColumns(1 + random.nextInt(20));
        Learning known = Learning.of(format).from(messages(random, random.nextInt(3)));
        List<String> messages = messages(random, 12);
        messages.add(messages.get(0).substring(0, random.nextInt(messages.get(0).length())));
        Learning expected = known.from(messages);

        messages.addAll(List.copyOf(messages.subList(0, 4)));
        Collections.shuffle(messages, random);

        assertThat(known.from(messages).text()).isEqualTo(expected.text());
    }

    @Property(seed = "1", tries = 300)
    void howeverMessagesAreSplitIntoGenerationsEachValueIsInItsRowAndNoColumnChanges(@ForAll Random random) {
        Learning learned = Learning.of(FORMAT);
        List<String> all = new ArrayList<>();
        for (int generation = 0; generation < 4; generation++) {
            List<String> messages = messages(random, 1 + random.nextInt(4));
            Schema before = learned.format().schema();
            learned = learned.from(messages);
            all.addAll(messages);
            Schema schema = learned.format().schema();
            assertGrewFrom(before.asStruct(), schema.asStruct());
            assertThat(TypeUtil.indexByLowerCaseName(schema.asStruct()))
                    .hasSameSizeAs(TypeUtil.indexByName(schema.asStruct()));
            assertThat(learned.from(all)).isEqualTo(learned);
            Decoder decoder = learned.format().decoder();
            for (String message : all) {
                List<Object> row = Rows.lastRow(Rows.decode(decoder, Learning.json(message)));
                assertThat(holds(schema.asStruct(), row, parse(Learning.json(message))))
                        .as("%s as %s of %s", message, row, learned.text())
                        .isTrue();
            }
        }
    }

    @Property(seed = "1", tries = 300)
    void aMessageOutgrowsTheSchemaOnlyIfItTeachesAndLearningAlwaysSettlesIt(@ForAll Random random) {
        int limit = 1 + random.nextInt(30);
        Learning learned = Learning.of(FORMAT.maxColumns(limit));
        List<String> backlog = messages(random, 8);
        for (String message : backlog) {
            while (outgrows(learned, message)) {
                assertThat(learned.from(message)).as(message).isNotEqualTo(learned);
                Learning next = learned.from(backlog);
                assertThat(next).as(message).isNotEqualTo(learned);
                learned = next;
            }
            assertThat(learned.from(message)).as(message).isEqualTo(learned);
        }
        assertThat(leaves(learned.format().schema().asStruct())).isLessThanOrEqualTo(limit);
    }

    private static boolean outgrows(Learning learned, String message) {
        try {
            Rows.decode(learned.format().decoder(), Learning.json(message));
            return false;
        } catch (OutgrownSchemaException e) {
            return true;
        } catch (BadRecordException e) {
            assertThat(e.reason()).contains("the limit of");
            return false;
        }
    }

    private static int leaves(Type type) {
        if (type.isPrimitiveType()) {
            return 1;
        }
        int keys = type.isMapType() ? 1 : 0;
        return type.asNestedType().fields().stream()
                        .mapToInt(field -> leaves(field.type()))
                        .sum()
                - keys;
    }

    private static void assertGrewFrom(Type before, Type after) {
        assertThat(after.typeId()).isEqualTo(before.typeId());
        if (before.isPrimitiveType()) {
            assertThat(after).isEqualTo(before);
            return;
        }
        List<Types.NestedField> fields = before.asNestedType().fields();
        for (int i = 0; i < fields.size(); i++) {
            Types.NestedField grown = after.asNestedType().fields().get(i);
            assertThat(grown.name()).isEqualTo(fields.get(i).name());
            assertGrewFrom(fields.get(i).type(), grown.type());
        }
    }

    /** Whether a column's value is what Jackson reads. Only what is null or empty all through may be left out. */
    private static boolean holds(Type type, Object value, JsonNode node) {
        if (value == null) {
            return isEmpty(node);
        }
        if (value instanceof String text) {
            return text.equals(node.textValue()) || node.equals(parseOrNull(text));
        }
        if (type.isStructType()) {
            return node.isObject() && holdsFields(type.asStructType().fields(), (List<?>) value, node);
        }
        if (value instanceof List<?> list) {
            return node.isArray()
                    && node.size() == list.size()
                    && IntStream.range(0, list.size())
                            .allMatch(i -> holds(type.asListType().elementType(), list.get(i), node.get(i)));
        }
        if (value instanceof Map<?, ?> map) {
            return node.isObject()
                    && node.size() == map.size()
                    && map.keySet().stream()
                            .allMatch(key -> holds(type.asMapType().valueType(), map.get(key), node.get((String) key)));
        }
        return holdsScalar(value, node);
    }

    private static boolean holdsScalar(Object value, JsonNode node) {
        if (value instanceof Number) {
            return node.isNumber() && new BigDecimal(value.toString()).compareTo(node.decimalValue()) == 0;
        }
        if (value instanceof OffsetDateTime time) {
            return node.asText().contains("+") && time.isEqual(OffsetDateTime.parse(node.asText()));
        }
        if (value instanceof LocalDateTime time) {
            return node.asText().equals(time + ":00");
        }
        return (value instanceof LocalDate ? node.isTextual() : node.isBoolean())
                && node.asText().equals(value.toString());
    }

    private static boolean holdsFields(List<Types.NestedField> fields, List<?> values, JsonNode object) {
        List<Map.Entry<String, JsonNode>> members = object.properties().stream()
                .filter(member -> !isEmpty(member.getValue()))
                .toList();
        return values.stream().filter(value -> !isEmpty(value)).count() == members.size()
                && members.stream()
                        .allMatch(member -> IntStream.range(0, fields.size())
                                .anyMatch(i -> (fields.get(i).name() + "_").startsWith(member.getKey() + "_")
                                        && holds(fields.get(i).type(), values.get(i), member.getValue())));
    }

    private static boolean isEmpty(Object value) {
        if (value instanceof JsonNode node) {
            return node.isNull()
                    || (node.isContainerNode() && node.valueStream().allMatch(inner -> isEmpty(inner)));
        }
        if (value instanceof String text && (text.startsWith("[") || text.startsWith("{"))) {
            return isEmpty(parse(text));
        }
        Object members = value instanceof Map<?, ?> map ? map.values() : value;
        return value == null
                || (members instanceof Collection<?> all && all.stream().allMatch(inner -> isEmpty(inner)));
    }

    private static JsonNode parse(String text) {
        try {
            return JACKSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static JsonNode parseOrNull(String text) {
        try {
            return parse(text);
        } catch (UncheckedIOException e) {
            return null;
        }
    }

    private static List<String> messages(Random random, int count) {
        return Stream.generate(() -> object(random, 0)).limit(count).collect(Collectors.toCollection(ArrayList::new));
    }

    private static String object(Random random, int depth) {
        List<String> keys = new ArrayList<>(KEYS.subList(0, random.nextBoolean() ? 4 : KEYS.size()));
        Collections.shuffle(keys, random);
        return keys.subList(0, random.nextInt(4)).stream()
                .map(key -> "'" + key + (random.nextBoolean() ? "':" : "' : ")
                        + value(random, depth + 1, random.nextInt(6)))
                .collect(Collectors.joining(",", "{", "}"));
    }

    private static String value(Random random, int depth, int kind) {
        if (kind > 1 || depth > 3) {
            return SCALARS.get(random.nextInt(SCALARS.size()));
        }
        if (kind == 0) {
            return object(random, depth);
        }
        int usual = random.nextInt(3);
        return Stream.generate(() -> value(random, depth + 1, random.nextInt(8) == 0 ? random.nextInt(3) : usual))
                .limit(random.nextInt(3))
                .collect(Collectors.joining(", ", "[", "]"));
    }
}
