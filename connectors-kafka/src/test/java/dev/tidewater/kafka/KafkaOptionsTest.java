package dev.tidewater.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.text.Json;
import dev.tidewater.text.Text;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.Map;
import org.apache.iceberg.types.TypeUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaOptionsTest {
    private static final Kafka KAFKA = Kafka.at("127.0.0.1:1");
    private static final KafkaTopics CLICKS = KAFKA.topic("clicks").format(Json.of("id long, url string"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "enable.auto.commit",
                "auto.offset.reset",
                "key.deserializer",
                "value.deserializer",
                "allow.auto.create.topics",
                "group.id",
                "bootstrap.servers"
            })
    void propertiesThatTheConnectorOwnsAreRefusedByName(String name) {
        assertThatThrownBy(() -> KAFKA.properties(Map.of(name, "x")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("'" + name + "' cannot be set");
    }

    @Test
    void thePlanNamesPropertiesWithoutTheirValues() {
        Source source = KAFKA.property("ssl.key.password", "hunter2")
                .topics("a", "b")
                .format(Text.utf8())
                .withKey()
                .startAtLatest();

        assertThat(source.toString())
                .contains("topics 'a', 'b'", "127.0.0.1:1", "ssl.key.password", "kafka_key", "from latest")
                .doesNotContain("hunter2");
    }

    @Test
    void anAddressWithCredentialsIsRefusedWithoutRepeatingThem() {
        assertThatThrownBy(() -> Kafka.at("me:hunter2@127.0.0.1:1"))
                .hasMessageContaining("Credentials go in properties")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"required password=open hunter2;", "hunter2;", "required password=a; hunter2"})
    void aMalformedLoginIsNotQuotedInTheError(String options) {
        Source source = KAFKA.property("security.protocol", "SASL_PLAINTEXT")
                .property("sasl.mechanism", "PLAIN")
                .property("sasl.jaas.config", "org.apache.kafka.common.security.plain.PlainLoginModule " + options)
                .topic("clicks")
                .format(Text.utf8());

        StringWriter trace = new StringWriter();
        catchThrowable(source::openEnumerator).printStackTrace(new PrintWriter(trace));

        assertThat(trace.toString()).contains("sasl.jaas.config").doesNotContainIgnoringCase("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"retry.backoff.ms", "max.poll.records", "isolation.level", "default.api.timeout.ms"})
    void anInvalidPropertyOfEitherClientIsNamedAtTheStart(String name) {
        Source source = KAFKA.property(name, "soon").topic("a").format(Text.utf8());

        assertThatThrownBy(source::openEnumerator)
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContaining("configuration " + name);
    }

    @Test
    void anAddressWithoutAPortIsToldItsForm() {
        assertThatThrownBy(Kafka.at("127.0.0.1").topic("a").format(Text.utf8())::openEnumerator)
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContaining("host:port");
    }

    @Test
    void aMissingFormatIsAClearError() {
        assertThatThrownBy(() -> KAFKA.topic("clicks").schema())
                .isInstanceOf(PipelineException.class)
                .hasMessageContainingAll("topic 'clicks'", ".format(");
    }

    @Test
    void extraColumnsFollowThePayloadWithIdsOfTheirOwn() {
        var schema = CLICKS.withKey(Json.of("id long"))
                .withMetadata(Metadata.values())
                .schema();

        assertThat(schema.columns())
                .extracting(field -> field.name())
                .containsExactly(
                        "id",
                        "url",
                        "kafka_key",
                        "kafka_topic",
                        "kafka_partition",
                        "kafka_offset",
                        "kafka_timestamp",
                        "kafka_headers");
        assertThat(TypeUtil.indexById(schema.asStruct())).hasSize(12);
    }

    @Test
    void anExtraColumnMayNotClashWithAnother() {
        assertThatThrownBy(() -> CLICKS.withMetadata(Metadata.OFFSET, "ID").schema())
                .isInstanceOf(PipelineException.class)
                .hasMessageContainingAll("'ID'", "'id'");
        assertThatThrownBy(() -> CLICKS.withKey().withBinaryKey().schema()).hasMessageContaining("'kafka_key'");
    }

    @Test
    void aStartAfterTheEndIsRefused() {
        assertThatThrownBy(() -> CLICKS.endAt(Instant.ofEpochSecond(1)).startAt(Instant.ofEpochSecond(2)))
                .hasMessageContaining("is after the end");
    }

    @Test
    void topicNamesAreOpaque() {
        assertThat(KAFKA.topic("/user/a/stream:events").toString()).contains("'/user/a/stream:events'");
        assertThatThrownBy(KAFKA::topics).hasMessageContaining("at least one topic");
    }

    @Test
    void aSourceIsImmutableAndSurvivesSerialization() throws Exception {
        KafkaTopics plain =
                KAFKA.property("client.id", "a").topicsMatching("c.*").format(Text.utf8());
        Source source = plain.withKey(Json.of("id long"))
                .withMetadata(Metadata.values())
                .startAt(Map.of("clicks-0", 1L))
                .endAt(Instant.EPOCH)
                .skipLostOffsets();

        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(stored)) {
            out.writeObject(source);
        }
        Source copy = (Source) new ObjectInputStream(new ByteArrayInputStream(stored.toByteArray())).readObject();

        assertThat(copy).hasToString(source.toString());
        assertThat(copy.schema().asStruct()).isEqualTo(source.schema().asStruct());
        assertThat(plain.schema().columns()).hasSize(1);
    }
}
