package dev.tidewater.examples;

import dev.tidewater.Secret;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.local.LocalRestCatalog;
import dev.tidewater.local.LocalS3;
import dev.tidewater.local.LocalSingleStore;
import dev.tidewater.local.PolarisRules;
import dev.tidewater.singlestore.SingleStore;
import java.io.PrintStream;
import java.util.ArrayDeque;
import java.util.Deque;

/** The servers that the environment names or, where it names none, local ones that last until this is closed. */
final class Servers implements AutoCloseable {
    private final PrintStream out;
    private final Deque<Runnable> stops = new ArrayDeque<>();

    Servers(PrintStream out) {
        this.out = out;
    }

    Kafka kafka() {
        return Kafka.at(Environment.optional("KAFKA_BROKERS").orElseGet(this::startBroker));
    }

    IcebergCatalog restCatalog() {
        return Environment.optional("POLARIS_URI")
                .map(uri -> IcebergCatalog.polaris(
                        uri,
                        Environment.required("POLARIS_CATALOG", "the name of a catalog in Polaris"),
                        Environment.required("POLARIS_CLIENT_ID", "the id of a client"),
                        Environment.required("POLARIS_CLIENT_SECRET", "the secret of that client")))
                .orElseGet(this::startCatalog);
    }

    SingleStore singleStore() {
        SingleStore store =
                SingleStore.at(Environment.optional("SINGLESTORE_URL").orElseGet(this::startStandIn));
        return Environment.optional("SINGLESTORE_PASSWORD").isPresent()
                ? store.password(Secret.fromEnvironment("SINGLESTORE_PASSWORD"))
                : store;
    }

    @Override
    public void close() {
        stops.forEach(Runnable::run);
    }

    private String startBroker() {
        out.println("KAFKA_BROKERS is not set. Starting a Kafka broker on this machine.");
        LocalKafka broker = LocalKafka.start();
        stops.push(broker::close);
        return broker.bootstrapServers();
    }

    private String startStandIn() {
        out.println("SINGLESTORE_URL is not set. Starting MariaDB on this machine, to stand in for SingleStore.");
        LocalSingleStore server = LocalSingleStore.start();
        stops.push(server::close);
        return server.url();
    }

    private IcebergCatalog startCatalog() {
        out.println("POLARIS_URI is not set. Starting an S3 server and a REST catalog on this machine.");
        LocalS3 s3 = LocalS3.start();
        stops.push(s3::close);
        LocalRestCatalog rest = LocalRestCatalog.startLikePolaris(s3);
        stops.push(rest::close);
        return IcebergCatalog.polaris(
                rest.uri(), PolarisRules.WAREHOUSE, PolarisRules.CLIENT_ID, PolarisRules.CLIENT_SECRET);
    }
}
