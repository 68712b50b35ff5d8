package dev.tidewater.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Engine;
import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.jsonschema.JsonSchema;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.local.LocalRegistry;
import dev.tidewater.protobuf.Protobuf;
import dev.tidewater.registry.SchemaRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Protobuf and JSON Schema with a real registry, through the jars that users get. */
class ProtobufVersionsTest {
    private static final String FIRST = """
            syntax = "proto3";
            message Payment { uint64 id = 1; message Open {} oneof state { Open open = 2; } }""";
    private static final String SECOND = """
            syntax = "proto3";
            import "google/protobuf/struct.proto";
            import "google/protobuf/timestamp.proto";
            message Payment {
              uint64 id = 1;
              message Open {}
              oneof state { Open open = 2; google.protobuf.Timestamp paid = 3; }
              google.protobuf.Struct notes = 4;
            }""";
    private static final List<String> ROWS = List.of(
            "Record(18446744073709551615, Record(true), null, null)",
            "Record(2, null, 1970-01-01T00:00:01Z, {\"a\":true})",
            "Record(3, null, null, null)");

    private final LocalKafka broker = LocalKafka.shared();
    private final Kafka kafka = Kafka.at(broker.bootstrapServers());
    private final Engine engine = EmbeddedEngine.create();

    @Test
    void versionsMixedInATopicGrowATableAndGoBackToTopics(@TempDir Path warehouse) throws IOException {
        IcebergCatalog lake = IcebergCatalog.local(warehouse);
        List.of("payments", "payments-out", "payments-json").forEach(topic -> broker.createTopic(topic, 1));
        try (LocalRegistry server = LocalRegistry.start()) {
            SchemaRegistry registry = SchemaRegistry.at(server.url());
            Pipeline payments = Pipeline.named("payments")
                    .read(kafka.topic("payments").format(Protobuf.from(registry)))
                    .write(lake.table("db.payments"));

            produce(server, FIRST, "08ffffffffffffffffff011200");
            engine.run(payments);
            produce(server, SECOND, "08021a02080122090a070a016112022001");
            produce(server, FIRST, "0803");
            engine.run(payments);

            assertThat(new StoredRows(lake).printed("db.payments")).containsExactlyInAnyOrderElementsOf(ROWS);

            Pipeline export = Pipeline.named("export")
                    .read(lake.table("db.payments"))
                    .write(kafka.topic("payments-out")
                            .format(Protobuf.from(registry, Protobuf.of(SECOND, "Payment")))
                            .keyFrom(Protobuf.from(registry).columns("id decimal(20,0)")));
            engine.run(export);

            Flow exported = Pipeline.named("relay")
                    .read(kafka.topic("payments-out")
                            .format(Protobuf.from(registry))
                            .withKey(Protobuf.from(registry), "k"));
            engine.run(exported.filter("k.id = id")
                    .drop("k")
                    .write(kafka.topic("payments-json").format(JsonSchema.from(registry))));

            Pipeline copy = Pipeline.named("copy")
                    .read(kafka.topic("payments-json").format(JsonSchema.from(registry)))
                    .write(lake.table("db.copy"));
            engine.run(copy);

            assertThat(new StoredRows(lake).printed("db.copy")).containsExactlyInAnyOrderElementsOf(ROWS);
        }
    }

    private void produce(LocalRegistry server, String schema, String payload) {
        int id = server.register("payments-value", LocalRegistry.Language.PROTOBUF, schema);
        byte[] message = HexFormat.of().parseHex("00%08x00%s".formatted(id, payload));
        broker.producer().send(new ProducerRecord<>("payments", message));
        broker.producer().flush();
    }
}
