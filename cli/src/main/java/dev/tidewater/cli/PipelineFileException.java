package dev.tidewater.cli;

import dev.tidewater.PipelineException;
import java.nio.file.Path;

/** A pipeline file cannot be read. The message starts with the file and the line, and quotes no secret. */
public final class PipelineFileException extends PipelineException {
    private static final long serialVersionUID = 1L;

    /** A mistake in a line, counted from 1, or in the file as a whole if that is 0. */
    public PipelineFileException(Path file, int line, String problem) {
        super(file + (line > 0 ? ":" + line : "") + ": " + problem);
    }
}
