package dev.tidewater.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Catalog;
import dev.tidewater.DeadLetters;
import dev.tidewater.Engine;
import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.Routes;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.singlestore.SingleStore;
import dev.tidewater.text.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoutedTopicsTest {
    private final Kafka kafka = Kafka.at(LocalKafka.shared().bootstrapServers());
    private final Engine engine = EmbeddedEngine.create();
    private IcebergCatalog lake;
    private StoredRows rows;

    @BeforeEach
    void open(@TempDir Path warehouse) {
        lake = IcebergCatalog.local(warehouse);
        rows = new StoredRows(lake);
    }

    @Test
    void eachTopicGetsATableWithColumnsOfItsOwnThatGrow() {
        produce("shop.orders", "{\"id\":1,\"total\":5}");
        produce("shop.users", "{\"id\":\"u1\"}");
        Pipeline shop = Pipeline.named("shop")
                .read(kafka.topicsMatching("shop\\..*").format(Json.inferred()))
                .filter("id IS NOT NULL")
                .write(Routes.byTopic(lake, "db.{topic}"));
        engine.run(shop);
        produce("shop.users", "{\"id\":\"u2\",\"name\":\"n\"}");
        produce("shop.carts", "{\"id\":true}");

        engine.run(shop);

        assertThat(rows.printed("db.shop_orders")).containsExactly("Record(1, 5)");
        assertThat(rows.printed("db.shop_users")).containsExactlyInAnyOrder("Record(u1, null)", "Record(u2, n)");
        assertThat(rows.printed("db.shop_carts")).containsExactly("Record(true)");
    }

    @Test
    void aPatternOrAFunctionNamesTheTablesAndSeveralTopicsMayShareOne() {
        produce("erp.eu.sales", "{\"id\":1}");
        produce("erp.us.sales", "{\"id\":2,\"tax\":3}");
        Flow sales = Pipeline.named("sales")
                .read(kafka.topics("erp.eu.sales", "erp.us.sales").format(Json.inferred()));

        engine.run(sales.write(Routes.byTopic(lake, "erp\\.(\\w+)\\.(\\w+)", "{1}.{2}")));
        engine.run(sales.write(Routes.byTopic(lake, topic -> "all.routed").anchor("all.anchor")));
        engine.run(sales.write(lake.table("all.plain")));

        assertThat(rows.printed("eu.sales")).containsExactly("Record(1)");
        assertThat(rows.printed("us.sales")).containsExactly("Record(2, 3)");
        for (String shared : List.of("all.routed", "all.plain")) {
            assertThat(rows.printed(shared)).containsExactlyInAnyOrder("Record(1, null)", "Record(2, 3)");
        }
    }

    @Test
    void topicsThatDifferOnlyInCaseStopTheRun() {
        produce("cased", "{\"id\":1}");
        produce("Cased", "{\"id\":2}");
        Pipeline both = Pipeline.named("cased")
                .read(kafka.topics("cased", "Cased").format(Json.of("id long")))
                .write(Routes.byTopic(lake, "db.{topic}"));

        assertThatThrownBy(() -> engine.run(both)).hasMessageContaining("differ only in case");
    }

    @Test
    void eachValueOfAFieldGetsColumnsOfItsOwnAndAMessageWithoutItIsBad() {
        produce("mixed", "{\"type\":\"a\",\"n\":1}", "{\"type\":\"b\",\"n\":\"x\"}", "{\"n\":2}");

        engine.run(Pipeline.named("mixed")
                .read(kafka.topic("mixed").format(Json.inferred()))
                .write(Routes.byField(lake, "type", "events.{value}"))
                .deadLetters(lake.table("db.dead")));

        assertThat(rows.of("events.a")).map(row -> row.getField("n")).containsExactly(1L);
        assertThat(rows.of("events.b")).map(row -> row.getField("n")).containsExactly("x");
        assertThat(rows.of("db.dead"))
                .map(row -> row.getField("cause"))
                .containsExactly("field 'type' is null, so it names no table");
    }

    @Test
    void aMessageWhoseOwnColumnsDoNotFitTheStepsIsSetAside() {
        produce("odd", "{\"other\":1}", "{\"type\":\"a\",\"n\":1}");

        engine.run(Pipeline.named("odd")
                .read(kafka.topic("odd").format(Json.inferred()))
                .filter("n > 0")
                .write(Routes.byField(lake, "type", "events.{value}"))
                .deadLetters(lake.table("db.dead")));

        assertThat(rows.of("events.a")).hasSize(1);
        assertThat(rows.printed("db.dead")).singleElement().asString().contains("Cannot use \"n > 0\"");
    }

    @Test
    void singleStoreTablesAreRefusedAsRoutesAndAsDeadLetters() throws IOException {
        produce("refused", "{\"id\":1}");
        try (ServerSocket unused = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Catalog database = SingleStore.at("jdbc:singlestore://127.0.0.1:" + unused.getLocalPort() + "/db");
            Flow flow = Pipeline.named("refused").read(kafka.topic("refused").format(Json.of("id long")));

            assertThatThrownBy(() -> engine.run(flow.write(Routes.byTopic(database, "db.{topic}"))))
                    .hasMessageContaining("cannot be a route, since each task commits to it for itself");
            assertThatThrownBy(() -> DeadLetters.to(database.table("db.dead"))).hasMessageContaining("cannot go to");
        }
    }

    private void produce(String topic, String... messages) {
        kafka.createTopic(topic, 1);
        kafka.produce(topic, messages);
    }
}
