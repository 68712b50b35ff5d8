package dev.tidewater.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidewater.Format;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Outside collections of cases, from the folder that the system property {@code tidewater.corpora} names. */
@Tag("corpora")
class CorporaTest {
    private static final ObjectMapper JACKSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    static List<String> records() throws IOException {
        return Files.readAllLines(folder().resolve("records.jsonl"));
    }

    static List<Path> jsonTestSuite() throws IOException {
        return files("jsontestsuite-y", ".json");
    }

    static List<Path> csvSpectrum() throws IOException {
        return files("csv-spectrum/csvs", ".csv");
    }

    @ParameterizedTest
    @MethodSource("records")
    void eachLabelledRecordGivesItsAnswer(String line) throws IOException {
        JsonNode sample = JACKSON.readTree(line);
        String schema = sample.get("schema").asText();
        Format format = sample.get("format").asText().equals("csv") ? Csv.of(schema) : Json.of(schema);
        byte[] message = sample.has("input")
                ? sample.get("input").asText().getBytes(UTF_8)
                : Base64.getDecoder().decode(sample.get("input_base64").asText());
        if (sample.get("expect").isTextual()) {
            assertThat(Rows.refusal(format, message)).isNotBlank();
        } else {
            assertThat(Rows.row(format.decoder(), message))
                    .isEqualTo(singleValue(format.schema().asStruct(), sample.get("expect")));
        }
    }

    @ParameterizedTest
    @MethodSource("jsonTestSuite")
    void validJsonIsSkippedAndRead(Path file) throws IOException {
        String source = Files.readString(file);
        String message = "{\"v\":" + source + ",\"after\":1}";
        JsonNode value = JACKSON.readTree(source);

        assertThat(Rows.row(Json.of("after int"), message)).containsExactly(1);
        assertThat(Rows.row(Json.of("v string"), message))
                .containsExactly(value.isNull() ? null : value.isTextual() ? value.asText() : source.strip());

        Json fitting = Json.of("v " + fittingType(value));
        if (file.getFileName().toString().contains("duplicated_key")) {
            assertThat(Rows.refusal(fitting, message)).contains("repeats a key");
        } else {
            assertThat(Rows.row(fitting, message))
                    .isEqualTo(JacksonOracle.read(fitting.schema().asStruct(), message.getBytes(UTF_8))
                            .orElseThrow()
                            .values());
        }
    }

    @ParameterizedTest
    @MethodSource("csvSpectrum")
    void eachCsvRecordGivesItsJson(Path file) throws IOException {
        List<String> records = splitRecords(Files.readString(file));
        List<String> names = List.of(records.get(0).strip().split(","));
        Csv csv = Csv.of(names.stream().map(name -> name + " string").collect(Collectors.joining(",")));
        String answers = file.getFileName().toString().replace(".csv", ".json");
        List<List<Object>> expected = new ArrayList<>();
        for (JsonNode row : JACKSON.readTree(
                folder().resolve("csv-spectrum/json").resolve(answers).toFile())) {
            expected.add(
                    names.stream().<Object>map(name -> row.get(name).asText()).toList());
        }
        assertThat(records.stream().skip(1).map(record -> Rows.row(csv, record)))
                .isNotEmpty()
                .isEqualTo(expected);
    }

    /** Cuts after each line feed that an even number of quotes comes before. */
    private static List<String> splitRecords(String file) {
        List<String> records = new ArrayList<>();
        String record = "";
        for (String line : file.split("(?<=\n)")) {
            record += line;
            if (record.chars().filter(c -> c == '"').count() % 2 == 0) {
                records.add(record);
                record = "";
            }
        }
        return records;
    }

    private static String fittingType(JsonNode value) {
        if (!value.isContainerNode()) {
            return value.isNumber() ? "double" : value.isBoolean() ? "boolean" : "string";
        }
        List<String> types =
                value.valueStream().map(CorporaTest::fittingType).distinct().toList();
        return (value.isArray() ? "list<" : "map<string,") + (types.size() == 1 ? types.get(0) : "string") + ">";
    }

    /** Reads Iceberg's single-value JSON, with structs by field name. */
    private static Object singleValue(Type type, JsonNode json) {
        if (json.isNull()) {
            return null;
        }
        String text = json.asText();
        return switch (type.typeId()) {
            case BOOLEAN -> json.booleanValue();
            case INTEGER -> Integer.valueOf(text);
            case LONG -> Long.valueOf(text);
            case FLOAT -> Float.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case DECIMAL -> new BigDecimal(text);
            case DATE -> LocalDate.parse(text);
            case TIME -> LocalTime.parse(text);
            case TIMESTAMP ->
                type.equals(Types.TimestampType.withZone()) ? OffsetDateTime.parse(text) : LocalDateTime.parse(text);
            case UUID -> UUID.fromString(text);
            case BINARY -> ByteBuffer.wrap(HexFormat.of().parseHex(text));
            case STRUCT ->
                type.asStructType().fields().stream()
                        .map(field -> singleValue(field.type(), json.get(field.name())))
                        .toList();
            case LIST ->
                json.valueStream()
                        .map(element -> singleValue(type.asListType().elementType(), element))
                        .toList();
            case MAP -> {
                Map<Object, Object> entries = new LinkedHashMap<>();
                for (int i = 0; i < json.get("keys").size(); i++) {
                    entries.put(
                            singleValue(
                                    type.asMapType().keyType(), json.get("keys").get(i)),
                            singleValue(
                                    type.asMapType().valueType(),
                                    json.get("values").get(i)));
                }
                yield entries;
            }
            default -> text;
        };
    }

    private static List<Path> files(String directory, String suffix) throws IOException {
        try (Stream<Path> files = Files.list(folder().resolve(directory))) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    private static Path folder() {
        return Path.of(System.getProperty("tidewater.corpora"));
    }
}
