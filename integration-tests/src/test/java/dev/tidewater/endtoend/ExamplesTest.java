package dev.tidewater.endtoend;

import static dev.tidewater.endtoend.StreamProcess.DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.examples.Examples;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.kafka.Message;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.local.LocalRestCatalog;
import dev.tidewater.local.LocalS3;
import dev.tidewater.local.PolarisRules;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each example starts its own servers once. Its other runs are pointed at shared ones, to save time. */
class ExamplesTest {
    private static final List<String> VARIABLES = List.of(
            "KAFKA_BROKERS",
            "KAFKA_IN_TOPIC",
            "KAFKA_OUT_TOPIC",
            "USER_FUNCTION_URI",
            "USER_FUNCTION_SHA256",
            "COMMIT_SECONDS",
            "POLARIS_URI");
    private static final Path SHOUT = Path.of("../examples/kafka-relay/Shout.java");
    private static final Pattern TAILED = Pattern.compile("(?m)^  partition \\d+, offset \\d+, \\S+: (.*)$");

    @TempDir
    private Path directory;

    @ParameterizedTest
    @EnumSource
    void kafkaToIcebergShowsProgressAndReadsItsRowsBack(EngineJvm engine) {
        assertThat(outputOf(example("kafka-to-iceberg", engine)))
                .contains("300,000 read, 270,000 written, 30,000 filtered out")
                .contains("https://example.com/")
                .contains("db.clicks holds 270,000 rows.");
    }

    @ParameterizedTest
    @EnumSource
    void redpandaToIcebergReadsFiveMessagesBackFromOneColumn(EngineJvm engine) {
        JavaProcess.Command example = example("redpanda-to-iceberg", engine);

        String output = outputOf(engine == EngineJvm.EMBEDDED ? example : onSharedBroker(example));

        assertThat(tableCells(output))
                .containsExactly("topic_message", "low water", "flood tide", "high water", "ebb tide", "slack water");
    }

    @ParameterizedTest
    @EnumSource
    void cdcMirrorsEachTopicInATable(EngineJvm engine) {
        String output = outputOf(example("cdc", engine));
        String afterChanges = output.substring(output.indexOf("After a new name"));

        assertThat(afterChanges
                        .lines()
                        .filter(line -> line.startsWith("|"))
                        .map(line -> String.join(",", tableCells(line))))
                .containsExactlyInAnyOrder(
                        "id,name,notes",
                        "1,Harbour Bakery,Deliver before nine",
                        "id,placed,total",
                        "10,2026-02-16,12.34",
                        "12,2026-02-18,100.00",
                        "21,2026-02-17,10.00");
    }

    @Test
    void theServiceHandsOverToItsNextReplica() {
        assertThat(outputOf(example("service", EngineJvm.EMBEDDED)))
                .contains("Old replica: RUNNING, 1000 rows. New replica: STANDBY, 0 rows.")
                .contains("Old replica: ENDED, 1000 rows. New replica: RUNNING, 1000 rows.");
    }

    @Test
    void theRelayShowsADemoWhenNothingIsSet() {
        assertThat(tailed(outputOf(example("kafka-relay", EngineJvm.EMBEDDED))))
                .containsExactly("first message", "# a comment", "last message");
    }

    @Test
    void theRelayNamesTheVariableThatIsMissing() {
        try (JavaProcess relay =
                start(onSharedBroker(example("kafka-relay", EngineJvm.EMBEDDED)).environment("KAFKA_IN_TOPIC", "in"))) {
            assertThat(relay.await(DEADLINE)).isEqualTo(2);
            assertThat(relay.log()).contains("Set KAFKA_OUT_TOPIC to the topic to write.");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theRelayAppliesAFunctionAndCommitsWhatItHasReadOnSigterm(EngineJvm engine) {
        Kafka kafka = Kafka.at(LocalKafka.shared().bootstrapServers());
        Kafka uncommitted = kafka.property("isolation.level", "read_uncommitted");
        String in = "relay-in-" + engine;
        String out = "relay-out-" + engine;
        kafka.createTopic(in, 1);
        kafka.createTopic(out, 1);
        kafka.produce(in, "one", "# dropped", "two");

        // Spark reads only in order to commit. The others now hold the third message until they are stopped.
        boolean readsAhead = engine != EngineJvm.SPARK;
        try (JavaProcess relay = start(onSharedBroker(example("kafka-relay", engine))
                .environment("KAFKA_IN_TOPIC", in)
                .environment("KAFKA_OUT_TOPIC", out)
                .environment("USER_FUNCTION_URI", SHOUT.toUri().toString())
                .environment("COMMIT_SECONDS", readsAhead ? "3600" : "1"))) {
            relay.awaitUntil(() -> values(kafka, out).size() >= 2, DEADLINE);
            kafka.produce(in, "three");
            relay.awaitUntil(
                    () -> values(uncommitted, out).size() >= 3 && relay.log().contains("Relaying"), DEADLINE);
            if (readsAhead) {
                assertThat(values(kafka, out)).containsExactly("ONE", "TWO");
            }

            relay.terminate(DEADLINE);

            assertThat(relay.log()).contains("Stopped. This run committed 3 of the 4 messages that it read.");
            assertThat(values(kafka, out)).containsExactly("ONE", "TWO", "THREE");
        }
    }

    @Test
    void employeesStartsItsOwnServersAndDumpsTheRowAsItCame() {
        String output = outputOf(example("employees", EngineJvm.EMBEDDED));

        assertThat(tableCells(output)).containsExactly("id", "name", "department_id", "0", "Alice", "0");
        assertThat(tailed(output)).containsExactly("0,Alice,0");
    }

    @Nested
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    class EmployeesInOneCatalog {
        private LocalS3 s3;
        private LocalRestCatalog catalog;

        @BeforeAll
        void startServers() {
            s3 = LocalS3.start();
            catalog = LocalRestCatalog.startLikePolaris(s3);
        }

        @AfterAll
        void stopServers() {
            catalog.close();
            s3.close();
        }

        @ParameterizedTest
        @EnumSource(names = {"SPARK", "FLINK"})
        void isQueriedInTheEnginesSqlAndDumpedAsItCame(EngineJvm engine, @TempDir Path scratch) {
            directory = scratch;
            String output = outputOf(onSharedBroker(example("employees", engine))
                    .environment("POLARIS_URI", catalog.uri())
                    .environment("POLARIS_CATALOG", PolarisRules.WAREHOUSE)
                    .environment("POLARIS_CLIENT_ID", PolarisRules.CLIENT_ID)
                    .environment("POLARIS_CLIENT_SECRET", PolarisRules.CLIENT_SECRET));

            assertThat(output)
                    .containsIgnoringCase(engine + " SQL> SELECT")
                    .containsOnlyOnce("\n  0 | Alice | 0\n")
                    .doesNotContain(catalog.polaris().secrets());
            assertThat(tailed(output)).containsExactly("0,Alice,0");
        }
    }

    private JavaProcess.Command example(String name, EngineJvm engine) {
        JavaProcess.Command command = engine.command(Examples.class, directory)
                .flags("-Duser.language=en")
                .arguments(directory.toString(), name, "--engine", engine.toString());
        // Whatever the developer's shell has set, the tests stay on their own servers.
        for (String variable : VARIABLES) {
            command = command.environment(variable, "");
        }
        return command;
    }

    private static JavaProcess.Command onSharedBroker(JavaProcess.Command example) {
        return example.environment("KAFKA_BROKERS", LocalKafka.shared().bootstrapServers());
    }

    private JavaProcess start(JavaProcess.Command example) {
        return example.start(directory.resolve("example.log"));
    }

    private String outputOf(JavaProcess.Command example) {
        try (JavaProcess process = start(example)) {
            process.awaitSuccess(DEADLINE);
            return process.log();
        }
    }

    private static List<String> values(Kafka kafka, String topic) {
        return kafka.tail(topic, 10).stream().map(Message::value).toList();
    }

    private static List<String> tailed(String output) {
        return TAILED.matcher(output).results().map(line -> line.group(1)).toList();
    }

    private static List<String> tableCells(String output) {
        return output.lines()
                .filter(line -> line.startsWith("|"))
                .flatMap(line -> Pattern.compile("\\|").splitAsStream(line.substring(1)))
                .map(String::strip)
                .toList();
    }
}
