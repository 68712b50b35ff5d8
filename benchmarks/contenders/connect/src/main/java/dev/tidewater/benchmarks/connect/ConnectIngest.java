package dev.tidewater.benchmarks.connect;

import dev.tidewater.benchmarks.contender.Catalogs;
import dev.tidewater.benchmarks.contender.Workload;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.UUID;
import javax.management.JMException;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.kafka.connect.cli.ConnectStandalone;

/**
 * Iceberg's sink connector on a standalone Kafka Connect worker. Connect has no bounded mode, and would idle until its
 * next commit is due. So once the tasks have taken every message, this program has it commit without delay, and
 * ends when the table holds them all.
 */
public final class ConnectIngest {
    private static final int POLL_MILLIS = 50;

    private ConnectIngest() {}

    /** Takes a {@link Workload}. */
    public static void main(String[] args) {
        int exitCode = 0;
        try {
            run(Workload.fromArguments(args));
        } catch (Throwable failure) {
            failure.printStackTrace();
            exitCode = 1;
        }
        // A worker is not meant to end, so its orderly shutdown is not charged to it.
        Runtime.getRuntime().halt(exitCode);
    }

    private static void run(Workload workload) throws Exception {
        String[] files = {
            save(worker(workload), workload.directory().resolve("worker.properties")),
            save(connector(workload), workload.directory().resolve("connector.properties"))
        };
        new Thread(() -> ConnectStandalone.main(files), "connect").start();

        while (RunningWorker.messagesTaken() < workload.messages()) {
            pause();
        }
        RunningWorker.commitWithoutDelay();
        Table table = Catalogs.open(workload.directory()).loadTable(Catalogs.TABLE);
        while (committedRows(table) < workload.messages()) {
            pause();
        }
    }

    private static Properties worker(Workload workload) {
        Properties worker = new Properties();
        worker.put("bootstrap.servers", workload.servers());
        worker.put("listeners", "http://127.0.0.1:0");
        worker.put("plugin.discovery", "service_load");
        worker.put("key.converter", "org.apache.kafka.connect.converters.ByteArrayConverter");
        worker.put("value.converter", "org.apache.kafka.connect.json.JsonConverter");
        worker.put("value.converter.schemas.enable", "false");
        worker.put(
                "offset.storage.file.filename",
                workload.directory().resolve("offsets").toString());
        // A task without messages looks for the coordinator's call to commit only this often. It commits nothing.
        worker.put("offset.flush.interval.ms", "200");
        // If the tasks join the group apart, the first must notice soon: the rebalance discards what it has written.
        worker.put("consumer.heartbeat.interval.ms", "200");
        Workload.CONSUMER_TUNING.forEach((name, value) -> worker.put("consumer." + name, value));
        return worker;
    }

    private static Properties connector(Workload workload) {
        // A new name means a new consumer group, which starts from the beginning of the topic.
        String name = "ingest-" + UUID.randomUUID();
        Properties connector = new Properties();
        connector.put("name", name);
        connector.put("connector.class", "org.apache.iceberg.connect.IcebergSinkConnector");
        connector.put("tasks.max", Integer.toString(Workload.PARALLELISM));
        connector.put("topics", workload.input());
        connector.put("iceberg.tables", Workload.TABLE);
        connector.put("iceberg.catalog", Workload.CATALOG);
        Workload.catalogProperties(workload.directory())
                .forEach((key, value) -> connector.put("iceberg.catalog." + key, value));
        connector.put("iceberg.control.topic", name + "-control");
        connector.put(RunningWorker.COMMIT_INTERVAL, Long.toString(Workload.COMMIT_INTERVAL.toMillis()));
        connector.put("iceberg.kafka.bootstrap.servers", workload.servers());
        // Otherwise a task that joins the control topic late misses the call, and the commit waits for its timeout.
        connector.put("iceberg.kafka.auto.offset.reset", "earliest");
        return connector;
    }

    private static String save(Properties properties, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            properties.store(out, null);
        }
        return file.toString();
    }

    private static void pause() throws InterruptedException, JMException {
        Thread.sleep(POLL_MILLIS);
        if (RunningWorker.anyTaskFailed()) {
            throw new IllegalStateException("A task failed");
        }
    }

    private static long committedRows(Table table) {
        table.refresh();
        Snapshot snapshot = table.currentSnapshot();
        return snapshot == null ? 0 : Long.parseLong(snapshot.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP));
    }
}
