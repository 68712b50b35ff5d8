package dev.tidewater.kafka;

import static dev.tidewater.kafka.Reading.discover;
import static dev.tidewater.kafka.Reading.range;
import static dev.tidewater.kafka.TestTopic.done;
import static dev.tidewater.kafka.TestTopic.numbers;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecuredBrokerTest {
    private static final String OPEN = "open";
    private static final String CLOSED = "closed";
    private static final String COPY = "copy";
    private static final String PASSWORD = "correct-horse-battery";

    private static LocalKafka broker;

    /** Relays one topic to another, as the user that the first argument's file describes. */
    public static void main(String[] args) throws IOException {
        Map<String, String> login = new HashMap<>();
        Files.readAllLines(Path.of(args[0])).forEach(line -> login.put(line.split("=")[0], line.split("=", 2)[1]));
        Kafka kafka = Kafka.at(args[1]).properties(login);
        Pipeline relay = Pipeline.named("secured")
                .read(kafka.topic(OPEN).format(Text.utf8()))
                .write(kafka.topic(COPY).format(Text.utf8()));
        System.out.println(relay);
        EmbeddedEngine.create().run(relay);
    }

    @BeforeAll
    static void start() {
        broker = LocalKafka.options()
                .user("reader", "two")
                .user("relay", PASSWORD)
                .property("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .property("super.users", "User:ANONYMOUS")
                .start();
        done(broker.admin()
                .createAcls(List.of(
                        allow("reader", ResourceType.TOPIC, OPEN, AclOperation.READ),
                        allow("reader", ResourceType.TOPIC, CLOSED, AclOperation.DESCRIBE),
                        allow("relay", ResourceType.TOPIC, OPEN, AclOperation.READ),
                        allow("relay", ResourceType.TOPIC, CLOSED, AclOperation.DESCRIBE),
                        allow("relay", ResourceType.TOPIC, COPY, AclOperation.WRITE),
                        allow("relay", ResourceType.TOPIC, "_tidewater-", AclOperation.CREATE),
                        allow("relay", ResourceType.TOPIC, "_tidewater-", AclOperation.READ),
                        allow("relay", ResourceType.TOPIC, "_tidewater-", AclOperation.WRITE),
                        allow("relay", ResourceType.TRANSACTIONAL_ID, "tidewater-", AclOperation.WRITE)))
                .all());
        broker.createTopic(COPY, 1);
        for (String name : List.of(OPEN, CLOSED)) {
            TestTopic.create(broker, name, 1).send(0, numbers(0, 3));
        }
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void propertiesReachBothClientsAndReadingATopicNeedsNoOtherRight() {
        assertThat(Reading.ofBacklog(source(OPEN, "two")).values()).isEqualTo(numbers(0, 3));
    }

    @Test
    void aWrongPasswordIsPermanentAndIsNotRepeated() {
        SplitRange range = range(source(OPEN, "two"), 0, 3);
        Source wrong = source(OPEN, "hunter2");

        assertThat(List.of(catchThrowable(() -> discover(wrong)), catchThrowable(() -> Reading.of(wrong, range))))
                .allSatisfy(fault -> assertThat(fault)
                        .isExactlyInstanceOf(PipelineException.class)
                        .hasMessageContaining("Authentication failed")
                        .hasMessageNotContaining("hunter2"));
    }

    @Test
    void aMissingRightIsPermanentAndNamesTheTopic() {
        assertThatThrownBy(() -> Reading.ofBacklog(source(CLOSED, "two")))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContainingAll("Not authorized", CLOSED);
        assertThatThrownBy(() -> discover(source("hidden", "two")))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContainingAll("uthoriz", "hidden");
    }

    @Test
    void aRelayWorksWithTheDocumentedRightsAndLogsNoSecretAtAnyLevel(@TempDir Path directory) throws IOException {
        Map<String, String> login = broker.login("relay", PASSWORD);
        Path file = Files.write(
                directory.resolve("login"),
                login.entrySet().stream().map(Object::toString).toList());

        try (JavaProcess relay = JavaProcess.of(SecuredBrokerTest.class)
                .flags(JavaProcess.QUICK_START)
                .flags("-Dorg.slf4j.simpleLogger.defaultLogLevel=trace")
                .arguments(file.toString(), broker.secureServers())
                .start(directory.resolve("relay.log"))) {
            relay.awaitSuccess(Duration.ofMinutes(2));
        }

        String log = Files.readString(directory.resolve("relay.log"), ISO_8859_1);
        assertThat(List.of("Pipeline 'secured' committed", "ProducerConfig values", "sasl.jaas.config"))
                .allMatch(log::contains);
        assertThat(List.of(PASSWORD, login.get("ssl.truststore.password"))).noneMatch(log::contains);
        assertThat(new Topics(broker).values(COPY, 3)).isEqualTo(numbers(0, 3));
    }

    @Test
    void aSinkFailsForGoodAndWithoutSecretsOnAWrongPasswordAnUntrustedBrokerOrAMissingRight() {
        Map<String, String> untrusting = new HashMap<>(broker.login("relay", PASSWORD));
        untrusting.keySet().removeIf(name -> name.startsWith("ssl."));

        assertSinkFails(broker.login("relay", PASSWORD + "-staple"), "Authentication failed");
        assertSinkFails(untrusting, "SSL handshake failed");
        assertSinkFails(broker.login("relay", PASSWORD), "Not authorized to access topics: [" + CLOSED);
    }

    private static void assertSinkFails(Map<String, String> login, String reason) {
        Sink sink =
                Kafka.at(broker.secureServers()).properties(login).topic(CLOSED).format(Text.utf8());
        Throwable failure = catchThrowable(() -> EmbeddedEngine.create()
                .run(Pipeline.named("refused").read(source(OPEN, "two")).write(sink)));

        assertThat(failure).isExactlyInstanceOf(PipelineException.class).hasMessageContaining(reason);
        assertThat(Throwables.getStackTrace(failure)).doesNotContain(PASSWORD);
    }

    private static Source source(String topic, String password) {
        return Kafka.at(broker.secureServers())
                .properties(broker.login("reader", password))
                .topic(topic)
                .format(Text.utf8());
    }

    private static AclBinding allow(String user, ResourceType type, String prefix, AclOperation operation) {
        return new AclBinding(
                new ResourcePattern(type, prefix, PatternType.PREFIXED),
                new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW));
    }
}
