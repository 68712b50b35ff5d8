package dev.tidewater.spi;

import dev.tidewater.PipelineException;

/** A commit was refused, because the stored position is neither the one that it expected nor its own. */
public final class PositionConflictException extends PipelineException {
    private static final long serialVersionUID = 1L;

    /** The coordinator reads the position again, and says what became of it. */
    public PositionConflictException() {
        super("The stored position has changed");
    }
}
