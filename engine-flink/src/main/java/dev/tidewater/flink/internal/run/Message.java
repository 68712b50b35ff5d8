package dev.tidewater.flink.internal.run;

import dev.tidewater.Source;
import dev.tidewater.flink.internal.job.Report;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Workers;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.TaskResult;
import java.io.Serializable;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the run, on the JobManager, and its tasks say to each other. */
sealed interface Message extends Serializable {
    /**
     * To a task: read these ranges too. It drops whatever it holds of another generation.
     *
     * @param origin the source with the columns of this generation, which the submitted one may lack
     */
    record Read(long generation, Source origin, SinkWriter.Factory writers, List<Assignment> work) implements Message {}

    /** To a task: answer with {@link Flushed}, and read no more if this is the last time. */
    record Flush(boolean last) implements Message {}

    /** To a task: drop what you hold. */
    record Abandon() implements Message {}

    /** To a subtask: pass this downstream, and finish if the run has ended. */
    record Committed(Report report) implements Message {}

    /** To a subtask: do this beside your task, and answer with {@link WorkEnded}. */
    record DoWork(UUID id, Workers.Work<?> work) implements Message {}

    /** To a subtask: give that work up, and do not answer. */
    record CancelWork(UUID id) implements Message {}

    /** From a subtask, with one of the two. */
    record WorkEnded(
            UUID id,
            @Nullable Serializable result,
            @Nullable Throwable fault) implements Message {}

    /** From a task, whenever any of it changes. */
    record Status(long generation, boolean caughtUp, boolean moved, boolean full, boolean done) implements Message {}

    /** From a task, with its status after the flush. */
    record Flushed(TaskResult result, Status status) implements Message {}

    /** From a task, which has closed. */
    record Failed(long generation, Throwable fault) implements Message {}
}
