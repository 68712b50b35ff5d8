package dev.tidewater.testkit;

/** A point in a run at which {@link Faults} can strike. */
public enum Step {
    /** Before the coordinator connects to the source. */
    OPEN_ENUMERATOR,
    /** Before the splits are listed. */
    DISCOVER,
    /** Before a task connects to the source. */
    OPEN_READER,
    /** At the end of a poll, when its rows have been passed on. */
    READ,
    /** Before the coordinator connects to the sink. */
    OPEN_COMMITTER,
    /** Before the stored position is read. */
    READ_POSITION,
    /** Before the destination is created or looked up. */
    ENSURE_DESTINATION,
    /** Before a new generation is stored. */
    BEFORE_CLAIM,
    /** When a new generation has been stored, so that the caller cannot know the outcome. */
    AFTER_CLAIM,
    /** Before a task connects to the sink. */
    OPEN_WRITER,
    /** When a writer has taken a batch. */
    WRITE,
    /** Before a writer makes its rows durable. */
    FLUSH,
    /** Before rows and offsets are stored. */
    BEFORE_COMMIT,
    /** When rows and offsets have been stored, so that the caller cannot know the outcome. */
    AFTER_COMMIT
}
