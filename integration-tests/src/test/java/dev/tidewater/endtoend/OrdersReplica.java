package dev.tidewater.endtoend;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.Replicas;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.IcebergCatalog;
import java.nio.file.Path;
import java.time.Duration;

/** A program that runs the orders stream as one of several replicas. */
final class OrdersReplica {
    static final String STARTED = "The replica has started";
    static final String COMMITTED = "The replica has committed";

    private OrdersReplica() {}

    /** Takes the broker, the topic, the warehouse and the lease. */
    public static void main(String[] args) {
        Pipeline orders = OrdersStream.pipeline(
                OrdersStream.source(args[0], args[1]),
                IcebergCatalog.local(Path.of(args[2])).table(Orders.TABLE));
        Duration lease = Duration.parse(args[3]);

        Engine engine = Replicas.standingBy(EmbeddedEngine.create()).lease(lease);
        try (Job job = engine.start(orders).closeOnShutdown()) {
            job.onCommit(done -> System.out.println(COMMITTED));
            System.out.println(STARTED);
            job.await();
        }
    }
}
