package dev.tidewater.benchmarks.load;

import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.local.Directories;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.spi.Position;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Feeds a {@link SoakedPipeline} at a steady rate, and exits with 1 if anything in it grew or a row is wrong. */
public final class Soak {
    private static final int PARTITIONS = 4;
    private static final int BURSTS_PER_SECOND = 4;
    private static final int MESSAGES_PER_BURST = 250;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    // With all of the heap resident from the start, the resident size grows only by native memory.
    private static final List<String> FLAGS = List.of(
            "-Xms256m",
            "-Xmx256m",
            "-XX:+AlwaysPreTouch",
            "-XX:NativeMemoryTracking=summary",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");

    private Soak() {}

    /** Takes {@code --minutes} and {@code --commit-millis}. */
    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        Options options = Options.parse(arguments, "--minutes", "--commit-millis");
        Path directory = Directories.temporary("soak");
        List<String> failures =
                run(directory, options.number("--minutes", 30) * 60, options.number("--commit-millis", 1000));
        if (!failures.isEmpty()) {
            failures.forEach(failure -> System.out.println("FAIL: " + failure));
            System.out.println("The table, the readings and the log are in " + directory);
            System.exit(1);
        }
        Directories.delete(directory);
        System.out.println("PASS: every gauge is within its limit, and the rows are exact");
    }

    static List<String> run(Path directory, int seconds, int commitMillis)
            throws IOException, InterruptedException, ExecutionException {
        int messages = Math.multiplyExact(seconds, BURSTS_PER_SECOND * MESSAGES_PER_BURST);
        Path readings = directory.resolve(SoakedPipeline.READINGS);
        try (LocalKafka kafka = LocalKafka.start()) {
            kafka.createTopic(Clicks.TOPIC, PARTITIONS);
            try (JavaProcess pipeline = JavaProcess.of(SoakedPipeline.class)
                    .flags(FLAGS)
                    .arguments(directory.toString(), kafka.bootstrapServers())
                    .arguments(Integer.toString(seconds), Integer.toString(commitMillis), Integer.toString(messages))
                    .start(directory.resolve("pipeline.log"))) {
                pipeline.awaitUntil(() -> Files.exists(readings), PATIENCE);
                produce(kafka, messages, pipeline);
                pipeline.awaitSuccess(PATIENCE);
            }
        }
        Trend trend = new Trend(
                Files.readAllLines(readings).stream().map(Reading::parse).toList(), seconds);
        System.out.println(trend.table());
        List<String> failures = new ArrayList<>(trend.failures());
        try (CatalogConnection catalog = SoakedPipeline.lake(directory).open()) {
            Table table = catalog.table(Clicks.TABLE);
            describe(table);
            Clicks.difference(table, messages).ifPresent(failures::add);
        }
        return failures;
    }

    private static void produce(LocalKafka kafka, int messages, JavaProcess pipeline)
            throws InterruptedException, ExecutionException {
        long due = System.nanoTime();
        for (int id = 0; id < messages && pipeline.isAlive(); ) {
            List<Future<?>> sent = new ArrayList<>();
            for (int end = id + MESSAGES_PER_BURST; id < end; id++) {
                sent.add(kafka.producer()
                        .send(new ProducerRecord<>(Clicks.TOPIC, id % PARTITIONS, null, Clicks.message(id))));
            }
            for (Future<?> message : sent) {
                message.get();
            }
            due += TimeUnit.SECONDS.toNanos(1) / BURSTS_PER_SECOND;
            TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
        }
    }

    private static void describe(Table table) {
        int retained = 0;
        int rewrites = 0;
        for (Snapshot snapshot : table.snapshots()) {
            retained++;
            rewrites += DataOperations.REPLACE.equals(snapshot.operation()) ? 1 : 0;
        }
        Snapshot last = table.currentSnapshot();
        String position = table.properties().getOrDefault("tidewater.position." + SoakedPipeline.NAME, "");
        System.out.printf(
                "%n%s rows in %s files, after %d generations. Of %d snapshots %d are retained, %d of them from maintenance.%n",
                last.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP),
                last.summary().get(SnapshotSummary.TOTAL_DATA_FILES_PROP),
                Position.fromJson(position).generation(),
                last.sequenceNumber(),
                retained,
                rewrites);
    }
}
