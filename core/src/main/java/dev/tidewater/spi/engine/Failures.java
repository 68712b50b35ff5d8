package dev.tidewater.spi.engine;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.TakenOverException;

/** Words the end of a run in the same way on every engine. */
public final class Failures {
    private Failures() {}

    /** The error to give the user for whatever ended a running pipeline. */
    public static PipelineException stopped(String pipeline, Throwable cause) {
        if (cause instanceof BadRecordException badRecord) {
            return badRecord.stopping(pipeline);
        }
        return describe(pipeline, "stopped", cause);
    }

    /** The error to give the user for whatever kept a pipeline from starting. */
    public static PipelineException cannotStart(String pipeline, Throwable cause) {
        return describe(pipeline, "cannot start", cause);
    }

    private static PipelineException describe(String pipeline, String outcome, Throwable cause) {
        if (cause instanceof TakenOverException takenOver) {
            return takenOver;
        }
        String reason = cause instanceof PipelineException ? cause.getMessage() : cause.toString();
        return new PipelineException("Pipeline '" + pipeline + "' " + outcome + ": " + reason, cause);
    }
}
