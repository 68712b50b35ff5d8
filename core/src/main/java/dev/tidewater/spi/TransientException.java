package dev.tidewater.spi;

import dev.tidewater.PipelineException;
import org.jspecify.annotations.Nullable;

/** A fault in I/O that may pass, such as a time-out or a server's 503. The work is tried again with back-off. */
public sealed class TransientException extends PipelineException permits OutgrownSchemaException {
    private static final long serialVersionUID = 1L;

    /** Names the system that failed and what was being done. */
    public TransientException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
