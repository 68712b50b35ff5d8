package dev.tidewater.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.Engine;
import dev.tidewater.Pipeline;
import dev.tidewater.Routes;
import dev.tidewater.debezium.Debezium;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.local.LocalKafka;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Mirrors a database's tables from Debezium's topics. The events are made up, as its PostgreSQL connector writes them. */
final class Cdc {
    private static final String ID = "{'field':'id','type':'int32'}";

    private Cdc() {}

    static void run(Engine engine, Path warehouse, PrintStream out) {
        out.println("Starting a Kafka broker on this machine.");
        try (LocalKafka broker = LocalKafka.start()) {
            Captured customers = new Captured(
                    broker, "pg.shop.customers", "{'field':'name','type':'string'},{'field':'notes','type':'string'}");
            Captured orders = new Captured(
                    broker,
                    "pg.shop.orders",
                    "{'field':'placed','type':'int32','name':'io.debezium.time.Date'},"
                            + "{'field':'total','type':'bytes','name':'org.apache.kafka.connect.data.Decimal',"
                            + "'parameters':{'scale':'2','connect.decimal.precision':'9'}}");

            Kafka kafka = Kafka.at(broker.bootstrapServers());
            IcebergCatalog lake = IcebergCatalog.local(warehouse);
            Pipeline mirror = Pipeline.named("mirror")
                    .read(kafka.topicsMatching("pg\\.shop\\..*").format(Debezium.json()))
                    .write(Routes.byTopic(lake, "pg\\.shop\\.(.*)", "shop.{1}").eachTable(table -> table.upsert()));
            out.printf("%n%s%n%nThe snapshot:%n", mirror);

            customers.set("r", 1, "'name':'Harbour Cafe','notes':'Deliver before nine'");
            customers.set("r", 2, "'name':'Pier Books','notes':null");
            orders.set("r", 10, "'placed':20500,'total':'BNI='");
            orders.set("r", 11, "'placed':20501,'total':'A+g='");
            catchUp(engine, mirror, broker, lake, out);

            out.printf("%nAfter a new name that leaves the notes alone, a delete, an insert and a new key:%n");
            customers.set("u", 1, "'name':'Harbour Bakery','notes':'__debezium_unavailable_value'");
            customers.delete(2);
            orders.set("c", 12, "'placed':20502,'total':'JxA='");
            orders.delete(11);
            orders.set("c", 21, "'placed':20501,'total':'A+g='");
            catchUp(engine, mirror, broker, lake, out);
            out.println("The tables are in " + warehouse);
        }
    }

    private static void catchUp(
            Engine engine, Pipeline mirror, LocalKafka broker, IcebergCatalog lake, PrintStream out) {
        broker.producer().flush();
        engine.run(mirror);
        for (String table : List.of("shop.customers", "shop.orders")) {
            out.printf("%n%s%n", table);
            Pipeline.named("show").read(lake.table(table)).show(10, out);
        }
    }

    /** The topic of a table whose key is {@code id}. Its JSON is given in single quotes. */
    private record Captured(LocalKafka broker, String topic, String otherFields) {
        Captured {
            broker.createTopic(topic, 2);
        }

        void set(String op, int id, String otherValues) {
            send(id, event("{'before':null,'after':{'id':" + id + "," + otherValues + "},'op':'" + op + "'}"));
        }

        void delete(int id) {
            send(id, event("{'before':{'id':" + id + "},'after':null,'op':'d'}"));
            send(id, null);
        }

        private String event(String payload) {
            String row = "'type':'struct','optional':true,'fields':[" + ID + "," + otherFields + "]}";
            return withSchema(
                    "{'field':'before'," + row + ",{'field':'after'," + row + ",{'field':'op','type':'string'}",
                    payload);
        }

        @SuppressWarnings("FutureReturnValueIgnored") // The tables show what has arrived.
        private void send(int id, @Nullable String value) {
            byte[] key = withSchema(ID, "{'id':" + id + "}").getBytes(UTF_8);
            broker.producer().send(new ProducerRecord<>(topic, key, value == null ? null : value.getBytes(UTF_8)));
        }

        private static String withSchema(String fields, String payload) {
            return ("{'schema':{'type':'struct','fields':[" + fields + "]},'payload':" + payload + "}")
                    .replace('\'', '"');
        }
    }
}
