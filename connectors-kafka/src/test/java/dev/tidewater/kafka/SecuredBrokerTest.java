package dev.tidewater.kafka;

import static dev.tidewater.kafka.Reading.discover;
import static dev.tidewater.kafka.Reading.range;
import static dev.tidewater.kafka.TestTopic.done;
import static dev.tidewater.kafka.TestTopic.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.text.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SecuredBrokerTest {
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    private static final String OPEN = "open";
    private static final String CLOSED = "closed";

    private static LocalKafka broker;

    @BeforeAll
    static void start() {
        broker = LocalKafka.options()
                .property("listener.security.protocol.map", "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT")
                .property("inter.broker.listener.name", "PLAINTEXT")
                .property("sasl.enabled.mechanisms", "PLAIN")
                .property("sasl.mechanism.inter.broker.protocol", "PLAIN")
                .property(
                        "listener.name.plaintext.plain.sasl.jaas.config",
                        LOGIN + "username=admin password=one user_admin=one user_reader=two;")
                .property("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .property("super.users", "User:admin;User:ANONYMOUS")
                .start();
        Map<String, Object> config = new HashMap<>(login("admin", "one"));
        config.put("bootstrap.servers", broker.bootstrapServers());
        try (Admin admin = Admin.create(config);
                Producer<byte[], byte[]> producer = broker.newProducer(config)) {
            done(admin.createAcls(List.of(allow(OPEN, AclOperation.READ), allow(CLOSED, AclOperation.DESCRIBE)))
                    .all());
            for (String name : List.of(OPEN, CLOSED)) {
                done(admin.createTopics(List.of(new NewTopic(name, 1, (short) 1)))
                        .all());
                new TestTopic(broker, name).send(producer, 0, numbers(0, 3));
            }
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

    private static Source source(String topic, String password) {
        return Kafka.at(broker.bootstrapServers())
                .properties(login("reader", password))
                .topic(topic)
                .format(Text.utf8());
    }

    private static Map<String, String> login(String user, String password) {
        return Map.of(
                "security.protocol", "SASL_PLAINTEXT",
                "sasl.mechanism", "PLAIN",
                "sasl.jaas.config", LOGIN + "username=\"" + user + "\" password=\"" + password + "\";");
    }

    private static AclBinding allow(String topic, AclOperation operation) {
        return new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
                new AccessControlEntry("User:reader", "*", operation, AclPermissionType.ALLOW));
    }
}
