package dev.tidewater;

import org.jspecify.annotations.Nullable;

/** A pipeline could not start or go on. What it had committed stays, and the next run resumes from there. */
public class PipelineException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates an error whose message names the place and the cause. */
    public PipelineException(String message) {
        super(message);
    }

    /** Creates an error that wraps a lower one. */
    public PipelineException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
