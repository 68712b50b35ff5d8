package dev.tidewater.spark.internal.dataset;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.spark.internal.Packed;
import dev.tidewater.spark.internal.Queries;
import dev.tidewater.spark.internal.SinkTable;
import dev.tidewater.spark.internal.SparkFaults;
import dev.tidewater.spark.internal.TableHandle;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.Outages;
import dev.tidewater.spi.engine.ThreadedJob;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.jspecify.annotations.Nullable;

/**
 * Writes a Dataset to a pipeline's sink. After an outage that Spark's task retries did not outlast, it claims again and
 * computes the batch anew, or restarts the stream from its checkpoint.
 */
public final class DatasetRun implements ThreadedJob.Run {
    private final Dataset<Row> rows;
    private final @Nullable String checkpointLocation;
    private final Coordinator coordinator;
    private final Pipeline pipeline;
    private final Deliveries deliveries;
    private final SparkContext context;
    private final String jobTag;
    private final Runnable firstTry;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile long stoppedAt;
    private volatile boolean committing;
    private volatile boolean committedLast;

    /** Claims the pipeline, and starts the query if the Dataset is streaming. */
    public DatasetRun(DatasetRows source, Coordinator coordinator) {
        rows = source.rows();
        checkpointLocation = source.checkpointLocation();
        this.coordinator = coordinator;
        pipeline = coordinator.submission().pipeline();
        if (checkpointLocation != null && pipeline.sink().isOverwrite()) {
            throw new PipelineException("an overwrite commits once, and a streaming Dataset commits each micro-batch."
                    + " Use a batch Dataset, or append.");
        }
        deliveries = new Deliveries(coordinator);
        context = rows.sparkSession().sparkContext();
        jobTag = "tidewater-" + coordinator.submission().runId();
        firstTry = begin(coordinator.claim());
    }

    @Override
    public void runToEnd() {
        Runnable attempt = firstTry;
        Outages outages = new Outages(coordinator);
        while (true) {
            long commits = coordinator.progress().commits();
            try {
                attempt.run();
                return;
            } catch (TransientException fault) {
                if (coordinator.progress().commits() > commits) {
                    outages.end();
                }
                if (stopsWithin(outages.pauseAfter(fault))) {
                    return;
                }
                attempt = begin(coordinator.claim());
            }
        }
    }

    @Override
    public synchronized void stop() {
        if (!isStopped()) {
            stoppedAt = System.nanoTime();
            stopped.countDown();
            coordinator.giveUpAfter(ThreadedJob.LAST_COMMIT_GRACE);
        }
    }

    /** Returns the part that blocks. */
    private Runnable begin(Claim claim) {
        committing = false;
        SinkTable sink = new SinkTable(
                pipeline.sink(),
                rows.schema(),
                new DatasetWriter.Factory(Packed.pack(claim.tasks()), rows.schema()),
                (query, epoch, messages) -> {
                    committing = true;
                    if (checkpointLocation == null) {
                        deliveries.commitBatch(messages);
                    } else {
                        deliveries.commitEpoch(query, epoch, planOf(checkpointLocation, epoch), messages);
                    }
                    committedLast = isStopped();
                    committing = false;
                });
        if (checkpointLocation == null) {
            return () -> writeBatch(sink);
        }
        Trigger trigger = coordinator.submission().ends() == null
                ? Trigger.ProcessingTime(pipeline.commitInterval().toMillis())
                : Trigger.AvailableNow();
        DataStreamWriter<Row> writer =
                rows.writeStream().trigger(trigger).option("checkpointLocation", checkpointLocation);
        StreamingQuery query = Queries.start(rows.sparkSession(), pipeline.name(), writer, sink);
        return () -> Queries.runUntil(query, () -> shouldStop(query));
    }

    private void writeBatch(SinkTable sink) {
        // Both hold for this thread alone.
        context.addJobTag(jobTag);
        context.setJobDescription(pipeline.name());
        Thread canceller = ThreadedJob.thread(pipeline.name(), "canceller", this::cancelOnceStopped);
        try (TableHandle table = new TableHandle(sink)) {
            if (!isStopped()) {
                rows.write()
                        .format(TableHandle.FORMAT)
                        .options(table.options())
                        .mode(SaveMode.Append)
                        .save();
            }
        } catch (Exception e) {
            // Closing cancels a batch, which is no failure unless its commit had begun.
            if (committing || !isStopped()) {
                throw SparkFaults.unwrap(e);
            }
        } finally {
            canceller.interrupt();
            ThreadedJob.join(canceller);
        }
    }

    // Spark cancels only the jobs that are running, and a query submits its jobs one after another.
    private void cancelOnceStopped() {
        try {
            stopped.await();
            while (!context.isStopped()) {
                context.cancelJobsWithTag(jobTag);
                Thread.sleep(Queries.POLL_MILLIS);
            }
        } catch (InterruptedException batchHasEnded) {
            Thread.currentThread().interrupt();
        }
    }

    /** A digest of the entry in Spark's offset log, which is written once and fixes what the micro-batch reads. */
    private String planOf(String checkpoint, long epoch) {
        Path entry = new Path(checkpoint, "offsets/" + epoch);
        try (InputStream in = entry.getFileSystem(
                        rows.sparkSession().sessionState().newHadoopConf())
                .open(entry)) {
            return UUID.nameUUIDFromBytes(in.readAllBytes()).toString();
        } catch (IOException e) {
            throw new TransientException("Cannot read batch " + epoch + " of Spark's checkpoint: " + e, e);
        }
    }

    /** A micro-batch that is under way may finish. One that is cut off is replayed by the next run. */
    private boolean shouldStop(StreamingQuery query) {
        if (context.isStopped()) {
            return true;
        }
        return isStopped()
                && (committedLast
                        || !query.status().isTriggerActive()
                        || !committing && System.nanoTime() - stoppedAt > ThreadedJob.LAST_COMMIT_GRACE.toNanos());
    }

    private boolean isStopped() {
        return stopped.getCount() == 0;
    }

    private boolean stopsWithin(Duration pause) {
        try {
            return stopped.await(pause.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw SparkFaults.interrupted(e);
        }
    }
}
