package dev.tidewater.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tidewater.Pipeline;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.text.Json;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineFileTest {
    private static final String PLAIN = """
            name: clicks
            source:
              kafka:
                servers: localhost:9092
                topic: clicks
                format:
                  json:
                    columns: id long, größe string
            sink:
              iceberg:
                catalog:
                  local: lake
                table: db.clicks
            commit-every: 1m30s
            """;

    @TempDir
    Path folder;

    @Test
    void aFileGivesThePipelineThatJavaWould() throws IOException {
        Pipeline expected = Pipeline.named("clicks")
                .read(Kafka.at("localhost:9092").topic("clicks").format(Json.of("id long, größe string")))
                .write(IcebergCatalog.local(folder.resolve("lake")).table("db.clicks"))
                .commitEvery(Duration.ofSeconds(90));

        assertThat(read(PLAIN)).hasToString(expected.toString());
        assertThat(folder.resolve("lake")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileAsWindowsSavesItIsTheSame(String encoding) throws IOException {
        String expected = read(PLAIN).toString();
        Path file = Files.writeString(
                folder.resolve("p.yaml"), "\uFEFF" + PLAIN.replace("\n", "\r\n"), Charset.forName(encoding));

        assertThat(PipelineFile.read(file).pipeline()).hasToString(expected);
    }

    @Test
    void anotherEncodingIsRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("p.yaml"), PLAIN, StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> PipelineFile.read(file)).hasMessageContaining("is not in UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"no", "010", "1e3", "1.10", "0x1F", "true", "2026-03-01"})
    void textStaysAsItIsWritten(String name) throws IOException {
        assertThat(read(PLAIN.replace("name: clicks", "name: " + name)).name()).isEqualTo(name);
    }

    @Test
    void whatIsSubstitutedStaysText() throws IOException {
        Files.writeString(folder.resolve("key"), "from a file\r\n");
        String yaml = PLAIN + "transforms:\n  - filter: a = '${ODD} ${NONE:-b} ${EMPTY:-c} $${ODD} $ODD ${file:key}'";

        assertThat(read(yaml).flow().transforms().get(0).toString())
                .contains("a = 'x: [#\\1 ${EMPTY} b c ${ODD} $ODD from a file'");
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments("topic:", "topics:", ":5: 'topics' is not a key here. Did you mean 'topic'?"),
                arguments("servers:", "bootstrap.servers:", "Did you mean 'servers'?"),
                arguments(
                        "commit-every",
                        "commitEvery",
                        ":14: 'commitEvery' is not a key here. Did you mean 'commit-every'?"),
                arguments("json:", "jsno:", ":7: 'jsno' is no format. Did you mean 'json'?"),
                arguments("    table: db.clicks\n", "", ":10: 'iceberg' needs the key 'table'"),
                arguments("    table:", "  table:", ":13: 'table' stands beside 'iceberg'"),
                arguments("topic: clicks", "topic: a\n    topic: b", ":6: 'topic' is given twice: also at line 5"),
                arguments(
                        "topic: clicks",
                        "topic: a\n    topic-pattern: b",
                        ":6: 'topic-pattern' cannot go with 'topic'"),
                arguments("topic: clicks", "topic: null", ":5: 'topic' has no value"),
                arguments("topic: clicks", "topic: !clicks a", ":5: 'topic' starts with !"),
                arguments("topic: clicks", "topic: ${TOPIC}", ":5: 'topic' needs the environment variable TOPIC"),
                arguments("topic: clicks", "topic: ${EMPTY}", ":5: 'topic' is empty once"),
                arguments("topic: clicks", "topic: ${A:b}", ":5: 'topic' has a '${' that starts none of"),
                arguments("topic: clicks", "topic: ${file:missing}", ":5: 'topic' is refused: there is no file"),
                arguments(
                        "topic: clicks",
                        "topic: a\n    skip-lost-offsets: no",
                        ":6: 'skip-lost-offsets' cannot be 'no': write true or false"),
                arguments("topic: clicks", "topic: a\n    start: {time: 2026-03-01 09:00}", "with its offset from UTC"),
                arguments("    topic", "\ttopic", ":5: this is not valid YAML: a tab"),
                arguments("servers: ", "servers:\u00A0", "line 4 has a no-break space"),
                arguments("name:", "```yaml\nname:", ":1: this is not valid YAML: no value may start with `"),
                arguments("id long", "id lnog", ":8: 'columns' is refused:"),
                arguments("1m30s", "30", ":14: 'commit-every' cannot be '30': write whole numbers with units"),
                arguments("1m30s", "1.5s", "cannot be '1.5s'"),
                arguments("1m30s", "5M", "cannot be '5M'"),
                arguments("1m30s", "1s\nskip: {a-0: 010}", ":15: 'a-0' cannot be '010'"),
                arguments("1m30s", "1s\nskip: {a-0: 1e3}", "cannot be '1e3'"),
                arguments("1m30s", "1s\n---\nname: other", ":16: a second document"),
                arguments("1m30s", "1s\na: &a [*a]", "names no &anchor"),
                arguments("1m30s", "1s\n\0", ":15: YAML does not allow the character U+0000"),
                arguments("1m30s", "[".repeat(10_000), "nested more than 64 deep"),
                arguments(PLAIN, "# nothing\n", "the file is empty"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("mistakes")
    void aMistakeIsNamedWithItsLine(String right, String wrong, String message) {
        assertThatThrownBy(() -> read(PLAIN.replace(right, wrong)))
                .isInstanceOf(PipelineFileException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anAliasBombIsRefused() {
        StringBuilder bomb = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 70; i++) {
            bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }
        assertThatThrownBy(() -> read(bomb.toString()))
                .hasMessageContaining("with its aliases written out, the file is too large");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "properties: {password: \"hunter2}",
                "properties: {password:hunter2}",
                "properties: {password=hunter2}",
                "properties: password=hunter2",
                "properties: {password: *hunter2}",
                "properties: {password: !hunter2}",
                "properties: {password: !hunter2!x y}",
                "properties: {password: @hunter2}",
                "properties: {password: \"\\uhunter2\"}",
                "properties: {password: 'hunter2${'}",
                "properties: {password: [hunter2]}",
                "properties: {auto.offset.reset: hunter2}",
                "password: hunter2",
                "start: ${SECRET}",
                "metadata: ${SECRET}",
                "skip-lost-offsets: ${SECRET}"
            })
    void noErrorQuotesASecret(String line) {
        assertThatThrownBy(() -> read(PLAIN.replace("topic: clicks", "topic: clicks\n    " + line)))
                .isInstanceOf(PipelineFileException.class)
                .hasNoCause()
                .hasMessageNotContaining("hunt");
    }

    private Pipeline read(String yaml) throws IOException {
        Map<String, String> environment = Map.of("ODD", "x: [#\\1 ${EMPTY}", "EMPTY", "", "SECRET", "hunter2");
        return PipelineFile.read(Files.writeString(folder.resolve("p.yaml"), yaml), environment)
                .pipeline();
    }
}
