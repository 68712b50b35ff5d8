package dev.tidewater.spark.internal.run;

import dev.tidewater.spark.internal.Cluster;
import dev.tidewater.spark.internal.Queries;
import dev.tidewater.spark.internal.SinkTable;
import dev.tidewater.spark.internal.TableHandle;
import dev.tidewater.spi.engine.ThreadedJob;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.types.StructType;

/**
 * A run without an end: one Structured Streaming query, whose micro-batches are the rounds. Spark insists on an offset
 * log, and would obey an old one, so each run gets an empty one on the driver's disk that nothing ever reads back.
 */
final class StreamRun implements ThreadedJob.Run {
    private final Rounds rounds;
    private final Path offsetLog;
    private final StreamingQuery query;

    StreamRun(Cluster cluster, Rounds rounds) {
        this.rounds = rounds;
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
            query = Queries.start(session, rounds.pipeline().name(), writer, sink);
        } catch (RuntimeException | Error e) {
            FileUtils.deleteQuietly(offsetLog.toFile());
            throw e;
        }
    }

    @Override
    public void runToEnd() {
        try (rounds) {
            Queries.runUntil(query, rounds::isOver);
        } finally {
            FileUtils.deleteQuietly(offsetLog.toFile());
        }
    }

    @Override
    public void stop() {
        rounds.stop();
    }
}
