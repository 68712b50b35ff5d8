package dev.tidewater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.kafka.Kafka;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.testkit.Eventually;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
    private static final LocalKafka BROKER = LocalKafka.shared();
    private static final Kafka KAFKA = Kafka.at(BROKER.bootstrapServers());

    private final String topic = "t" + UUID.randomUUID().toString().substring(0, 8);

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void writePipeline() throws IOException {
        file = Files.writeString(
                folder.resolve("pipeline.yaml"), """
                name: %s
                source:
                  kafka:
                    servers: %s
                    topic: %s
                    format: {json: {columns: id long}}
                transforms:
                  - filter: id > 0
                sink:
                  iceberg:
                    catalog: &lake {local: lake}
                    table: db.ids
                commit-every: 1h
                """.formatted(topic, BROKER.bootstrapServers(), topic));
    }

    @Test
    void aFileIsCheckedPreviewedRunAndItsTableMaintained() {
        produce(0, 1, 2);
        assertThat(Call.of("validate", file).exits(0).out()).contains("id > 0", "is valid");
        assertThat(Call.of("preview", file).exits(0).out()).contains("|  2 |", "2 rows");
        assertThat(Call.of("preview", file, "--json", "-n", 1).exits(0).out()).isEqualTo("{\"id\":1}\n");
        assertThat(Call.of("show", "db.ids", "-f", file).exits(1).err()).contains("There is no table db.ids");

        assertThat(Call.of("run", file, "--once").exits(0).out()).contains("read 3, wrote 2, rows dropped 1");
        produce(3);
        assertThat(Call.of("run", file, "--once", "--json").exits(0).out().lines())
                .hasSize(2)
                .last()
                .asString()
                .contains("\"event\":\"end\"", "\"rowsWritten\":1", "\"positions\":{\"" + topic + "-0\":4}");

        assertThat(Call.of(
                                "maintain",
                                "db.ids",
                                "-f",
                                file,
                                "--expire-older-than",
                                "0s",
                                "--orphans-older-than",
                                "1d",
                                "--json")
                        .exits(0)
                        .out())
                .contains("\"step\":\"compact\"", "\"found\":[]")
                .containsPattern("\"snapshotsExpired\":[1-9]");
        assertThat(ids()).containsExactly(1, 2, 3);
        assertThat(Call.of("show", "db.ids", "-f", file, "--where", "id = 3", "--select", "id * 2 AS twice", "--json")
                        .exits(0)
                        .out())
                .isEqualTo("{\"twice\":6}\n");
        assertThat(Call.of("tail", topic, "-f", file, "-n", 1, "--json")
                        .exits(0)
                        .out())
                .contains("\"offset\":3", "\"key\":null,\"value\":\"{\\\"id\\\":3}\"");
    }

    @Test
    void aPositionChangesOnlyWithExecute() throws IOException {
        produce(1, 2);
        assertThat(Call.of("status", file).exits(1).out()).contains("no position");
        Call.of("run", file, "--once").exits(0);

        assertThat(Call.of("positions", "reset", file, "--to-earliest").exits(0).out())
                .contains("2 to 0 (2 to read again)", "dry run");
        Call.of("positions", "forget", file).exits(0);
        Call.of("positions", "rename", file, "other").exits(0);
        assertThat(Call.of("status", file, "--max-lag", 0).exits(0).out()).contains("lag 0");

        Call.of("positions", "reset", file, "--to-offset", topic + "-0=1", "--execute")
                .exits(0);
        assertThat(Call.of("status", file, "--max-lag", 0, "--json").exits(1).out())
                .contains("\"lag\":1");

        Call.of("positions", "rename", file, "other", "--execute").exits(0);
        edit("name: " + topic, "name: other");
        assertThat(Call.of("positions", "show", file).exits(0).out()).contains(topic + "-0: next 1, lag 1");

        Call.of("positions", "forget", file, "--execute").exits(0);
        assertThat(Call.of("positions", "show", file, "--json").exits(0).out()).contains("\"hasPosition\":false");
    }

    @Test
    void aBadRecordFailsTheRunUntilItIsSetAside() throws IOException {
        KAFKA.produce(topic, "{\"id\":1}", "{\"id\":\"x\"}");
        assertThat(Call.of("run", file, "--once", "--json").exits(1).out()).contains("offset 1", "\"exitCode\":1");

        edit("commit-every: 1h", "dead-letters: {to: {iceberg: {catalog: *lake, table: db.dead}}}");
        assertThat(Call.of("run", file, "--once").exits(0).out()).contains("dead letters 1");
        assertThat(ids()).containsExactly(1);
    }

    @Test
    void validateFindsAColumnThatIsNotThere() throws IOException {
        produce(1);
        edit("id > 0", "idd > 0");

        Call.of("validate", file, "--offline").exits(0);
        assertThat(Call.of("validate", file).exits(1).err()).contains("idd");
    }

    @Test
    void aStandbyServesItsHealthAndTakesOver() throws Exception {
        produce(1);
        Call owner = Call.onTerminal("run", file, "--standby", "--lease", "10s", "--port", 0);
        Eventually.until("the progress line shows a commit", () -> owner.err().contains(" 1 committed"));
        assertThat(get(portOf(owner), "/metrics"))
                .containsPattern("tidewater_rows_written_total\\{pipeline=\"" + topic + "\"} 1");

        Call standby = Call.of("run", file, "--standby", "--lease", "10s", "--port", 0);
        Eventually.until("it stands by", () -> get(portOf(standby), "/health").contains("STANDBY"));
        assertThat(Call.of("run", file, "--port", portOf(owner)).exits(1).err()).contains("Cannot listen");
        assertThat(Call.of("status", "--port", portOf(owner)).exits(0).out()).containsPattern("health +RUNNING");
        assertThat(Call.of("run", file, "--standby", "--lease", "10s", "--once")
                        .signal()
                        .exits(3)
                        .out())
                .contains("stopped before the end");

        owner.signal().exits(0);
        Eventually.until("it takes over", () -> get(portOf(standby), "/health").contains("RUNNING"));
        standby.signal().exits(0);
        assertThat(ids()).containsExactly(1);
    }

    @Test
    void sigtermCommitsWhatWasRead() throws Exception {
        produce(1);
        Path log = folder.resolve("log");
        try (JavaProcess process = JavaProcess.of(Main.class)
                .flags(JavaProcess.QUICK_START)
                .flags("-Dtidewater.terminal=true")
                .arguments("run", file.toString(), "--port", "0")
                .start(log)) {
            process.awaitUntil(() -> process.log().contains(" 1 committed"), Duration.ofMinutes(2));
            int port = portIn(process.log());
            produce(2);
            process.awaitUntil(() -> get(port, "/health").contains("\"uncommittedOffsets\":1"), Duration.ofMinutes(1));
            assertThat(ids()).containsExactly(1);

            process.terminate(Duration.ofMinutes(1));
            process.awaitSuccess(Duration.ofSeconds(1));
        }
        assertThat(ids()).containsExactly(1, 2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            rnu                                 | Did you mean 'run'?
            positions rest                      | Did you mean 'reset'?
            run                                 | Missing required parameter
            run missing.yaml                    | there is no file
            run FILE --onec                     | Did you mean '--once'?
            run FILE --lease 5 --standby        | with units
            run FILE --lease 5s                 | needs --standby
            run FILE --engine sprak             | Did you mean 'spark'?
            positions reset FILE                | Give one of
            positions reset FILE --to-time 9:00 | offset from UTC
            show db.ids                         | --file or --warehouse
            show db.ids --warehouse nowhere     | no local catalog
            maintain db.ids --delete-orphans    | --orphans-older-than
            """)
    void aMistakeExitsWithTwo(String words, String message) {
        Object[] args = Arrays.stream(words.split(" "))
                .map(word -> word.equals("FILE") ? file : word)
                .toArray();
        Call call = Call.of(args).exits(2);

        assertThat(call.err()).contains(message);
        assertThat(call.out()).isEmpty();
    }

    @Test
    void theManualHasEveryOptionOfEveryCommand() throws IOException {
        String manual = Files.readString(Path.of("../docs/cli.md"));
        List<String> commands = Pattern.compile("(?m)^  ([a-z]+( [a-z]+)?)")
                .matcher(Call.of("--help").exits(0).out())
                .results()
                .map(found -> found.group(1))
                .toList();

        assertThat(commands).hasSize(13).allSatisfy(command -> {
            String help = Call.of((Object[]) (command + " --help").split(" "))
                    .exits(0)
                    .out();
            assertThat(manual)
                    .contains(Pattern.compile("--[a-z-]+")
                            .matcher(help)
                            .results()
                            .map(option -> option.group())
                            .toList());
        });
    }

    private void produce(int... ids) {
        KAFKA.produce(
                topic, Arrays.stream(ids).mapToObj(id -> "{\"id\":" + id + "}").toArray(String[]::new));
    }

    private void edit(String from, String to) throws IOException {
        Files.writeString(file, Files.readString(file).replace(from, to));
    }

    private List<Integer> ids() {
        return Call.of("show", "db.ids", "--warehouse", folder.resolve("lake"), "--json")
                .exits(0)
                .out()
                .lines()
                .map(line -> Integer.valueOf(line.replaceAll("\\D", "")))
                .sorted()
                .toList();
    }

    private static int portOf(Call call) {
        Eventually.until("it serves", () -> call.err().contains("Serving"));
        return portIn(call.err());
    }

    private static int portIn(String log) {
        return Integer.parseInt(log.replaceFirst("(?s).*/health on 127\\.0\\.0\\.1:(\\d+).*", "$1"));
    }

    private static String get(int port, String path) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .build();
        return HttpClient.newHttpClient()
                .sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .join()
                .body();
    }
}
