package dev.tidewater.flink.internal.job;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.Failures;
import java.util.Objects;
import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.SerializedThrowable;

/** Ends a job for good, whatever its restart strategy, and carries the user's error to the client. */
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
public final class RunFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final PipelineException error;
    private final Report report;

    public RunFailure(PipelineException error, Report report) {
        super(error.getMessage(), portable(error));
        this.error = (PipelineException) Objects.requireNonNull(getCause());
        this.report = report;
    }

    /** What an operator throws for a fault: the fault itself if a restart may help. */
    public static RuntimeException unlessTransient(String pipeline, Throwable fault, Report report) {
        return fault instanceof TransientException passing
                ? passing
                : new RunFailure(Failures.stopped(pipeline, fault), report);
    }

    /** The fault itself if it can be serialized; otherwise one that is worded and treated the same. */
    public static Throwable portable(Throwable fault) {
        if (InstantiationUtil.isSerializable(fault)) {
            return fault;
        }
        String words = fault instanceof PipelineException ? String.valueOf(fault.getMessage()) : fault.toString();
        SerializedThrowable trace = new SerializedThrowable(fault);
        return fault instanceof TransientException
                ? new TransientException(words, trace)
                : new PipelineException(words, trace);
    }

    /** Flink's own wrappers say only that a job failed. */
    static String rootOf(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null && !(root instanceof PipelineException)) {
            root = root.getCause();
        }
        return root instanceof PipelineException || root instanceof SerializedThrowable
                ? String.valueOf(root.getMessage())
                : root.toString();
    }

    PipelineException error() {
        return error;
    }

    Report report() {
        return report;
    }
}
