package dev.tidewater.spark.internal.run;

import dev.tidewater.spark.internal.Metrics;
import dev.tidewater.spark.internal.Packed;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.spi.engine.TaskResult;
import dev.tidewater.spi.engine.TaskSpec;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The body of a Spark task: drives a {@link Task} through one share. Every attempt writes files of its own, and only
 * the attempt that Spark accepts is committed, so retries and speculation add no row.
 *
 * @param spec a packed {@link TaskSpec}
 * @param stopSignal the name of the run's {@link StopSignal}
 * @param round the number of the round
 */
record ShareReader(byte[] spec, String stopSignal, long round) implements Serializable {
    private static final Logger LOG = LoggerFactory.getLogger(ShareReader.class);
    private static final Duration POLL_TIMEOUT = Duration.ofMillis(50);
    private static final long NANOS_BETWEEN_REPORTS = Duration.ofMillis(500).toNanos();

    Outcome read(byte[] packedShare) {
        TaskContext context = TaskContext.get();
        List<TaskResult> results = new ArrayList<>();
        Outcome outcome = null;
        try (Task task = new Task(Packed.unpack(spec, TaskSpec.class))) {
            outcome = drive(task, Packed.unpack(packedShare, Share.class), results, context);
        } catch (RuntimeException e) {
            // A fault that a kill has caused is not the pipeline's.
            context.killTaskIfInterrupted();
            if (outcome == null) {
                StopSignal.exchange(stopSignal, true);
                return Outcome.failed(results, e);
            }
            LOG.warn("A task did not close cleanly", e);
        }
        Metrics.showInStage(context, counter -> Metrics.sum(results, counter));
        return outcome;
    }

    private Outcome drive(Task task, Share share, List<TaskResult> results, TaskContext context) {
        task.assign(share.work());
        if (task.commitsItself()) {
            // The round's commit may drop finished splits, which an attempt that Spark gave up on would take for new.
            StopSignal.requireUnderWay(stopSignal, round);
        }
        long lastReport = System.nanoTime();
        // Connecting does not count, so that even the shortest interval leaves time to read.
        Long firstMove = null;
        Duration reading = Duration.ZERO;
        while (!task.isDone() && reading.compareTo(share.readFor()) < 0) {
            if (task.isFull()) {
                if (!share.awaited() && !task.commitsItself()) {
                    break;
                }
                results.add(task.flush());
            }
            context.killTaskIfInterrupted();
            task.poll(POLL_TIMEOUT);
            long now = System.nanoTime();
            if (firstMove != null) {
                reading = Duration.ofNanos(now - firstMove);
            } else if (task.hasMoved()) {
                firstMove = now;
            }
            if (now - lastReport >= NANOS_BETWEEN_REPORTS) {
                lastReport = now;
                Metrics.showInStage(context, counter -> Metrics.sum(results, counter) + task.count(counter));
                if (StopSignal.exchange(stopSignal, false)) {
                    break;
                }
            }
        }
        results.add(task.flush());
        return new Outcome(results, reading, task.isDone(), null);
    }
}
