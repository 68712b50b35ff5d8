package dev.tidewater.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SpecificationVersion;
import dev.tidewater.Pipeline;
import dev.tidewater.cli.internal.JsonText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Holds the keys, the JSON Schema, the manual and the examples to one another. */
class EveryKeyTest {
    private static final Path DOCS = Path.of("../docs");
    private static final Schema SCHEMA = com.networknt.schema.SchemaRegistry.withDefaultDialect(
                    SpecificationVersion.DRAFT_7)
            .getSchema(PipelineFile.jsonSchema(), InputFormat.JSON);
    private static final Map<String, String> ENVIRONMENT =
            Map.of("KAFKA_USER", "me", "CLIENT_SECRET", "hunter2", "MASK_KEY", "k".repeat(32));

    // FileDescriptorSet { file { name: "a" message_type { name: "A" field { name: "x" number: 1 label: 1 type: INT64 }
    // } } }
    private static final byte[] DESCRIPTOR_SET = {
        10, 19, 10, 1, 'a', 34, 14, 10, 1, 'A', 18, 9, 10, 1, 'x', 24, 1, 32, 1, 40, 3
    };

    @TempDir
    Path folder;

    @BeforeEach
    void writeWhatThePipelinesName() throws IOException {
        Files.write(folder.resolve("a.desc"), DESCRIPTOR_SET);
        Files.writeString(
                folder.resolve("Shout.java"),
                "public class Shout { public static String up(String s) { return s.toUpperCase(); } }");
        Files.writeString(folder.resolve("kafka-password.txt"), "hunter2\n");
    }

    static List<String> pipelines() throws IOException {
        return List.of(
                Files.readString(Path.of("src/test/resources/every-key.yaml")).split("---\n"));
    }

    static List<String> published() throws IOException {
        List<String> found = new ArrayList<>();
        try (Stream<Path> files = Stream.of(
                        Files.list(DOCS), Files.list(Path.of("src/dist/examples")), Stream.of(Path.of("../README.md")))
                .flatMap(each -> each)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                if (file.toString().endsWith(".yaml")) {
                    found.add(Files.readString(file));
                } else if (file.toString().endsWith(".md")) {
                    Pattern.compile("(?s)```yaml\n(.*?)```")
                            .matcher(Files.readString(file))
                            .results()
                            .forEach(block -> found.add(block.group(1)));
                }
            }
        }
        return found;
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource({"pipelines", "published"})
    void aPipelineIsReadFitsTheSchemaAndPrintsNoSecret(String yaml) throws IOException {
        assertThat(serialized(yaml)).isNotEmpty().isEqualTo(serialized(yaml));
        assertThat(violations(yaml)).isEmpty();
        assertThat(read(yaml).sink() + " " + read(yaml).flow().origin()).doesNotContain("hunter2");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("pipelines")
    void noLineIsWithoutEffect(String yaml) throws IOException {
        String complete = serialized(yaml);
        List<String> lines = yaml.lines().filter(line -> !line.startsWith("#")).toList();
        for (int i = 0; i < lines.size(); i++) {
            List<String> fewer = new ArrayList<>(lines);
            String gone = fewer.remove(i);
            String without;
            try {
                without = serialized(String.join("\n", fewer));
            } catch (PipelineFileException refused) {
                continue;
            }
            assertThat(without.equals(complete))
                    .as("the same without '%s'", gone)
                    .isFalse();
        }
    }

    @Test
    void everyKeyIsTried() throws IOException {
        String tried = String.join("", pipelines());
        assertThat(new Reference().names())
                .hasSizeGreaterThan(100)
                .allSatisfy(name -> assertThat(Pattern.compile("[ {\\[\n]" + name + "[:}\n]")
                                .matcher(tried)
                                .find())
                        .as(name)
                        .isTrue());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "comit-every: 5s",
                "commit-every: 5",
                "source: kafka",
                "source: {kafka: {servers: a, format: json}}",
                "source: {kafka: {servers: a, topic: a, topic-pattern: a, format: json}}",
                "sink: {iceberg: {catalog: {local: a}, table: a.b, overwrite: true, replace-partitions: true}}",
                "transforms: [{filter: a, drop: b}]"
            })
    void theSchemaRefusesWhatTheParserRefuses(String yaml) {
        assertThatThrownBy(() -> read(yaml)).isInstanceOf(PipelineFileException.class);
        assertThat(violations(yaml)).isNotEmpty();
    }

    @Test
    void theManualListsEveryKey() throws IOException {
        Path page = DOCS.resolve("pipeline-file.md");
        String text = Files.readString(page);
        String expected = text.substring(0, text.indexOf(Reference.HEADING)) + new Reference().markdown();
        if (Boolean.getBoolean("tidewater.rewrite")) {
            Files.writeString(page, expected);
        }
        assertThat(Files.readString(page))
                .as("to renew the page, run this test with -Dtidewater.rewrite=true")
                .isEqualTo(expected);
    }

    private static List<?> violations(String yaml) {
        Object loaded = new Load(LoadSettings.builder().build()).loadFromString(whole(yaml));
        return SCHEMA.validate(JsonText.line(loaded), InputFormat.JSON);
    }

    private String serialized(String yaml) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes) {
            {
                enableReplaceObject(true);
            }

            // Each lookup has an id of its own, and a function's jar has the time at which it was compiled.
            @Override
            protected Object replaceObject(Object object) {
                if (object instanceof byte[] jar && jar.length > 1 && jar[0] == 'P' && jar[1] == 'K') {
                    return "jar";
                }
                return object instanceof String text
                        ? text.replaceAll("[0-9a-f]{8}-[0-9a-f-]{27}", "id")
                        : object instanceof UUID ? "id" : object;
            }
        }) {
            out.writeObject(read(yaml));
        }
        // A registry's settings start with a random number.
        return bytes.toString(StandardCharsets.ISO_8859_1).replaceAll("(?s)(Settings\\$Writing;xp).{8}", "$1");
    }

    private Pipeline read(String yaml) throws IOException {
        return PipelineFile.read(Files.writeString(folder.resolve("pipeline.yaml"), whole(yaml)), ENVIRONMENT)
                .pipeline();
    }

    private static String whole(String yaml) {
        return Stream.of(
                        "name: given",
                        "source: {files: {path: given, format: json}}",
                        "sink: {files: {path: given, format: json}}")
                .filter(line -> !("\n" + yaml).contains("\n" + line.substring(0, line.indexOf(':') + 1)))
                .collect(Collectors.joining("\n", yaml + "\n", "\n"));
    }
}
