package dev.tidewater.spark.internal.run;

import dev.tidewater.spark.internal.Cluster;
import dev.tidewater.spark.internal.Packed;
import dev.tidewater.spark.internal.Queries;
import dev.tidewater.spark.internal.SinkTable;
import dev.tidewater.spark.internal.SparkFaults;
import dev.tidewater.spark.internal.TableHandle;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.ThreadedJob;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.FSError;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.types.StructType;

/**
 * A run without an end: one Structured Streaming query, whose micro-batches are the rounds. Spark insists on an offset
 * log, and would obey an old one, so each run gets an empty one on the driver's disk that nothing ever reads back. If
 * that disk fails, as when it is full, the run goes on in a new query.
 */
final class StreamRun implements ThreadedJob.Run {
    private static final Duration BETWEEN_QUERIES = Duration.ofSeconds(1);
    private static final int MAX_CAUSES = 20;

    private final Cluster cluster;
    private final Rounds rounds;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Query first;

    private record Query(StreamingQuery running, Path offsetLog) {}

    StreamRun(Cluster cluster, Rounds rounds) {
        this.cluster = cluster;
        this.rounds = rounds;
        first = startQuery();
    }

    @Override
    public void runToEnd() {
        try (rounds) {
            Optional<Query> query = Optional.of(first);
            while (query.isPresent()) {
                query = run(query.get()).flatMap(this::recover);
            }
        }
    }

    @Override
    public void stop() {
        stopped.countDown();
        rounds.stop();
    }

    /** Returns the failure, if the query ended because its offset log could not be written. */
    private Optional<Throwable> run(Query query) {
        try {
            Queries.runUntil(query.running, rounds::isOver);
            return Optional.empty();
        } catch (RuntimeException e) {
            return Optional.of(offsetLogFault(e).orElseThrow(() -> e));
        } finally {
            FileUtils.deleteQuietly(query.offsetLog.toFile());
        }
    }

    /** Starts another query once the disk allows. Spark writes its log between rounds, so no work is under way. */
    private Optional<Query> recover(Throwable cause) {
        Throwable latest = cause;
        while (!rounds.isOver() && !isStoppedWithin(BETWEEN_QUERIES)) {
            TransientException fault = new TransientException(
                    "Spark cannot write its offset log in the driver's temporary directory: " + latest, latest);
            rounds.finish(List.of(Packed.pack(Outcome.failed(List.of(), fault))));
            try {
                return Optional.of(startQuery());
            } catch (Exception | FSError e) {
                // Scala throws checked exceptions without declaring them.
                if (e instanceof RuntimeException && !(e instanceof UncheckedIOException)) {
                    throw e;
                }
                latest = e;
            }
        }
        return Optional.empty();
    }

    private boolean isStoppedWithin(Duration time) {
        try {
            return stopped.await(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw SparkFaults.interrupted(e);
        }
    }

    // Spark has no exception of its own for this, and the log's class is not in the same package in every version.
    private static Optional<Throwable> offsetLogFault(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .filter(cause -> Stream.of(cause.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().endsWith(".HDFSMetadataLog")))
                .findFirst();
    }

    private Query startQuery() {
        Path offsetLog;
        try {
            offsetLog = Files.createTempDirectory("tidewater-offsets");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        SparkSession session = cluster.session();
        try (TableHandle source = new TableHandle(new RoundSource(rounds))) {
            DataStreamWriter<Row> writer = session.readStream()
                    .format(TableHandle.FORMAT)
                    .options(source.options())
                    .load()
                    .writeStream()
                    .option("checkpointLocation", "file:" + offsetLog.toUri().getPath());
            SinkTable sink = new SinkTable(
                    rounds.pipeline().sink(),
                    new StructType(),
                    new RoundTasks.Writers(),
                    (queryId, epoch, outcomes) -> rounds.finish(outcomes));
            return new Query(Queries.start(session, rounds.pipeline().name(), writer, sink), offsetLog);
        } catch (RuntimeException | Error e) {
            FileUtils.deleteQuietly(offsetLog.toFile());
            throw e;
        }
    }
}
