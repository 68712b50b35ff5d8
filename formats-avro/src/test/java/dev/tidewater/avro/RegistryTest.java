package dev.tidewater.avro;

import static dev.tidewater.avro.Datums.hex;
import static dev.tidewater.avro.Datums.read;
import static dev.tidewater.avro.Datums.record;
import static dev.tidewater.avro.Datums.row;
import static dev.tidewater.avro.Datums.write;
import static dev.tidewater.avro.Registered.SERVER;
import static dev.tidewater.avro.Registered.framed;
import static dev.tidewater.avro.Registered.learn;
import static dev.tidewater.avro.Registered.registry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.PipelineException;
import dev.tidewater.Secret;
import dev.tidewater.column.Batch;
import dev.tidewater.local.LocalRegistry;
import dev.tidewater.local.LocalRegistry.Language;
import dev.tidewater.registry.SchemaRegistry;
import dev.tidewater.registry.spi.RegistryFormat;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import dev.tidewater.spi.Header;
import dev.tidewater.spi.TransientException;
import dev.tidewater.value.Schemas;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reaching a real registry, and writing through it. */
class RegistryTest {
    private static final int ID = Registered.register(record("n", "'int'"));
    private static final byte[] SEVEN = framed(ID, hex("0e"));

    @ParameterizedTest
    @ValueSource(ints = {500, 503, 429, 408})
    void anOutageIsRetriedAndNeverABadRecord(int status) {
        Format format = numbers(registry());
        SERVER.fail(status);
        assertThatThrownBy(() -> read(format, SEVEN)).isExactlyInstanceOf(TransientException.class);
        SERVER.fail(status);
        assertThatThrownBy(() -> learn(Avro.from(registry()), "", SEVEN)).isExactlyInstanceOf(TransientException.class);

        assertThat(read(format, SEVEN)).hasToString("[[7]]");
    }

    @Test
    void aRegistryThatDoesNotAnswerIsAnOutageUnlessAnotherUrlDoes() throws IOException {
        Format format = numbers(registry());
        // The JDK's client tries a second time by itself.
        SERVER.fail(LocalRegistry.NO_ANSWER);
        SERVER.fail(LocalRegistry.NO_ANSWER);
        assertThatThrownBy(() -> read(format, SEVEN)).isExactlyInstanceOf(TransientException.class);

        try (Front other = new Front(SERVER.url(), null)) {
            SERVER.fail(503);
            assertThat(read(numbers(SchemaRegistry.at(SERVER.url() + "/, " + other.url())), SEVEN))
                    .hasToString("[[7]]");
            assertThat(SERVER.pendingFaults()).isZero();
        }
    }

    @Test
    void aReplicaThatLagsMakesNoBadRecord() throws IOException {
        try (Front replica = new Front(SERVER.url(), null)) {
            replica.lag.set(2);

            assertThat(read(numbers(SchemaRegistry.at(replica.url())), SEVEN)).hasToString("[[7]]");
        }
    }

    @Test
    void aJvmsTasksShareTheAnswerForAnIdKnownOrNot() throws Exception {
        ByteArrayOutputStream shipped = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(shipped)) {
            out.writeObject(numbers(registry()));
        }
        Set<Integer> requestsSoFar = new HashSet<>();
        for (int task = 0; task < 5; task++) {
            Format copy = (Format) new ObjectInputStream(new ByteArrayInputStream(shipped.toByteArray())).readObject();
            assertThat(read(copy, SEVEN)).hasToString("[[7]]");
            assertThatThrownBy(() -> read(copy, framed(999_999, hex("0e"))))
                    .isInstanceOf(BadRecordException.class)
                    .hasMessage("the registry has no schema 999999");
            requestsSoFar.add(SERVER.requests());
        }
        assertThat(requestsSoFar).hasSize(1);
    }

    @Test
    void aWrongBaseUrlFailsTheRun() {
        Format format = numbers(SchemaRegistry.at(SERVER.url().replace("/v6", "/nowhere")));

        assertThatThrownBy(() -> read(format, SEVEN))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContaining("check the base URL");
    }

    @Test
    void aMessageWithoutAUsableIdIsBadAndTeachesNothing() {
        byte[] protobuf =
                framed(SERVER.register("proto", Language.PROTOBUF, "syntax = \"proto3\"; message M {}"), hex("00"));
        Format format = numbers(registry());

        assertThatThrownBy(() -> read(format, protobuf)).hasMessageEndingWith("is PROTOBUF, not AVRO");
        assertThatThrownBy(() -> read(format, hex("7b7d")))
                .hasMessageContaining("\"{}\" neither starts with a schema id");
        assertThatThrownBy(() -> read(format, hex("00ffffffff"))).hasMessageContaining("no id is negative");
        assertThat(learn(Avro.from(registry()), "", protobuf, hex(""), hex("000000")))
                .isEmpty();
    }

    @Test
    void loginsAreSentAndARefusalFailsTheRunWithoutShowingThem() throws IOException {
        try (Front front = new Front(SERVER.url(), null)) {
            SchemaRegistry registry = SchemaRegistry.at(front.url());
            front.authorization = "Basic aW5nZXN0OnDDpHNz";
            assertThat(read(numbers(registry.basicAuth("ingest", Secret.of("päss"))), SEVEN))
                    .hasToString("[[7]]");
            front.authorization = "Bearer t0ken";
            assertThat(read(numbers(registry.bearerAuth(Secret.of("t0ken"))), SEVEN))
                    .hasToString("[[7]]");
            assertThat(read(numbers(registry.header("Authorization", "Bearer t0ken")), SEVEN))
                    .hasToString("[[7]]");

            Format wrong = numbers(registry.bearerAuth(Secret.of("expired")));
            assertThat(wrong.toString()).doesNotContain("expired");
            assertThatThrownBy(() -> read(wrong, SEVEN))
                    .isExactlyInstanceOf(PipelineException.class)
                    .hasMessageContaining("status 401")
                    .hasMessageNotContaining("expired");
            assertThatThrownBy(() -> write(wrong.forTopic("t"), row("n int", 1)))
                    .isExactlyInstanceOf(PipelineException.class)
                    .hasMessageContaining("status 401");
            assertThatThrownBy(() -> read(numbers(registry.bearerAuth(Secret.of("two\nlines"))), SEVEN))
                    .hasMessage("The secret from the program has a line break");
            assertThatThrownBy(() -> SchemaRegistry.at(front.url().replace("//", "//me:hidden@")))
                    .hasMessageContaining("basicAuth")
                    .hasMessageNotContaining("hidden");
        }
        SERVER.fail(403);
        assertThatThrownBy(() -> read(numbers(registry()), SEVEN)).isExactlyInstanceOf(PipelineException.class);
    }

    @Test
    void tlsChecksBothSides(@TempDir Path directory) throws Exception {
        Path store = directory.resolve("keys.p12");
        Secret password = Secret.of("changeit");
        KeyStore keys = selfSigned(store, password);
        Path pem = Files.writeString(
                directory.resolve("ca.pem"),
                "-----BEGIN CERTIFICATE-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(keys.getCertificate("mykey").getEncoded())
                        + "\n-----END CERTIFICATE-----\n");
        KeyManagerFactory own = KeyManagerFactory.getInstance("PKIX");
        own.init(keys, password.reveal().toCharArray());
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(keys);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(own.getKeyManagers(), trusted.getTrustManagers(), null);

        try (Front front = new Front(SERVER.url(), tls)) {
            SchemaRegistry registry = SchemaRegistry.at(front.url()).keyStore(store, password);
            assertThat(read(numbers(registry.trustCertificates(pem)), SEVEN)).hasToString("[[7]]");
            assertThat(read(numbers(registry.trustStore(store, password)), SEVEN))
                    .hasToString("[[7]]");
            assertThatThrownBy(() -> read(numbers(registry), SEVEN))
                    .isExactlyInstanceOf(PipelineException.class)
                    .hasMessageContaining("certification path");
            assertThatThrownBy(() -> read(numbers(registry.trustStore(store, Secret.of("wrong"))), SEVEN))
                    .hasMessageContaining("Cannot read " + store);
        }
    }

    @Test
    void anIdInAHeaderIsAGuidWhereTheRegistryHasThem() throws IOException {
        try (Front front = new Front(SERVER.url(), null)) {
            for (String url : List.of(SERVER.url(), front.url())) {
                Format keys =
                        numbers(SchemaRegistry.at(url).idInHeader()).forKeys().forTopic("headed");
                Batch batch = row("n int", 7);
                Encoder encoder = keys.encoder(batch.schema());
                byte[] payload = Datums.message(encoder.encode(batch), 0);
                Header header = encoder.headers().get(0);
                Decoder decoder = keys.decoder();
                decoder.decode(payload, 0, payload.length, new Registered.Headers(encoder.headers()));

                assertThat(payload).isEqualTo(hex("020e"));
                assertThat(header.name()).isEqualTo("__key_schema_id");
                assertThat(header.value()).startsWith(hex(url.equals(front.url()) ? "01 0123456789abcdef" : "000000"));
                assertThat(Datums.rows(decoder.columns())).hasToString("[[7]]");
            }
        }
    }

    @Test
    void writingRegistersASchemaForTheColumnsAtTheFirstRow() {
        OffsetDateTime time = OffsetDateTime.parse("2024-01-02T03:04:05.123456Z");
        UUID id = new UUID(1, 2);
        Batch batch = row(
                "id uuid not null, at timestamptz, price decimal(9,2), tags list<string>, counts map<int,long>",
                id,
                time,
                new BigDecimal("1.50"),
                List.of("a"),
                Map.of(1, 2L));
        int before = SERVER.requests();
        Encoder encoder = Avro.from(registry()).forTopic("made").encoder(batch.schema());
        assertThat(SERVER.requests()).isEqualTo(before);
        byte[] message = Datums.message(encoder.encode(batch), 0);

        assertThat(read(Registered.having(Avro.from(registry()), message), message))
                .hasToString("[[%s, %s, 1.50, [a], [[1, 2]]]]", id, time);
        assertThat(write(Avro.from(registry().withoutRegistering().subject("made-value")), batch))
                .isEqualTo(message);
        assertThatThrownBy(() -> write(
                        Avro.from(registry().withoutRegistering()).forKeys().forTopic("made"), batch))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContaining("Subject 'made-key' lacks the schema");
        assertThatThrownBy(() -> Avro.from(registry()).encoder(Schemas.parse("`a b` int")))
                .hasMessageContaining("Column 'a b' cannot be written as Avro");
    }

    @Test
    void theLatestVersionMustHaveNestedFieldsToo() {
        String items = "{'type':'array','items':" + Datums.nested("P", "a", "'int'") + "}";
        SERVER.register("deep-value", Language.AVRO, Datums.nested("Deep", "l", items));
        RegistryFormat latest = Avro.from(registry().usingLatestVersion()).forTopic("deep");

        assertThat(write(latest, row("l list<struct<a:int>>", List.of()))).endsWith(hex("00"));
        assertThatThrownBy(() -> write(latest, row("l list<struct<a:int, b:int>>", List.of())))
                .hasMessageContaining("has no field 'l.element.b'");
    }

    @Test
    void writingCanUseASubjectNamedAfterTheRecordOrItsLatestVersion() {
        String schema = Datums.nested("shop.Order", "n", "'long'", "note", "'string','default':'x'");
        int id = SERVER.register("orders-shop.Order", Language.AVRO, schema);
        SchemaRegistry byRecord = registry().subject("{topic}-{record}").withoutRegistering();
        RegistryFormat latest = Avro.from(
                        registry().subject("{topic}-shop.Order").usingLatestVersion())
                .forTopic("orders");

        assertThat(write(Avro.from(byRecord, schema).forTopic("orders"), row("n int", 7)))
                .isEqualTo(write(latest, row("n int", 7)))
                .isEqualTo(write(latest.columns("n int"), row("note string, n int", "private", 7)))
                .isEqualTo(framed(id, hex("0e 0278")));
        assertThatThrownBy(() -> write(latest, row("n int, more int", 7, 8)))
                .hasMessageContaining("has no field 'more'");
    }

    private static Format numbers(SchemaRegistry registry) {
        return Avro.from(registry).columns("n int");
    }

    private static KeyStore selfSigned(Path file, Secret password) throws Exception {
        List<String> command =
                new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool", "-genkeypair"));
        command.addAll(Arrays.asList("-keyalg EC -dname CN=registry -ext san=ip:127.0.0.1".split(" ")));
        command.addAll(List.of("-keystore", file.toString(), "-storepass", password.reveal()));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        return KeyStore.getInstance(file.toFile(), password.reveal().toCharArray());
    }
}
