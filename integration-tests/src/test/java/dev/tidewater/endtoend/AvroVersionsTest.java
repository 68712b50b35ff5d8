package dev.tidewater.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Engine;
import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.avro.Avro;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.local.LocalRegistry;
import dev.tidewater.registry.SchemaRegistry;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.value.Schemas;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Avro with a real registry, through the jars that users get. */
class AvroVersionsTest {
    private static final String FIRST = "{'name':'id','type':'int'},{'name':'code','type':'int'}";
    private static final String SECOND = "{'name':'id','type':'long'},{'name':'code','type':'int'},"
            + "{'name':'at','type':{'type':'long','logicalType':'timestamp-micros'}}";
    private static final String THIRD = "{'name':'id','type':'long'},{'name':'code','type':'string'}";
    private static final List<String> ROWS = List.of(
            "Record(1, 7, null, null)",
            "Record(2, 8, 1970-01-01T00:00:00.000001Z, null)",
            "Record(3, 9, null, null)",
            "Record(4, null, null, x)",
            "Record(5, 7, null, null)");

    private final LocalKafka broker = LocalKafka.shared();
    private final Kafka kafka = Kafka.at(broker.bootstrapServers());
    private final Engine engine = EmbeddedEngine.create();

    @Test
    void versionsMixedInATopicGrowATableAndGoBackToATopic(@TempDir Path warehouse) {
        IcebergCatalog lake = IcebergCatalog.local(warehouse);
        broker.createTopic("avro-orders", 2);
        broker.createTopic("avro-export", 1);
        try (LocalRegistry server = LocalRegistry.start()) {
            produce(server, 0, FIRST, "020e");
            produce(server, 1, SECOND, "041002");
            produce(server, 1, FIRST, "0612");
            String url = server.url();

            SchemaRegistry registry = SchemaRegistry.at(url);
            Pipeline orders = Pipeline.named("orders")
                    .read(kafka.topic("avro-orders").format(Avro.from(registry)))
                    .write(lake.table("db.orders"));

            assertThat(engine.run(orders).rowsWritten()).isEqualTo(3);
            try (Job job = engine.start(orders.commitEvery(Duration.ofMillis(100)))) {
                server.fail(503);
                produce(server, 0, THIRD, "080278");
                produce(server, 0, FIRST, "0a0e");
                Eventually.until(
                        "the new version is in the table",
                        () -> new StoredRows(lake).printed("db.orders").size() == ROWS.size());
            }
            assertThat(server.pendingFaults()).isZero();
            assertThat(new StoredRows(lake).printed("db.orders")).containsExactlyInAnyOrderElementsOf(ROWS);

            Pipeline export = Pipeline.named("export")
                    .read(lake.table("db.orders"))
                    .write(kafka.topic("avro-export")
                            .format(Avro.from(registry))
                            .keyFrom(Avro.from(registry.idInHeader()).columns("id long not null")));

            engine.run(export);
            Flow exported = Pipeline.named("copy")
                    .read(kafka.topic("avro-export").format(Avro.from(registry)).withKey(Avro.from(registry), "k"));
            engine.run(exported.filter("k.id = id").drop("k").write(lake.table("db.copy")));

            assertThat(new StoredRows(lake).printed("db.copy")).containsExactlyInAnyOrderElementsOf(ROWS);
            try (CatalogConnection connection = lake.open()) {
                assertThat(Schemas.describe(connection.table("db.orders").schema()))
                        .isEqualTo("id long, code int, at timestamptz, code_string string");
            }
        }
    }

    private void produce(LocalRegistry server, int partition, String fields, String payload) {
        String schema = ("{'type':'record','name':'Order','fields':[" + fields + "]}").replace('\'', '"');
        int id = server.register("avro-orders-value", LocalRegistry.Language.AVRO, schema);
        byte[] message = HexFormat.of().parseHex("00%08x%s".formatted(id, payload));
        broker.producer().send(new ProducerRecord<>("avro-orders", partition, null, message));
        broker.producer().flush();
    }
}
