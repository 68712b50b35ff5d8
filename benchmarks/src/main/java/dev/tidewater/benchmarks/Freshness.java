package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.Delays.Sighting;
import dev.tidewater.benchmarks.contender.Catalogs;
import dev.tidewater.benchmarks.contender.Job;
import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.benchmarks.data.TextSum;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalKafka;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;

/**
 * Produces at a steady rate while a contender streams with one-second commits, and watches the table through its
 * catalog. Which messages each snapshot holds is read from its files afterwards, off the clock.
 */
final class Freshness {
    private static final double TARGET_P99_SECONDS = 2;
    private static final int WARM_UP_SECONDS = 15;
    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(10);
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(20);
    private static final int BATCHES_A_SECOND = 100;
    private static final int LARGEST_BATCH = 4000;

    /** Enough that a partition repeats no message within a commit. */
    private static final int DISTINCT_BATCHES = 2 * BATCHES_A_SECOND / Inputs.PARTS;

    private final Runner runner;
    private final LocalKafka kafka;
    private final Shape shape;
    private final long rate;
    private final int batchMessages;
    private final int warmUpBatches;
    private final int batches;
    private final List<ReadyBatches> parts;

    Freshness(Runner runner, LocalKafka kafka, Shape shape, long rate, int seconds) {
        this.runner = runner;
        this.kafka = kafka;
        this.shape = shape;
        this.rate = rate;
        this.batchMessages = (int) Math.max(1, Math.min(LARGEST_BATCH, rate / BATCHES_A_SECOND));
        this.warmUpBatches = Inputs.PARTS + (int) (rate * WARM_UP_SECONDS / batchMessages);
        this.batches = warmUpBatches + (int) (rate * seconds / batchMessages);
        this.parts = IntStream.range(0, Inputs.PARTS)
                .parallel()
                .mapToObj(part -> new ReadyBatches(shape, part, DISTINCT_BATCHES, batchMessages))
                .toList();
    }

    /** Returns a line of results, once the table has been checked. */
    String measure(Contender contender) throws Exception {
        Path directory = runner.newDirectory();
        OutputTable output = new OutputTable(directory, shape.schema());
        if (!contender.isOurs()) {
            output.create();
        }
        OutputTopic topic = new OutputTopic(kafka, TextSum::new);
        topic.create();
        long[] sent = new long[batches];
        Map<Long, Long> firstSeen = new LinkedHashMap<>();
        try (Catalogs catalog = Catalogs.open(directory);
                JavaProcess process =
                        runner.start(Work.of(shape, 0).as(Job.STREAM).by(contender), topic.name(), directory);
                BatchSender sender = new BatchSender(kafka.bootstrapServers(), topic.name())) {
            // A batch for each partition, whose arrival shows that the contender has started.
            produce(sender, sent, 0, Inputs.PARTS);
            process.awaitUntil(() -> catalog.tableExists(Catalogs.TABLE), START_LIMIT);
            Table table = catalog.loadTable(Catalogs.TABLE);
            process.awaitUntil(() -> look(table, firstSeen) >= Inputs.PARTS * (long) batchMessages, START_LIMIT);

            FutureTask<Long> producing = new FutureTask<>(() -> produce(sender, sent, Inputs.PARTS, batches));
            new Thread(producing, "producer").start();
            while (look(table, firstSeen) < (long) batches * batchMessages
                    && !(producing.isDone() && System.nanoTime() - producing.get() > DRAIN_LIMIT.toNanos())) {
                if (!process.isAlive()) {
                    throw new IllegalStateException(contender + " has ended:\n" + process.log());
                }
                Thread.sleep(BETWEEN_LOOKS.toMillis());
            }
            long lastLook = System.nanoTime();
            process.kill();
            // A commit may have landed since, and the check reads the current snapshot.
            look(table, firstSeen);

            List<Sighting> sightings = sightings(table, firstSeen);
            List<Long> held = sightings.get(sightings.size() - 1).messages();
            output.check(IntStream.range(0, Inputs.PARTS)
                    .mapToObj(part -> parts.get(part).checksumOfFirst(held.get(part)))
                    .reduce(Checksum.EMPTY, Checksum::plus));
            Delays delays = Delays.of(sent, warmUpBatches, batchMessages, sightings, lastLook);
            double achieved = (batches - warmUpBatches) * 1e9 * batchMessages / (producing.get() - sent[warmUpBatches]);
            boolean misses = contender.isOurs() && !(delays.keepsUp() && delays.percentile(99) < TARGET_P99_SECONDS);
            return String.format(
                    Locale.ROOT,
                    "%.0f messages a second, of %d asked for%s; %d snapshots; %s%s",
                    achieved,
                    rate,
                    achieved < 0.95 * rate ? " (THE PRODUCER FELL BEHIND)" : "",
                    sightings.size(),
                    delays,
                    misses ? "; MISS of a p99 under " + TARGET_P99_SECONDS + " s" : "");
        } finally {
            topic.delete();
        }
    }

    /** Notes when each batch is sent, and returns when the broker had stored the last. */
    private long produce(BatchSender sender, long[] sent, int from, int to) throws IOException {
        long start = System.nanoTime();
        for (int batch = from; batch < to; batch++) {
            LockSupport.parkNanos(start + (long) ((batch - from) * 1e9 * batchMessages / rate) - System.nanoTime());
            sent[batch] = System.nanoTime();
            sender.send(batch % Inputs.PARTS, parts.get(batch % Inputs.PARTS).batch(batch / Inputs.PARTS));
        }
        sender.awaitAnswers(0);
        return System.nanoTime();
    }

    /** Notes the current snapshot, and returns its rows. */
    private static long look(Table table, Map<Long, Long> firstSeen) {
        table.refresh();
        Snapshot current = table.currentSnapshot();
        if (current == null) {
            return 0;
        }
        firstSeen.putIfAbsent(current.snapshotId(), System.nanoTime());
        return Long.parseLong(current.summary().getOrDefault(SnapshotSummary.TOTAL_RECORDS_PROP, "0"));
    }

    private static List<Sighting> sightings(Table table, Map<Long, Long> firstSeen) throws IOException, SQLException {
        List<Sighting> sightings = new ArrayList<>();
        Map<String, long[]> counted = new HashMap<>();
        String query = "SELECT %s %% %d, count(*) FROM read_parquet(?) GROUP BY ALL"
                .formatted(Shape.PARTITION_COLUMN, Inputs.PARTS);
        try (Connection duckDb = Checksum.openDuckDb();
                PreparedStatement count = duckDb.prepareStatement(query)) {
            for (Map.Entry<Long, Long> seen : firstSeen.entrySet()) {
                long[] messages = new long[Inputs.PARTS];
                for (String file : StoredFiles.of(table.newScan().useSnapshot(seen.getKey()))
                        .paths()) {
                    long[] own = counted.containsKey(file) ? counted.get(file) : countByPartition(count, file);
                    counted.put(file, own);
                    Arrays.setAll(messages, part -> messages[part] + own[part]);
                }
                sightings.add(new Sighting(
                        seen.getValue(), Arrays.stream(messages).boxed().toList()));
            }
        }
        return sightings;
    }

    private static long[] countByPartition(PreparedStatement count, String file) throws SQLException {
        long[] messages = new long[Inputs.PARTS];
        count.setString(1, file);
        try (ResultSet rows = count.executeQuery()) {
            while (rows.next()) {
                messages[rows.getInt(1)] = rows.getLong(2);
            }
        }
        return messages;
    }
}
