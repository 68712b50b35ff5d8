package dev.tidewater.files.internal;

import dev.tidewater.PipelineException;
import java.io.IOException;
import java.nio.file.FileSystemException;

/** Words faults in I/O. Remote storage throws its own, so these are of a disk or of a file's content, and stay. */
final class Faults {
    private static final int REQUEST_TIMEOUT = 408;
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int FIRST_SERVER_ERROR = 500;

    private Faults() {}

    static PipelineException reading(Object place, IOException e) {
        boolean explains = e.getMessage() != null && !(e instanceof FileSystemException);
        return new PipelineException("Cannot read " + place + ": " + (explains ? e.getMessage() : e), e);
    }

    /** Whether a request that got this HTTP status may succeed later. */
    static boolean mayPass(int status) {
        return status == REQUEST_TIMEOUT || status == TOO_MANY_REQUESTS || status >= FIRST_SERVER_ERROR;
    }
}
