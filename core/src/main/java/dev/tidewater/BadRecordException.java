package dev.tidewater;

import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One record cannot become a row without loss or guesswork. A fault in I/O is never a bad record.
 *
 * <p>It is thrown with its reason alone, and each layer that knows more of the place adds to it on the way out.
 */
public final class BadRecordException extends PipelineException {
    private static final long serialVersionUID = 1L;

    private final String reason;
    private final @Nullable String split;
    private final long offset;

    /** Takes a reason that reads on after a colon: {@code field 'n' is "x", which is not an int}. */
    public BadRecordException(String reason) {
        this(reason, null);
    }

    /** Takes a reason, and the exception behind it. */
    public BadRecordException(String reason, @Nullable Throwable cause) {
        this(reason, reason, null, 0, cause);
    }

    private BadRecordException(
            String message, String reason, @Nullable String split, long offset, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
        this.split = split;
        this.offset = offset;
    }

    /** The same error, naming the record. */
    public BadRecordException at(String recordSplit, long recordOffset) {
        return new BadRecordException(
                recordSplit + ", offset " + recordOffset + ": " + reason,
                reason,
                recordSplit,
                recordOffset,
                getCause());
    }

    /** The same error, as the end of a pipeline's run. */
    public BadRecordException stopping(String pipeline) {
        String message = "Pipeline '" + pipeline + "' stopped at " + (split == null ? "a record: " : "") + getMessage()
                + (reason.endsWith(".") ? "" : ".") + "\nNothing from that offset on was committed.";
        return new BadRecordException(message, reason, split, offset, getCause());
    }

    /** What is wrong with the record. */
    public String reason() {
        return reason;
    }

    /** The split that holds the record, such as {@code clicks-3}, once it is known. */
    public Optional<String> split() {
        return Optional.ofNullable(split);
    }

    /** The record's offset in its split, once it is known. */
    public OptionalLong offset() {
        return split == null ? OptionalLong.empty() : OptionalLong.of(offset);
    }
}
