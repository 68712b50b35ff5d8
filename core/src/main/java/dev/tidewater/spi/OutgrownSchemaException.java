package dev.tidewater.spi;

/**
 * A message has more than its format has learned. The run claims again, and a {@link Learner} reads the backlog first.
 * So only the coordinator decides on columns, and all tasks of a generation have the same ones.
 */
public final class OutgrownSchemaException extends TransientException {
    private static final long serialVersionUID = 1L;

    /** Takes what is new, in words that read on after a colon: {@code field 'a.b' is new}. */
    public OutgrownSchemaException(String reason) {
        super(reason, null);
    }
}
