package dev.tidewater;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One record cannot become a row without loss or guesswork. A fault in I/O is never a bad record.
 *
 * <p>It is thrown with its reason alone, and each layer that knows more of the place adds to it on the way out. It has
 * no stack trace until it stops a run, since a pipeline with dead letters may meet millions.
 */
public final class BadRecordException extends PipelineException {
    private static final long serialVersionUID = 1L;

    private final String reason;
    private final @Nullable String split;
    private final long offset;
    private transient @Nullable List<BadRecordException> all;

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

    /**
     * Throws the first of a batch's errors, if there is one, and with it the others. That spares a pipeline with dead
     * letters from trying the batch again for each.
     */
    public static void throwIfAny(List<BadRecordException> errors) {
        if (!errors.isEmpty()) {
            BadRecordException first = errors.get(0);
            first.all = List.copyOf(errors);
            throw first;
        }
    }

    /** This error, and any that were {@linkplain #throwIfAny thrown with it}. */
    public List<BadRecordException> all() {
        return all == null ? List.of(this) : all;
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

    /** The same error in the same words, for a split that its message calls by a plainer name than its id. */
    public BadRecordException inSplit(String id) {
        return new BadRecordException(String.valueOf(getMessage()), reason, id, offset, getCause());
    }

    /** The same error, as the end of a pipeline's run. */
    public BadRecordException stopping(String pipeline) {
        String message = "Pipeline '" + pipeline + "' stopped at " + (split == null ? "a record: " : "") + getMessage()
                + (reason.endsWith(".") ? "" : ".") + "\nNothing from that offset on was committed."
                + " To set such records aside, add .deadLetters(table) to the pipeline"
                + (split == null ? "." : "; to pass over this one, .skip(\"" + split + "\", " + offset + "L).");
        BadRecordException error = new BadRecordException(message, reason, split, offset, getCause());
        error.setStackTrace(new Throwable().getStackTrace());
        return error;
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // It touches nothing.
    public Throwable fillInStackTrace() {
        return this;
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
